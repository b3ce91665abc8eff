import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DelayLine } from "../../services/relay/delay-line.ts";

let woken;
let overflows;
let line;

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  [woken, overflows] = [[], []];
  line = new DelayLine({
    capacity: 2,
    maxBackoffMs: 300_000,
    onDue: (entry) => woken.push({ ...entry, at: Date.now() }),
    onOverflow: (dueAt) => overflows.push(dueAt),
  });
});
afterEach(() => vi.useRealTimers());

const report = (fields, name = "a") => line.report(name, { name, ...fields });
const at = (ms) => ({ dueAt: new Date(ms).toISOString() });
const held = () => [...line.entries()].map(({ dueAt, failures }) => ({ dueAt, failures }));

test("asking ten times leaves one wake-up, at the earliest time and not before", () => {
  for (const ms of [9, 8, 7, 3, 4, 5, 6, 7, 8, 9]) report(at(ms * 1000));
  vi.advanceTimersByTime(2999);
  expect(woken).toEqual([]);
  vi.runAllTimers();
  expect(woken).toMatchObject([{ name: "a", at: 3001, failures: 0 }]);
});

test("an overdue wake-up comes at once, and a distant one does not", () => {
  report(at(-5000));
  report(at(2 ** 40), "b");
  vi.advanceTimersByTime(60_000);
  expect(woken).toMatchObject([{ name: "a", at: 1 }]);
});

test("back-off doubles with the count that comes back, up to its cap, with jitter", () => {
  const waits = [];
  for (let failures = 0; failures < 16; failures = woken.at(-1).failures) {
    const from = Date.now();
    report({ failed: true, failures });
    vi.runAllTimers();
    waits.push(Date.now() - from);
  }
  for (const [index, wait] of waits.entries()) {
    const full = Math.min(300_000, 250 * 2 ** index);
    expect(wait).toBeGreaterThanOrEqual(full * 0.75);
    expect(wait).toBeLessThanOrEqual(full + 2);
  }
  expect(new Set(waits.slice(-4)).size).toBeGreaterThan(1);
});

test("a failure that something else woke neither shortens nor resets the back-off", () => {
  report({ failed: true, failures: 7 });
  const before = held();
  report({ failed: true });
  expect(held()).toEqual(before);
  expect(before[0].failures).toBe(8);
});

test.each([[{}], [at(600_000)]])("a success (%j) resets the count", (success) => {
  report({ failed: true, failures: 9 });
  report(success);
  expect(line.isRetrying).toBe(false);
  report({ failed: true });
  expect(held()[0].failures).toBe(1);
  expect(held()[0].dueAt).toBeLessThanOrEqual(250);
});

test("a failure does not put off an earlier timer", () => {
  report(at(100));
  report({ failed: true, failures: 9 });
  expect(held()).toEqual([{ dueAt: 100, failures: 10 }]);
});

test("a wake-up that cannot be held is reported with its time, and a held one can still move", () => {
  report(at(5000), "a");
  report(at(5000), "b");
  report(at(4000), "c");
  report(at(1000), "a");
  expect([overflows, held().map(({ dueAt }) => dueAt)]).toEqual([[4000], [5000, 1000]]);
});
