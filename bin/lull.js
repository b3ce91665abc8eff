#!/usr/bin/env node
import { installDependencies, packageRoot } from "./install.js";

try {
  installDependencies();
  // Imported only now: it needs esbuild, which may just have been installed.
  const { loadCli } = await import("./load-cli.js");
  await (await loadCli(packageRoot)).main();
} catch (error) {
  console.error(`lull: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
