import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expiredReleases } from "../../functions/reconcile-deployment/retention.ts";
import { decide, goalOf } from "../../functions/reconcile-deployment/rollout.ts";

const T = 5000;
const RUNS = { seed: 4, numRuns: 500 };

/** One App's releases, with the clock, the pods and the user played by the test. */
class World {
  releases = [];
  isHalted = false;
  lastStepAt = 0;
  now = 1_000_000;
  interval = T;
  wakeAt;
  /** When each release's traffic last rose as a ramp's step. */
  steps = [];
  #made = 0;

  constructor(wanted, stride = 25) {
    Object.assign(this, { wanted, stride });
    this.deploy();
    this.reconcile();
    this.startPods();
  }

  get size() {
    return this.isHalted ? 0 : this.wanted;
  }

  get shares() {
    return this.releases.map(({ pods, traffic }) => `${pods}/${traffic}`).join(", ");
  }

  deploy() {
    this.releases.unshift({ name: `r${this.#made++}`, role: "", pods: 0, traffic: 0, available: 0 });
  }

  startPods() {
    for (const release of this.releases) release.available = release.pods;
  }

  /** Writes as the reconciler does: the clock, the goal, then the rest. A crash stops it after some of them. */
  reconcile(writes = Number.POSITIVE_INFINITY) {
    const decision = decide(this);
    const goal = goalOf(decision.releases);
    if (decision.isStep) this.lastStepAt = this.now;
    for (const next of decision.releases.toSorted((a, b) => (b === goal) - (a === goal)).slice(0, writes)) {
      const release = this.releases.find(({ name }) => name === next.name);
      const isRamping = release.role === "target" && next.role === "target";
      if (isRamping && next.traffic !== release.traffic)
        this.steps.push({ at: this.now, rise: next.traffic - release.traffic });
      const retiringSince = next.role === "" && next.pods > 0 ? (release.retiringSince ?? this.now) : undefined;
      Object.assign(release, next, { retiringSince, available: Math.min(next.available, next.pods) });
    }
    this.wakeAt = decision.wakeAt;
    return decision;
  }
}

const pick = (world, index) => world.releases[index % world.releases.length];
const ACTIONS = {
  deploy: (world) => world.deploy(),
  revert: (world, n) => world.releases.unshift(...world.releases.splice(n % world.releases.length, 1)),
  markBad: (world, n) => Object.assign(pick(world, n), { role: "bad" }),
  clearBad: (world, n) => pick(world, n).role === "bad" && Object.assign(pick(world, n), { role: "" }),
  toggleHalt: (world) => Object.assign(world, { isHalted: !world.isHalted }),
  resize: (world, n) => Object.assign(world, { wanted: 1 + (n % 40) }),
  startPods: (world) => world.startPods(),
  losePods: (world, n) => Object.assign(pick(world, n), { available: n % (pick(world, n).available + 1) }),
  wait: (world, n) => Object.assign(world, { now: world.now + n * 100 }),
  waitAndStart: (world) => Object.assign(world, { now: world.now + T }).startPods(),
};
const ordinary = fc.constantFrom("startPods", "wait", "waitAndStart");
const stories = fc.record({
  size: fc.integer({ min: 1, max: 40 }),
  stride: fc.constantFrom(25, 100),
  events: fc.array(
    fc.record({
      action: fc.oneof(ordinary, fc.constantFrom(...Object.keys(ACTIONS))),
      n: fc.nat(100),
      crashAfter: fc.option(fc.nat(3), { freq: 2, nil: undefined }),
    }),
    { maxLength: 80, size: "max" },
  ),
});

/** Calls `check` after each pass that runs to its end. */
function play({ size, stride, events }, check = (_world, _decision) => {}) {
  const world = new World(size, stride);
  for (const { action, n, crashAfter } of events) {
    ACTIONS[action](world, n);
    const decision = world.reconcile(crashAfter);
    if (crashAfter === undefined) check(world, decision);
  }
  return world;
}

function forAnyStory(claim) {
  fc.assert(
    fc.property(stories, (story) => void claim(story)),
    RUNS,
  );
}

