import {
  type Client,
  type Duration,
  failed,
  invalid,
  type Key,
  type Kind,
  type KubeObject,
  messageOf,
  type Outcome,
  progressing,
  ready,
  type Stored,
  waiting,
} from "../../index.ts";
import {
  broken,
  conditionsFor,
  notStarted,
  passed,
  pending,
  STEPS,
  type Step,
  type Verdict,
  worstOf,
} from "./conditions.ts";
import type { Condition } from "./fields.ts";

/** Thrown by a step that waits for someone else. Without `after`, only an event ends the wait. */
export class Wait extends Error {
  readonly after: Duration | undefined;

  constructor(message: string, after?: Duration) {
    super(message);
    this.after = after;
  }
}

/** Thrown by a step that lacks an input: an error, looked at again every 10 s. Other errors back off. */
export class Missing extends Error {}

export async function required<T extends KubeObject>(client: Client, kind: Kind<T>, key: Key): Promise<Stored<T>> {
  const object = await client.get(kind, key);
  if (!object) throw new Missing(`${kind.kind} ${key.name} does not exist`);
  return object;
}

/** One pass over an object's steps, each of which reports as a condition. */
export class Checklist<S extends { conditions?: Condition[] }> {
  /** Starts as the object's status, so what no step recomputes is carried over. */
  readonly status: S;
  readonly #verdicts: Map<Step, Verdict>;
  readonly #problems: unknown[] = [];

  /** `expected` steps show as Unknown until they are reached; any other is absent until then. */
  constructor(status: S, expected: Step[]) {
    this.status = { ...status };
    this.#verdicts = new Map(expected.map((type) => [type, notStarted()]));
  }

  get isComplete(): boolean {
    return worstOf([...this.#verdicts.values()]) === undefined;
  }

  /** Work that is part of a step: it can fail the step and stop the pass, but does not complete the step. */
  readonly prepare = async <T>(type: Step, work: () => T | Promise<T>): Promise<T> => {
    try {
      return await work();
    } catch (error) {
      this.#verdicts.set(type, error instanceof Wait ? pending(error.message) : broken(messageOf(error)));
      throw error;
    }
  };

  /** A step that the later ones need. It passes by returning, and stops the pass by throwing. */
  readonly step = async <T>(type: Step, work: () => T | Promise<T>): Promise<T> => {
    const result = await this.prepare(type, work);
    this.#verdicts.set(type, passed(STEPS[type]));
    return result;
  };

  /** A step that returns what stands in its way, if anything. Neither that nor an error stops the pass. */
  readonly report = async (
    type: Step,
    work: () => Verdict | undefined | Promise<Verdict | undefined>,
  ): Promise<void> => {
    try {
      this.#verdicts.set(type, (await this.prepare(type, work)) ?? passed(STEPS[type]));
    } catch (error) {
      this.#problems.push(error);
    }
  };

  async run(steps: (checklist: this) => Promise<void>): Promise<Outcome<S>> {
    await steps(this).catch((error) => this.#problems.push(error));
    const conditions = conditionsFor(this.#verdicts, this.status.conditions);
    const status = { ...this.status, conditions };
    const error = this.#problems.find((problem) => !(problem instanceof Wait || problem instanceof Missing));
    const [stop] = this.#problems;
    if (error) return failed(error, { status });
    if (stop instanceof Missing) return invalid("InputMissing", stop.message, { status, after: "10s" });
    if (stop instanceof Wait) return waiting("Requested", stop.message, { status, after: stop.after });
    return this.isComplete ? ready({ status }) : progressing("Requested", conditions[0]?.message ?? "", { status });
  }
}
