import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { installDependencies, packageRoot } from "./install.js";

// npm runs this before it packs the package, and when it installs it from a git URL.
// It also does for `npx lull` in a checkout, which needs none of it.
if (process.env.npm_command === "exec") process.exit();
if (process.env.npm_command === "pack" || process.env.npm_command === "publish") installDependencies();
rmSync(join(packageRoot, "lib"), { recursive: true, force: true });
await (await import("./build-library.js")).buildLibrary(packageRoot);
const tsc = join(packageRoot, "node_modules", ".bin", "tsc");
if (existsSync(tsc)) execFileSync(tsc, ["-p", "tsconfig.lib.json"], { cwd: packageRoot, stdio: ["ignore", 2, 2] });
