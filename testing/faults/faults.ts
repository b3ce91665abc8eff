import { digest } from "../../shared/schema/json.ts";

/** The function dies just before a write is sent, or just after it is applied. */
export const CRASHES = ["crash before", "crash after"] as const;
/** The request fails without reaching the API server. */
export const REFUSALS = ["500", "429, retry at once", "429, retry later", "timeout"] as const;
/** The API server handles the request, and its answer is lost. */
export const LOST_ANSWERS = ["500 after", "timeout after", "cut body"] as const;
export const EVENT_FAULTS = ["drop", "repeat", "reorder"] as const;

export type RequestFault = (typeof CRASHES | typeof REFUSALS | typeof LOST_ANSWERS)[number] | "hold";
export type EventFault = (typeof EVENT_FAULTS)[number];
export type Fault = RequestFault | EventFault;

/** A place where a fault can strike: the nth request, or event, of one form in one step. */
export interface Point {
  id: string;
  step: string;
  function: string;
  on: "read" | "write" | "event";
}

export function canStrike(fault: Fault, { on }: Point): boolean {
  if ((EVENT_FAULTS as readonly string[]).includes(fault)) return on === "event";
  // To its sender, a read that was served and lost is one that was never served.
  const needsWrite = fault === "hold" || fault.startsWith("crash") || fault.endsWith(" after");
  return on === "write" || (on === "read" && !needsWrite);
}

/** Chooses the fault for a point, if any. */
export interface Plan {
  name: string;
  faultAt(point: Point): Fault | undefined;
  /** With `hold`: no other replica finishes the step before the next one begins. */
  isOvertaken?: boolean;
}

function roll(sides: number, ...seed: unknown[]): number {
  return Number.parseInt(digest(seed).slice(0, 8), 16) % sides;
}

const UNHELD: Fault[] = [...CRASHES, ...REFUSALS, ...LOST_ANSWERS, ...EVENT_FAULTS];

/** Every fault at every point that it can strike. */
export function exhaustivePlans(spread: number): Plan[] {
  return UNHELD.flatMap((fault) =>
    Array.from(
      { length: spread },
      (_, share): Plan => ({
        name: spread > 1 ? `${fault} (${share + 1} of ${spread})` : fault,
        faultAt: (point) => (canStrike(fault, point) && roll(spread, point.id) === share ? fault : undefined),
      }),
    ),
  );
}

/** A different fault at every other write and event, and at one read in eight. */
export function samplePlan(seed: number): Plan {
  return {
    name: `a sample with seed ${seed}`,
    faultAt(point): Fault | undefined {
      const possible = UNHELD.filter((fault) => canStrike(fault, point));
      return possible[roll(possible.length * (point.on === "read" ? 8 : 2), seed, point.id)];
    },
  };
}

/** Every write of a step is held, each by a replica of its own, while another finishes that step and the next. */
export function holdingPlan(step: string): Plan {
  return {
    name: `holding "${step}"`,
    faultAt: (point) => (point.on === "write" && point.step === step ? "hold" : undefined),
  };
}

export function overtakingPlan(write: Point): Plan {
  return {
    name: `overtaken at ${write.id}`,
    isOvertaken: true,
    faultAt: ({ id }) => (id === write.id ? "hold" : undefined),
  };
}

const READS_PER_FORM = 2;

/** Numbers one run's points, and strikes each at most once, so that retries get through. */
export class Injector {
  readonly seen = new Map<string, Point>();
  readonly struck: (Point & { fault: Fault })[] = [];
  step = "";
  isArmed = true;
  readonly #plan: Plan | undefined;
  readonly #recorded: Map<string, Point> | undefined;
  readonly #passed = new Map<string, number>();

  /** `recorded` has an undisturbed run's points. Without it, nothing is struck. */
  constructor(plan?: Plan, recorded?: Map<string, Point>) {
    this.#plan = plan;
    this.#recorded = recorded;
  }

  faultFor(name: string, on: Point["on"], form: string): Fault | undefined {
    if (!this.isArmed) return undefined;
    const prefix = `${this.step}: ${name} ${form}`;
    const nth = this.#passed.get(prefix) ?? 0;
    const point = { id: `${prefix} #${nth + 1}`, step: this.step, function: name, on };
    // Retries repeat requests without end, so only those of an undisturbed run count.
    const counts = (nth === 0 || (this.#recorded?.has(point.id) ?? true)) && (on !== "read" || nth < READS_PER_FORM);
    const fault = counts && !this.seen.has(point.id) ? this.#plan?.faultAt(point) : undefined;
    if (counts) this.seen.set(point.id, point);
    if (fault) this.struck.push({ ...point, fault });
    const isApplied = !fault || on === "event" || fault.endsWith(" after") || (fault === "cut body" && on === "write");
    if (isApplied) this.#passed.set(prefix, nth + 1);
    return fault;
  }
}
