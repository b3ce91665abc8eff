import { expect, onTestFinished, test, vi } from "vitest";
import { Lane } from "../../services/relay/lane.ts";

test("while every call is slow a lane stops batching, and it batches again once they end", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lane = new Lane({ window: 2, batch: 32, eventFor: (items) => items, putBack() {} });
  for (let index = 0; index < 5000; index++) lane.waiting.set(`${index}`, index);
  const calls = [];
  const sender = {
    deliver: (items) => new Promise((answer) => calls.push({ size: items.length, answer })),
    onRoom: () => lane.drain(sender, false),
  };
  sender.onRoom();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(calls.map(({ size }) => size)).toEqual([...Array(4).fill(32), ...Array(28).fill(1)]);

  for (const { answer } of calls.splice(0)) answer(true);
  await vi.advanceTimersByTimeAsync(0);
  for (const { answer } of calls.splice(0)) answer(true);
  await vi.advanceTimersByTimeAsync(0);
  expect(calls.map(({ size }) => size)).toEqual([32, 32]);
});
