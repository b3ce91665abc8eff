import fc from "fast-check";
import { test } from "vitest";
import { describeFaults, expectEndsLikeFresh, isExhaustive, seed } from "../../testing/faults/index.ts";
import { anyObject, granted } from "../apk/edits.ts";
import { application } from "../apk/objects.ts";
import story from "./stories/apk.ts";

const cluster = describeFaults(story);

// Who holds a key that is claimed twice depends on age, and so on history.
const withOwnKeys = (object) =>
  JSON.parse(JSON.stringify(object, (field, value) => (field === "appId" ? object.metadata.name + value : value)));
const good = fc.uniqueArray(anyObject.map(withOwnKeys), { minLength: 4, selector: ({ metadata }) => metadata.name });
const broken = granted.map((object) =>
  object.kind === "Application" ? application("a", [], { organization: "" }) : object,
);
const runs = { seed, numRuns: isExhaustive ? 10 : 2, endOnFailure: true };
const { ignore, observe } = story;

test.each([
  ["A then B ends like a fresh B", (a, b) => [a, b]],
  ["good, bad, good recovers", (a) => [granted, a, broken, granted]],
])("%s", { timeout: 600_000 }, (_claim, historyOf) =>
  fc.assert(
    fc.asyncProperty(good, good, (a, b) => expectEndsLikeFresh(cluster, historyOf(a, b), { ignore, observe })),
    runs,
  ),
);
