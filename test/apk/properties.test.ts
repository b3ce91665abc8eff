import fc from "fast-check";
import { expect, test } from "vitest";
import { anyObject, entitlements, granted } from "./edits.ts";
import { subscription } from "./objects.ts";
import { Simulation } from "./simulation.ts";

const RUNS = { seed: 5, numRuns: 1500 };
const step = (name, weight, ...args) => ({ weight, arbitrary: fc.tuple(fc.constant(name), ...args) });
const histories = fc.array(
  fc.oneof(
    step("put", 5, anyObject),
    step("delete", 2, anyObject),
    step("reconcile", 4, anyObject),
    step("sweep", 3),
    step("watch", 3, fc.nat(8)),
    step("expireWatch", 1),
    step("restartBridge", 1),
    step("disconnect", 2),
    step("connect", 2),
    step("deliver", 4, fc.nat(8), fc.nat(4), fc.boolean()),
  ),
  { maxLength: 60, size: "max" },
);

function after(history, world = new Simulation()) {
  for (const object of granted) world.put(object);
  world.sweep();
  world.drain();
  for (const [name, ...args] of history) world[name](...args);
  return world;
}

function convergence(createWorld) {
  return fc.property(histories, (history) => {
    const world = after(history, createWorld());
    world.drain();
    expect(world.enforcer.rows).toEqual(world.freshRows());
    world.sweep();
    world.drain();
    expect(world.enforcer.rows).toEqual(entitlements([...world.objects.values()]));
  });
}

test("after any edits, delays, disconnects and restarts, an enforcer holds exactly the view", () => {
  fc.assert(
    convergence(() => new Simulation()),
    RUNS,
  );
});

test("that property fails if the ledger keeps no tombstones", () => {
  class Forgetful extends Simulation {
    reconcile(key) {
      super.reconcile(key);
      for (const record of this.ledger.values()) record.gone = [];
    }
  }
  const { failed, errorInstance } = fc.check(
    convergence(() => new Forgetful()),
    { ...RUNS, endOnFailure: true },
  );
  expect([failed, errorInstance?.name]).toEqual([true, "AssertionError"]);
});

test("whatever came before, the Subscription's reconcile alone revokes it and its mappings", () => {
  const blocked = subscription("s", { subscriptionStatus: "BLOCKED" });
  const revocation = fc.property(histories, fc.constantFrom("put", "delete"), (history, revoke) => {
    const world = after([...history, [revoke, blocked], ["reconcile", blocked]]);
    world.drain();
    const held = [...world.enforcer.rows.values()];
    expect(held.filter(({ uuid, subscriptionRef }) => uuid === "s" || subscriptionRef === "s")).toEqual([]);
  });
  fc.assert(revocation, RUNS);
});

test("a row that came and went during an expired watch is deleted, though another replica listed it", () => {
  const [blocked, active] = [subscription("s", { subscriptionStatus: "BLOCKED" }), subscription("s")];
  const world = after([
    ...[["put", blocked], ["sweep"], ["restartBridge"], ["connect"]],
    ...[["put", active], ["sweep"], ["deliver", 1, 4, true], ["deliver"]],
    ...[["put", blocked], ["sweep"], ["expireWatch"], ["deliver"]],
  ]);
  expect(world.enforcer.names("subscriptions")).toEqual([]);
});
