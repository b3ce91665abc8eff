import type { Kind } from "../../shared/schema/kind.ts";
import type { Stored } from "../../shared/schema/object.ts";
import type { Env } from "../../shared/system/runtime.ts";
import type { ClusterOptions, TestCluster } from "../cluster.ts";

export interface Step {
  name: string;
  /** What the user does. */
  act(cluster: TestCluster): Promise<unknown>;
  /** Whether an undisturbed run has finished the step. Default: when Lull has been quiet for a while. */
  isDone?(cluster: TestCluster): Promise<boolean>;
}

/** What happens to a system, from an empty cluster on: typically its creation, an edit and its deletion. */
export interface Story {
  name: string;
  cluster: ClusterOptions;
  steps: Step[];
  /** Starts stand-ins and services for one run, and may add to the functions' settings. Returns what stops them. */
  start?(cluster: TestCluster, env: Env): Promise<() => unknown>;
  /** Random text in names and values. Fields that differ between two undisturbed runs are masked without this. */
  masks?: RegExp[];
  /** Objects that are not Lull's doing. */
  ignore?(kind: Kind, object: Stored): boolean;
  /** State outside the cluster, which must end the same too. */
  observe?(cluster: TestCluster): Promise<unknown>;
  /** Throws if a promise of the system is broken. Called after each step of each run. */
  check?(cluster: TestCluster): Promise<void>;
  /** A step ends the same whether or not the one before it had finished. */
  isHistoryFree?: boolean;
  /** Each kind of fault is spread over this many runs, so that one fault's retries hide fewer others. Default: 1. */
  spread?: number;
  /** How long one step may take. Default: 60 s. */
  timeoutMs?: number;
}

export function defineStory(story: Story): Story {
  return story;
}

export function masked(text: string, { masks = [] }: Pick<Story, "masks">): string {
  return masks.reduce((rest, mask) => rest.replace(new RegExp(mask, "g"), "*"), text);
}