describe("through any edits, pod failures and crashes", () => {
  test("traffic sums to 100, and one release is active", () => {
    forAnyStory((story) =>
      play(story, ({ releases }) => {
        if (!goalOf(releases)) return;
        expect(releases.reduce((sum, { traffic }) => sum + traffic, 0)).toBe(100);
        expect(Math.min(...releases.map(({ traffic }) => traffic))).toBeGreaterThanOrEqual(0);
        expect(releases.filter(({ role }) => role === "active")).toHaveLength(1);
      }),
    );
  });

  test("a good release with traffic has pods, unless the App is halted", () => {
    forAnyStory((story) =>
      play(story, ({ releases, isHalted }) => {
        const starved = releases.filter(({ role, traffic, pods }) => role !== "bad" && traffic > 0 && pods === 0);
        expect(isHalted ? [] : starved).toEqual([]);
      }),
    );
  });

  test("a serving release is never deleted, however old", () => {
    let expired = 0;
    forAnyStory((story) =>
      play(story, ({ releases }) => {
        // Ten newer ones put them all past the count that is always kept.
        const stored = [...Array(10).fill(releases[0]), ...releases].map(({ role, pods, traffic }) => ({
          metadata: { creationTimestamp: "2000-01-01T00:00:00Z" },
          spec: { role, numDesired: pods, trafficPercentage: traffic },
        }));
        for (const { spec } of expiredReleases(stored, Date.now(), 0)) {
          expect(spec).toEqual({ role: expect.stringMatching(/^(bad)?$/), numDesired: 0, trafficPercentage: 0 });
          expired++;
        }
      }),
    );
    expect(expired).toBeGreaterThan(1000);
  });

  test("steps are never closer than the interval, nor greater than the stride", () => {
    let gaps = 0;
    forAnyStory((story) => {
      const { steps, stride } = play(story);
      for (const [index, { at, rise }] of steps.entries()) {
        expect(rise).toBeLessThanOrEqual(stride);
        if (index > 0) expect(at - steps[index - 1].at).toBeGreaterThanOrEqual(T);
      }
      gaps += Math.max(0, steps.length - 1);
    });
    expect(gaps).toBeGreaterThan(200);
  });

  test("a healthy goal is reached on the timers that were asked for, and then all is still", () => {
    forAnyStory((story) => {
      const world = play(story);
      world.isHalted = false;
      if (!goalOf(world.releases)) world.deploy();
      const deadline = world.now + 12 * T;
      // A change of status wakes the reconciler. Time moves only to a wake-up.
      for (let before = ""; before !== JSON.stringify(world); ) {
        before = JSON.stringify(world);
        world.reconcile();
        world.startPods();
        world.now = world.wakeAt ?? world.now;
        expect(world.now).toBeLessThanOrEqual(deadline);
      }
      const goal = goalOf(world.releases);
      expect(goal).toMatchObject({ role: "active", pods: world.size, traffic: 100 });
      expect(world.releases.filter(({ pods, traffic }) => pods + traffic > 0)).toEqual([goal]);
      expect(decide(world)).toEqual({ releases: world.releases, isStep: false });
    });
  });
});

test.each([
  [4, 25, ["1/0, 4/100", "2/25, 4/75", "3/50, 3/50", "4/75, 2/25", "4/100, 1/0"]],
  [1, 25, ["1/0, 1/100", "1/25, 1/75", "1/50, 1/50", "1/75, 1/25", "1/100, 1/0"]],
  [4, 100, ["4/0, 4/100", "4/100, 4/0"]],
])("%i pods with a stride of %i ramp through %j", (size, stride, expected) => {
  const world = new World(size, stride);
  world.deploy();
  const seen = [];
  for (world.reconcile(); world.releases[0].role === "target"; world.reconcile()) {
    seen.push(world.shares);
    expect(world.wakeAt).toBe(world.now + T);
    ACTIONS.waitAndStart(world);
  }
  expect(seen).toEqual(expected);
});

test("traffic falls when the goal loses pods, and a replaced goal returns it to a release of full size", () => {
  const world = new World(4);
  world.deploy();
  for (let step = 0; step < 4; step++) {
    ACTIONS.waitAndStart(world);
    world.reconcile();
  }
  expect(world.shares).toBe("4/75, 2/25");
  world.releases[0].available = 2;
  world.now += T;
  world.reconcile();
  expect(world.shares).toBe("4/50, 2/50");
  world.deploy();
  world.reconcile();
  expect(world.shares).toBe("1/0, 4/0, 4/100");
});

test("a step that a crash left half written is finished, and given its interval, before the next", () => {
  const world = new World(4);
  world.deploy();
  for (const writes of [2, 2, 1, 2]) {
    ACTIONS.waitAndStart(world);
    world.reconcile(writes);
  }
  expect(world.shares).toBe("3/50, 3/50");
  expect(world.wakeAt).toBe(world.now + T);
});
