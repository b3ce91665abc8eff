#!/usr/bin/env node
import { buildMissingLibrary, installDependencies, packageRoot } from "./install.js";
import { runLull } from "./load-cli.js";

// A closed pipe, as in `lull status | head`, is no error.
process.stdout.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
});

try {
  installDependencies();
  await buildMissingLibrary();
  await runLull(packageRoot);
} catch (error) {
  console.error(`lull: ${error instanceof Error ? error.message : error}`);
  process.exit(process.exitCode || 1);
}
