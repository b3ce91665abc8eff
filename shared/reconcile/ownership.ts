import { KEPT_FOR } from "../schema/annotations.ts";
import { isKind, type Kind } from "../schema/kind.ts";
import {
  controllerOf,
  type KubeObject,
  keyText,
  type Metadata,
  type OwnerReference,
  type Stored,
} from "../schema/object.ts";
import { ReconcileError } from "./outcome.ts";

export interface Owner {
  kind: Kind;
  object: Stored;
}

export interface OwnershipOptions {
  /** Holds users' data: no owner reference, and never pruned. Kept for the owner, or for this `<Kind>/<name>`. */
  kept?: boolean | string;
  /** Belongs to no object, so nothing ever deletes it for you. */
  ownerless?: boolean;
  /** What to do if the name is in use: `adopt` takes an object that has no owner, `takeOver` any. Default: refuse. */
  ifTaken?: "adopt" | "takeOver";
}

/** Whom an object is to belong to. */
export class Claim {
  readonly #owner: Owner | undefined;
  readonly #options: OwnershipOptions;
  readonly #keptFor: string | undefined;

  constructor(owner: Owner | undefined, options: OwnershipOptions) {
    this.#owner = owner;
    this.#options = options;
    const { kept } = options;
    if (kept === true && !owner) throw new Error("With no owner, `kept` must say for whom: `<Kind>/<name>`");
    this.#keptFor = kept === true ? owner && keptTag(owner) : kept || undefined;
  }

  /** The owner reference to carry, unless the object is kept or ownerless. */
  get reference(): OwnerReference | undefined {
    if (!this.#owner || this.#keptFor || this.#options.ownerless) return undefined;
    const { apiVersion, kind } = this.#owner.kind;
    const { name, uid } = this.#owner.object.metadata;
    return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
  }

  get isOwnerless(): boolean {
    return !this.#keptFor && !this.reference;
  }

  /** Fills in the namespace, and the owner reference or kept annotation. */
  stamp<T extends KubeObject>(kind: Kind, object: T): T {
    const ownerNamespace = this.#owner?.object.metadata.namespace;
    const namespace = kind.namespaced ? (object.metadata.namespace ?? ownerNamespace) : undefined;
    const metadata: Metadata = { ...object.metadata, namespace };
    const { reference } = this;
    if (reference && ownerNamespace !== undefined && namespace !== ownerNamespace) {
      // The garbage collector would take the owner for missing, and delete the child.
      throw new Error(`${kind.kind} ${keyText(metadata)} cannot be owned from namespace ${ownerNamespace}`);
    }
    if (reference) metadata.ownerReferences = [reference];
    if (this.#keptFor) metadata.annotations = { ...metadata.annotations, [KEPT_FOR]: this.#keptFor };
    return { ...object, metadata };
  }

  /** Throws `NameConflict` unless we may write to this existing object. Returns whether it was ours already. */
  admit(kind: Kind, { metadata }: Stored, manager: string): boolean {
    const controller = controllerOf(metadata);
    const keptFor = metadata.annotations?.[KEPT_FOR];
    if (this.#keptFor && (keptFor === this.#keptFor || (!keptFor && isTagOf(controller, this.#keptFor)))) return true;
    if (!keptFor && controller && controller.uid === this.#owner?.object.metadata.uid) return true;
    const free = !controller && !keptFor;
    // Ours from before its owner reference was stripped, or its owner was deleted with `--cascade=orphan`.
    if (free && wasWrittenBy(metadata, manager)) return true;
    const { ifTaken } = this.#options;
    if (ifTaken === "takeOver" || (free && ifTaken === "adopt")) return false;
    throw new ReconcileError("NameConflict", `${kind.kind} ${keyText(metadata)} ${this.#describeHolder(metadata)}`);
  }

  /** The merge patch that makes an admitted object's metadata say whose it is. */
  patchFor({ metadata }: Stored): { ownerReferences?: OwnerReference[] | null; annotations?: Record<string, string> } {
    const { reference } = this;
    const all = metadata.ownerReferences ?? [];
    const others = this.#keptFor ? [] : all.filter(({ controller, uid }) => !controller && uid !== reference?.uid);
    const isSettled =
      controllerOf(metadata)?.uid === reference?.uid && all.length === others.length + (reference ? 1 : 0);
    const wanted = reference ? [reference, ...others] : others;
    return {
      ownerReferences: isSettled ? undefined : wanted.length > 0 ? wanted : null,
      annotations: this.#keptFor ? { [KEPT_FOR]: this.#keptFor } : undefined,
    };
  }

  #describeHolder(metadata: Metadata): string {
    const controller = controllerOf(metadata);
    const keptFor = metadata.annotations?.[KEPT_FOR];
    if (keptFor) return `is kept for ${keptFor}`;
    if (!controller) return "already exists, and was made by someone else";
    const owner = this.#owner;
    if (owner && isKind(owner.kind, controller) && controller.name === owner.object.metadata.name) {
      return `belongs to an earlier ${controller.kind} of this name, and awaits garbage collection`;
    }
    return `belongs to ${controller.kind} ${controller.name}`;
  }
}

function keptTag({ kind, object }: Owner): string {
  return `${kind.kind}/${object.metadata.name}`;
}

function isTagOf(reference: OwnerReference | undefined, tag: string): boolean {
  return reference !== undefined && `${reference.kind}/${reference.name}` === tag;
}

/** Adding a finalizer or a label to someone's object does not make it ours. */
export function wasWrittenBy({ managedFields = [] }: Metadata, manager: string): boolean {
  return managedFields.some(
    (entry) =>
      entry.manager === manager &&
      !entry.subresource &&
      (entry.operation === "Apply" || Object.keys(entry.fieldsV1 ?? {}).some((field) => field !== "f:metadata")),
  );
}

export function isKept({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[KEPT_FOR] !== undefined;
}

/** Controlled by this very object, or kept for its name. */
export function isOwnedBy(owner: Owner, { metadata }: KubeObject): boolean {
  return (
    controllerOf(metadata)?.uid === owner.object.metadata.uid || metadata.annotations?.[KEPT_FOR] === keptTag(owner)
  );
}

/** The name of the object of this kind that a child belongs to. */
export function ownerNameOf(kind: Kind, child: Metadata): string | undefined {
  const controller = controllerOf(child);
  if (controller && isKind(kind, controller)) return controller.name;
  const [keptKind, name] = child.annotations?.[KEPT_FOR]?.split("/") ?? [];
  return keptKind === kind.kind ? name : undefined;
}
