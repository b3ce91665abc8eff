import {
  type Context,
  failed,
  isKindMissing,
  type Kind,
  type KubeObject,
  type Outcome,
  ReconcileError,
  type Stored,
} from "../../shared/index.ts";

const MISSING_CRD = "MissingCRD";
/** A retry cannot help with these. The edit that can, or the CRD's installation, wakes the AppTarget. */
const NEEDS_A_CHANGE = ["InvalidConfig", "MissingConfig", MISSING_CRD];

/** What has gone wrong in one pass. Each part of an App is attempted, whatever became of the others. */
export class Troubles {
  readonly #all: (Outcome & { kind?: Kind })[] = [];
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  get first(): Outcome | undefined {
    return this.#all[0];
  }

  get toRetry(): Outcome | undefined {
    return this.#all.find(({ reason }) => !NEEDS_A_CHANGE.includes(reason));
  }

  reasonFor(kind: Kind): string | undefined {
    return this.#all.find((trouble) => trouble.kind === kind)?.reason;
  }

  /** Whether the child of this kind could not be written, though its kind is installed. */
  isBroken(kind: Kind): boolean {
    return (this.reasonFor(kind) ?? MISSING_CRD) !== MISSING_CRD;
  }

  async attempt<T>(step: () => Promise<T>, kind?: Kind): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      this.#all.push({ ...failed(kind && isKindMissing(error) ? missingCrd(kind) : error), kind });
      return undefined;
    }
  }

  /** Applies a child, if there is to be one. */
  async apply<T extends KubeObject>(kind: Kind<T>, object: T | undefined): Promise<Stored<T> | undefined> {
    return object && this.attempt(() => this.#context.apply(kind, object), kind);
  }
}

function missingCrd({ plural, group }: Kind): ReconcileError {
  return new ReconcileError(MISSING_CRD, `The CRD ${plural}.${group} is not installed`);
}
