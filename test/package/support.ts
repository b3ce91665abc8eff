import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../bin/install.js";
import { scratchDir } from "../cli/support.ts";

/** The registry is asked only for what npm has not cached. */
export const NPM_ENV = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_fund: "false" };

/** A git repository of the working tree, with no node_modules and nothing built. */
export function freshClone() {
  const clone = scratchDir();
  const listing = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: packageRoot,
    encoding: "utf8",
  });
  for (const path of listing.split("\0").filter((each) => each && existsSync(join(packageRoot, each)))) {
    cpSync(join(packageRoot, path), join(clone, path));
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    [...author, "commit", "-qm", "Snapshot"],
  ])
    execFileSync("git", args, { cwd: clone });
  return clone;
}
