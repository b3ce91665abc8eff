import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Outbox } from "../../services/relay/outbox.ts";
import { BadEvent } from "../../shared/events/cloudevent.ts";

let calls;
let outbox;

beforeEach(() => {
  vi.useFakeTimers();
  calls = [];
  outbox = new Outbox({
    functionName: "reconcile-a",
    capacity: 1000,
    maxBackoffMs: 5000,
    send: (event) => new Promise((resolve, reject) => calls.push({ event, resolve, reject })),
    onError: () => {},
    onOverflow: () => {},
    onLostScan: () => {},
  });
});
afterEach(() => vi.useRealTimers());

const turn = (ms = 1) => vi.advanceTimersByTimeAsync(ms);
const change = (name) => outbox.addChange({ entry: { name }, event: () => ({ type: "change", name }) });
const page = (token) => ({ id: "scan", cursor: { stage: 0, token } });

test("a lone change travels as its own event, and a backlog as batches of keys", async () => {
  change("first");
  await turn();
  for (let index = 0; index < 40; index++) change(`key-${index % 36}`);
  await turn();
  calls[0].resolve();
  await turn();
  expect(calls.map(({ event }) => event.name ?? event.data.keys.length)).toEqual(["first", 32, 4]);
});

test("calls that hang do not hold up later changes", async () => {
  for (const name of ["a", "b", "c"]) {
    change(name);
    await turn();
  }
  await turn(600);
  expect(calls.map(({ event }) => event.name)).toEqual(["a", "b", "c"]);
});

test("a failed call is sent again, and one that is refused as bad is not", async () => {
  change("a");
  await turn();
  calls[0].reject(new Error("503"));
  await turn(200);
  calls[1].reject(new BadEvent("400"));
  await turn(10_000);
  expect([calls.length, outbox.isIdle]).toEqual([2, true]);
});

test("a new cause waits for the page in flight, and then starts the scan again", async () => {
  outbox.addScan(page("2"));
  await turn();
  outbox.addEvent("scan", { type: "cause" });
  await turn();
  expect(calls).toHaveLength(1);
  outbox.addScan(page("3"));
  calls[0].resolve();
  await turn();
  calls[1].resolve();
  await turn();
  expect(calls.map(({ event }) => event.type)).toEqual(["dev.lull.wake", "cause"]);
});

test("a scan starts from the top after a lost call, and when two of its positions meet", async () => {
  outbox.addScan(page("2"));
  await turn();
  calls[0].reject(new Error("cut"));
  await turn(200);
  outbox.addScan(page("5"));
  outbox.addScan(page("2"));
  calls[1].resolve();
  await turn();
  expect(calls.map(({ event }) => event.data.scan.cursor?.token)).toEqual(["2", undefined, undefined]);
});
