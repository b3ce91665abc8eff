import type { ChildReference, Condition, LibraryStatus } from "../schema/fields.ts";
import { type JsonObject, sameJson } from "../schema/json.ts";
import type { Kind } from "../schema/kind.ts";
import { type KubeObject, type Stored, timestamp } from "../schema/object.ts";
import type { Outcome } from "./outcome.ts";
import type { Writer } from "./writer.ts";

type Status = LibraryStatus & JsonObject;
type WithStatus = KubeObject & { status?: Status };

export interface StatusOptions {
  initialStatus?: object;
  statusTimestamp?: string;
}

const MAX_MESSAGE_LENGTH = 2048;

/** Whether a kind's status was built with `reconciledStatus`. */
export function hasLibraryStatus(kind: Kind): boolean {
  return kind.definition?.schema.properties.status?.properties?.children !== undefined;
}

export function findCondition<C extends { type: string }>(
  object: { status?: { conditions?: C[] } } | undefined,
  type: string,
): C | undefined {
  return object?.status?.conditions?.find((condition) => condition.type === type);
}

/** The list with this condition in it. `lastTransitionTime` moves only when the condition's status does. */
export function withCondition(
  conditions: Condition[] = [],
  wanted: Omit<Condition, "lastTransitionTime">,
): Condition[] {
  const old = conditions.find(({ type }) => type === wanted.type);
  const lastTransitionTime = old?.status === wanted.status ? old.lastTransitionTime : timestamp();
  const next = { ...wanted, lastTransitionTime };
  return old ? conditions.map((condition) => (condition === old ? next : condition)) : [next, ...conditions];
}

/** The one place where a primary object's status is written. */
export class StatusWriter {
  readonly #kind: Kind<WithStatus>;
  readonly #read: Stored<WithStatus>;
  readonly #writer: Writer;
  readonly #options: StatusOptions;
  readonly #isManaged: boolean;

  constructor(kind: Kind, primary: Stored, writer: Writer, options: StatusOptions) {
    this.#kind = kind;
    this.#read = primary;
    this.#writer = writer;
    this.#options = options;
    this.#isManaged = hasLibraryStatus(kind);
  }

  get isNew(): boolean {
    return this.#isManaged && this.#read.status === undefined;
  }

  get children(): ChildReference[] {
    return this.#read.status?.children ?? [];
  }

  async recordChildren(children: ChildReference[]): Promise<void> {
    if (!this.#isManaged) {
      throw new Error(
        `${this.#kind.kind} has nowhere to record ${children[0]?.kind} ${children[0]?.name}: ` +
          "build its status with reconciledStatus, or give that entry of `owns` its `names` or `prune: false`",
      );
    }
    await this.write({ ...this.#options.initialStatus, ...this.#live.status, children });
  }

  /** The status that an outcome calls for, or `undefined` if the object already has it. */
  changeFor(outcome: Outcome, children: ChildReference[]): Status | undefined {
    if (!this.#isManaged && !outcome.status) return undefined;
    const current = this.#live.status;
    const given: Status | undefined = outcome.status;
    const next: Status = { ...this.#options.initialStatus, ...current, ...given };
    if (this.#isManaged) {
      const observedGeneration = this.#read.metadata.generation;
      next.observedGeneration = observedGeneration;
      next.children = children.length > 0 ? children : undefined;
      next.conditions =
        given?.conditions ??
        withCondition(current?.conditions, {
          type: "Ready",
          status: outcome.state === "ready" ? "True" : "False",
          reason: outcome.reason,
          message: outcome.message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed(),
          observedGeneration,
        });
    }
    if (sameJson(current, next)) return undefined;
    const { statusTimestamp } = this.#options;
    return statusTimestamp ? { ...next, [statusTimestamp]: timestamp() } : next;
  }

  async write(status: Status): Promise<void> {
    const live = this.#live;
    await this.#writer.replace(this.#kind, live, { ...live, status }, { subresource: "status" });
  }

  get #live(): Stored<WithStatus> {
    return this.#writer.latest(this.#kind, this.#read);
  }
}
