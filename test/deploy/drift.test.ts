import { expect, test } from "vitest";
import { manifestFiles } from "../../cli/manifests/files.ts";
import { outdatedPaths } from "../../cli/manifests/folder.ts";
import { loadProject } from "../../cli/project.ts";
import { lullSource } from "../support/project.ts";

test("the committed manifests are what the declarations generate", async () => {
  const files = manifestFiles(await loadProject(lullSource));
  expect(outdatedPaths(`${lullSource.root}/deploy`, files)).toEqual([]);
});
