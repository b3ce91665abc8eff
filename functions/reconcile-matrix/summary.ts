import { findCondition } from "../../shared/index.ts";
import { type Phase, type Progress, progress, READY } from "../../shared/systems/matrix/phases.ts";
import type { Child } from "./children.ts";

const WORST_FIRST: Phase[] = ["Failed", "Initializing", "Degraded", "Updating"];

function progressOf({ kind, object }: Child): Progress {
  const { metadata, status } = object;
  const { reason = "Initializing", message = "Just created" } = findCondition(object, "Ready") ?? {};
  const about = `${kind.kind} ${metadata.name}`;
  const phase = (status?.phase ?? "Pending") as Phase;
  if (phase === "Ready" && status?.observedGeneration !== metadata.generation) {
    return progress("Updating", "Updating", `${about}: Just changed`);
  }
  const isMissing = phase === "Pending" || phase === "Terminating";
  return progress(isMissing ? "Initializing" : phase, reason, `${about}: ${message}`);
}

/** A Matrix is as far as its least advanced child. */
export function summarize(children: Child[]): Progress {
  const all = children.map(progressOf);
  return WORST_FIRST.flatMap((worst) => all.filter(({ phase }) => phase === worst))[0] ?? READY;
}
