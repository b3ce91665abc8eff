export type Role = "" | "target" | "active" | "bad";

/** The part of a release that a rollout changes. */
export interface Share {
  role: Role;
  pods: number;
  /** In percent. */
  traffic: number;
}

export interface ReleaseState extends Share {
  name: string;
  available: number;
  /** Since when its status has said `retiring`. */
  retiringSince?: number;
}

/** All that the decision depends on. Times are in milliseconds. */
export interface Situation {
  /** Newest first. */
  releases: ReleaseState[];
  /** How many pods the App is to have. */
  size: number;
  isHalted: boolean;
  /** The most traffic, and the greatest share of the pods, that one step adds. In percent. */
  stride: number;
  interval: number;
  lastStepAt: number;
  now: number;
  /** Set while the mesh may still send traffic to a bad release that has lost its share. */
  keepsBadPods?: boolean;
}

export interface Decision {
  /** The same releases in the same order, as they are to be. */
  releases: ReleaseState[];
  /** Whether this restarts the clock. */
  isStep: boolean;
  wakeAt?: number;
}

interface Move {
  goal: Share;
  /** Set while the active release is another than the goal. */
  old?: { release: ReleaseState; pods: number };
  isStep: boolean;
  wakeAt?: number;
}

/** The release that is to have all traffic. */
export function goalOf(releases: ReleaseState[]): ReleaseState | undefined {
  return releases.find(({ role }) => role !== "bad");
}

/** What each release is to be now. A pure function, which also repairs whatever a crash left half written. */
export function decide(situation: Situation): Decision {
  const { releases, isHalted, interval, now, keepsBadPods } = situation;
  const goal = goalOf(releases);
  if (isHalted) {
    return {
      releases: releases.map((each) => halted(each, goal)),
      isStep: goal !== undefined && goal.role !== "active",
    };
  }
  if (!goal) return { releases, isStep: false };

  const move = nextMove(situation, goal);
  const active = move.old?.release ?? goal;
  const activeTraffic = move.old ? 100 - move.goal.traffic : 100;
  const wakeUps = [move.isStep ? now + interval : move.wakeAt];
  let unclaimed = activeTraffic;

  const next = releases.map((release): ReleaseState => {
    if (release === goal) return { ...release, ...move.goal };
    if (release === active) return { ...release, pods: move.old?.pods ?? 0 };
    if (release.role === "bad") {
      // Better a bad release than none, until the active one can take over.
      if (active.available > 0) return { ...release, pods: keepsBadPods ? release.pods : 0, traffic: 0 };
      const traffic = Math.min(release.traffic, unclaimed);
      unclaimed -= traffic;
      return { ...release, traffic };
    }
    const { role, pods, retiringSince } = release;
    const drainedAt = role === "" && pods > 0 && retiringSince !== undefined ? retiringSince + interval : undefined;
    const isDrained = drainedAt !== undefined && now >= drainedAt;
    if (!isDrained) wakeUps.push(drainedAt);
    return { ...release, role: "", traffic: 0, pods: isDrained ? 0 : pods };
  });

  const times = wakeUps.filter((time) => time !== undefined);
  return {
    releases: next.map((release) => (release.name === active.name ? { ...release, traffic: unclaimed } : release)),
    isStep: move.isStep,
    wakeAt: times.length > 0 ? Math.min(...times) : undefined,
  };
}

function halted(release: ReleaseState, goal: ReleaseState | undefined): ReleaseState {
  if (release === goal) return { ...release, role: "active", pods: 0, traffic: 100 };
  return { ...release, role: release.role === "bad" ? "bad" : "", pods: 0, traffic: 0 };
}

function nextMove({ releases, size, stride, interval, lastStepAt, now }: Situation, goal: ReleaseState): Move {
  const old = releases.find(({ role }) => role === "active");
  const promoted: Move = { goal: { role: "active", pods: size, traffic: 100 }, isStep: goal.role !== "active" };
  if (!old || old === goal) return promoted;

  // The mesh takes a while to move traffic, so the old release stays big enough for the share that it had.
  const oldPodsAt = (traffic: number): number => podsFor(Math.max(old.traffic, 100 - traffic), size);
  const dueAt = lastStepAt + interval;
  const isHalfWritten = releases.reduce((sum, { traffic }) => sum + traffic, 0) !== 100;
  if (goal.role === "target" && (now < dueAt || isHalfWritten)) {
    // A step that is finished late counts from now, or the mesh would see two at once.
    const pods = isHalfWritten ? oldPodsAt(goal.traffic) : Math.max(old.pods, oldPodsAt(goal.traffic));
    return { goal, old: { release: old, pods }, isStep: now >= dueAt, wakeAt: dueAt };
  }
  if (goal.traffic === 100) return promoted;

  const pods = Math.max(goal.pods, Math.min(size, goal.available + podsFor(stride, size)));
  const traffic = Math.min(Math.floor((100 * Math.min(goal.available, size)) / size), goal.traffic + stride);
  const oldPods = oldPodsAt(traffic);
  const isStep = goal.role !== "target" || pods !== goal.pods || traffic !== goal.traffic || oldPods !== old.pods;
  return { goal: { role: "target", pods, traffic }, old: { release: old, pods: oldPods }, isStep };
}

function podsFor(percent: number, size: number): number {
  return percent > 0 ? Math.max(1, Math.floor((size * percent) / 100)) : 0;
}
