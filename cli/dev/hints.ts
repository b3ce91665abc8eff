import { existsSync } from "node:fs";
import { join } from "node:path";
import type { System } from "../../shared/system/system.ts";
import { fromHere, shellQuote } from "../shell.ts";

export interface HintOptions {
  dir: string;
  root: string;
  url: string;
  watch: boolean;
  systems: System[];
  extra: string[];
}

export function whatToTryNext({ dir, root, url, watch, systems, extra }: HintOptions): string {
  const stories = systems.map(({ name }) => join(root, "examples", name, "story.yaml")).filter(existsSync);
  const sweep = [
    watch ? "# Reconcile everything again" : "# Watches are off, so nothing happens until you post an event",
    `curl -i -X POST ${url}/ -H 'ce-specversion: 1.0' -H 'ce-id: 1' -H 'ce-source: curl' -H 'ce-type: dev.lull.sweep'`,
  ];
  const groups = [
    [`export KUBECONFIG=${shellQuote(join(dir, "kubeconfig"))} PATH=${shellQuote(join(dir, "bin"))}:"$PATH"`],
    [
      stories.length > 1 ? "# Apply any example, and see what it makes" : "# See what your objects make",
      ...stories.map((story) => `kubectl apply -f ${fromHere(story)}`),
      "npx lull status -A",
    ],
    sweep,
    extra,
  ];
  const commands = groups.filter((lines) => lines.length > 0).map((lines) => `  ${lines.join("\n  ")}`);
  return [
    `\nLull is ready on ${url}. In another terminal, try:`,
    ...commands,
    `Logs are in ${fromHere(join(dir, "logs"))}. Ctrl-C stops everything and keeps the data.\n`,
  ].join("\n\n");
}
