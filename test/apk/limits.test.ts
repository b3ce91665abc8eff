import { Writable } from "node:stream";
import { expect, test } from "vitest";
import { MAX_UNSENT, Outflow } from "../../services/apk-bridge/outflow.ts";
import { revise } from "../../shared/systems/apk/revision.ts";
import { tombstoneTtlMs } from "../../shared/systems/apk/settings.ts";
import { judgeApplication, MAX_LIVE_BYTES } from "../../shared/systems/apk/verdict.ts";
import { application } from "./objects.ts";

test("a record fits in a ConfigMap however often its keys change, and the newest tombstones stay", () => {
  let revision = {};
  for (let round = 0; round < 6; round++) {
    const clientIds = Array.from({ length: 1450 }, (_, index) => `${round}-${index}`);
    const live = judgeApplication(application("shop", clientIds)).rows;
    expect(JSON.stringify(live).length).toBeGreaterThan(0.9 * MAX_LIVE_BYTES);
    revision = revise(revision.record, { kind: "Application", name: "shop", live }, 0, 1000);
    expect(Buffer.byteLength(JSON.stringify(revision.record))).toBeLessThan(1024 * 1024);
  }
  expect(revision.evicted).toBeGreaterThan(0);
  expect(revision.record.gone.filter(({ row }) => row.applicationIdentifier.startsWith("4-"))).toHaveLength(1450);
});

test("repeated and empty entries give one key each, with empty fields left out", () => {
  const { rows } = judgeApplication(application("shop", ["b", "", "a", "b"], { attributes: {} }));
  expect(JSON.parse(JSON.stringify(rows)).map(({ row }) => row.applicationIdentifier ?? Object.keys(row))).toEqual([
    ["uuid", "name", "owner", "organizationId", "timeStamp"],
    ["applicationUUID", "securityScheme", "keyType", "envID", "organizationId"],
    "a",
    "b",
  ]);
});

test("a long replay does not count against a slow reader, and unsent differences do", () => {
  const stalled = new Writable({ objectMode: true, write() {} });
  const outflow = new Outflow(stalled, Array(3 * MAX_UNSENT).fill("row"));
  expect(outflow.send(Array(MAX_UNSENT - 1).fill("change"))).toBe(true);
  expect(outflow.send(["change"])).toBe(true);
  expect(outflow.send(["change"])).toBe(false);
});

test("the tombstones' lifetime is a duration with a unit", () => {
  expect([{}, { APK_TOMBSTONE_TTL: "1.5h" }].map(tombstoneTtlMs)).toEqual([30 * 86_400_000, 5_400_000]);
  for (const APK_TOMBSTONE_TTL of ["30", "0d", "d", "500ms", "-1h"]) {
    expect(() => tombstoneTtlMs({ APK_TOMBSTONE_TTL })).toThrow("must be a duration");
  }
});
