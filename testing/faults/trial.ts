import { messageOf } from "../../shared/client/errors.ts";
import type { CloudEvent } from "../../shared/events/cloudevent.ts";
import type { TestCluster } from "../cluster.ts";
import { Injector, type Plan, type Point } from "./faults.ts";
import { Run } from "./run.ts";
import { describeDifferences, randomFields, readState, type State, unexplained, untouched } from "./state.ts";
import { masked, type Step, type Story } from "./story.ts";

/** Long enough for a watch event to come round on a busy machine. */
const CALM_MS = 600;
/** Enough when the state to wait for is known. */
const PAUSE_MS = 80;

interface Ending {
  state: State;
  /** How often each object was created or deleted during the step. */
  actions: Map<string, number>;
}

/** Compares disturbed runs of one story with undisturbed ones. */
export class Trial {
  /** The undisturbed run's points. */
  points = new Map<string, Point>();
  readonly #cluster: TestCluster;
  readonly #story: Story;
  #clean: (Ending & { random: Set<string> })[] = [];
  #events: CloudEvent[] = [];

  constructor(cluster: TestCluster, story: Story) {
    this.#cluster = cluster;
    this.#story = story;
  }

  /** Runs the story twice undisturbed: what differs between the two is random. */
  async record(): Promise<void> {
    const play = (run: Run): Promise<Ending[]> =>
      run.play(async () => {
        const endings: Ending[] = [];
        for (const step of this.#story.steps) {
          await this.#begin(run, step);
          await run.settle(CALM_MS, async () =>
            (await step.isDone?.(this.#cluster)) === false ? `"${step.name}" is not done` : undefined,
          );
          endings.push(await this.#end(run));
        }
        return endings;
      });
    const recorded = new Run(this.#cluster, this.#story);
    const first = await play(recorded);
    const second = await play(new Run(this.#cluster, this.#story));
    this.points = recorded.injector.seen;
    this.#events = recorded.events;
    this.#clean = first.map(({ state, actions }, index) => {
      const other = second[index] as Ending;
      for (const [action, count] of other.actions) actions.set(action, Math.max(count, actions.get(action) ?? 0));
      return { state, actions, random: randomFields(state, other.state) };
    });
  }

  /** Runs the story under a plan, and throws unless each step ends as it did undisturbed. Returns what was struck. */
  async disturb(plan: Plan): Promise<Point[]> {
    const injector = new Injector(plan, this.points);
    await new Run(this.#cluster, this.#story, injector, plan.isOvertaken).play(async (run) => {
      let before: State | undefined;
      for (const [index, step] of this.#story.steps.entries()) {
        const wasHolding = run.isHolding;
        const earlier = injector.struck.length;
        try {
          await this.#begin(run, step);
          // The other replica takes up what the held one was doing.
          if (plan.isOvertaken && wasHolding) await run.sweep();
          if (plan.isOvertaken && !wasHolding && (await this.#stallsAt(run, index))) {
            before = undefined;
            continue;
          }
          before = await this.#finish(run, index, before, wasHolding, earlier);
          if (wasHolding) return;
        } catch (error) {
          const last = injector.struck.slice(-3).map(({ fault, id }) => `\n  ${fault} at ${id}`);
          throw new Error(
            `In "${step.name}": ${messageOf(error)}\nThe last of ${injector.struck.length} faults:${last.join("")}`,
          );
        }
      }
    });
    return injector.struck;
  }

  /** After each step, delivers every event of an earlier run, whose objects have all been recreated since. */
  async replay(): Promise<Point[]> {
    const events = this.#events.toReversed();
    await new Run(this.#cluster, this.#story).play(async (run) => {
      for (const [index, step] of this.#story.steps.entries()) {
        await this.#begin(run, step);
        await this.#converge(run, index);
        await this.#end(run, () => Promise.all(events.map((event) => run.post(event))));
      }
    });
    const points = events.map(
      ({ id, lullfunction = "" }): Point => ({ id, step: "", function: lullfunction, on: "event" }),
    );
    return this.#story.steps.flatMap(() => points);
  }

  async #begin(run: Run, step: Step): Promise<void> {
    run.injector.step = step.name;
    run.injector.isArmed = true;
    this.#cluster.proxy.requests = [];
    await step.act(this.#cluster);
  }

  async #stallsAt(run: Run, index: number): Promise<boolean> {
    await run.settle(PAUSE_MS, async () => (run.isHolding ? undefined : this.#mismatch(index)));
    return run.isHolding && index < this.#story.steps.length - 1;
  }

  async #finish(
    run: Run,
    index: number,
    before: State | undefined,
    wasHolding: boolean,
    earlier: number,
  ): Promise<State> {
    const isLast = index === this.#story.steps.length - 1;
    const struck = (fault: string): number =>
      run.injector.struck.slice(earlier).filter((each) => each.fault === fault).length;
    // Only a sweep makes up for a lost event, so there is one for as long as events are being lost.
    let sweptAfter = 0;
    const sweepIfLost = async (): Promise<void> => {
      if (struck("drop") === sweptAfter) return;
      sweptAfter = struck("drop");
      await run.sweep();
    };
    await this.#converge(run, index, sweepIfLost);
    run.injector.isArmed = false;
    if (wasHolding || isLast) {
      await run.release();
      await this.#converge(run, index);
    }

    const { state, actions } = await this.#end(run);
    const clean = this.#clean[index] as Ending;
    const kept = untouched(before, state);
    const disturbed = before
      ? [...untouched(this.#clean[index - 1]?.state, clean.state)].filter((claim) => !kept.has(claim))
      : [];
    // A held create may land after its object has come and gone. It must then go again, which the state shows.
    const repeated =
      wasHolding || struck("hold") > 0
        ? []
        : [...actions].filter(([action, count]) => count > Math.max(1, clean.actions.get(action) ?? 0));
    const problems = [...disturbed, ...repeated.map(([action, count]) => `${action} was done ${count} times`)];
    if (problems.length > 0) throw new Error(problems.join("; "));
    return state;
  }

  async #converge(run: Run, index: number, nudge?: () => Promise<void>): Promise<void> {
    await run.settle(PAUSE_MS, async () => {
      await nudge?.();
      return this.#mismatch(index);
    });
  }

  async #mismatch(index: number): Promise<string | undefined> {
    const { state, random } = this.#clean[index] as Ending & { random: Set<string> };
    const found = unexplained(state, await readState(this.#cluster, this.#story), random);
    if (found.length > 0) return `It ended unlike an undisturbed run:${describeDifferences(found)}`;
    return (await this.#story.steps[index]?.isDone?.(this.#cluster)) === false ? "The step is not done" : undefined;
  }

  /** Settled means silent: neither a sweep nor any other provocation leads to a write. */
  async #end(run: Run, provoke: () => Promise<unknown> = () => run.sweep()): Promise<Ending> {
    run.injector.isArmed = false;
    const actions = new Map<string, number>();
    for (const { method, path, body, applied } of this.#cluster.proxy.writes) {
      const isOneTime = (applied === 201 && !path.endsWith("/events")) || (method === "DELETE" && applied === 200);
      if (!isOneTime) continue;
      const target = method === "POST" ? `${path}/${JSON.parse(body).metadata?.name}` : path;
      const action = masked(`${method === "DELETE" ? "Deleting" : "Creating"} ${target}`, this.#story);
      actions.set(action, (actions.get(action) ?? 0) + 1);
    }
    const written = run.writes.length;
    await provoke();
    await run.settle(PAUSE_MS);
    if (run.writes.length > written)
      throw new Error(`It was not silent once settled: ${run.writes.slice(written, written + 3)}`);
    await this.#story.check?.(this.#cluster);
    return { state: await readState(this.#cluster, this.#story), actions };
  }
}
