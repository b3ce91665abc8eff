import { pino } from "pino";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Channel } from "../../services/relay/channel.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test.each([
  { lost: "a fan-out's first call", sweeps: 1, send: (channel) => channel.emit("intent", { type: "change" }) },
  {
    lost: "its later call",
    sweeps: 1,
    send: (channel) => channel.requeue({ scan: { id: "intent", cursor: { stage: 0 } } }),
  },
  { lost: "a call for one key", sweeps: 0, send: (channel) => channel.emitChange({ entry: { name: "web" } }) },
])("after $lost fails, its retry is followed by $sweeps sweeps", async ({ send, sweeps }) => {
  const sent = [];
  const sink = async ({ type }) => {
    if (sent.push(type) === 2) throw new Error("socket hang up");
    const data = { function: "reconcile-a", scan: { id: "sweep" } };
    return type === "dev.lull.sweep" ? { type: "dev.lull.requeue", data } : undefined;
  };
  const channel = new Channel("reconcile-a", sink, { env: {}, log: pino({ level: "silent" }), metrics: new Metrics() });
  channel.sweep("start");
  await vi.advanceTimersByTimeAsync(10);
  send(channel);
  await vi.advanceTimersByTimeAsync(600_000);
  expect(sent.slice(3)).toEqual(Array(sweeps).fill("dev.lull.sweep"));
  expect(sent[2]).toBe(sent[1]);
});
