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
  hints: Record<string, string[] | undefined>;
}

export function whatToTryNext({ dir, root, url, watch, systems, hints }: HintOptions): string {
  const stories = systems.map(({ name }) => {
    const story = join(root, "examples", name, "story.yaml");
    return [...(existsSync(story) ? [`kubectl apply -f ${fromHere(story)}`] : []), ...(hints[name] ?? [])];
  });
  const sweep = [
    watch ? "# Reconcile everything again" : "# Watches are off, so nothing happens until you post an event",
    `curl -i -X POST ${url}/ -H 'ce-specversion: 1.0' -H 'ce-id: 1' -H 'ce-source: curl' -H 'ce-type: dev.lull.sweep'`,
  ];
  const groups = [
    [`export KUBECONFIG=${shellQuote(join(dir, "kubeconfig"))} PATH=${shellQuote(join(dir, "bin"))}:"$PATH"`],
    // Examples that take one line come first, and stand together.
    stories.filter((lines) => lines.length === 1).flat(),
    ...stories.filter((lines) => lines.length > 1),
    ["# What the objects made, and what blocks them", "npx lull status -A"],
    sweep,
  ];
  const commands = groups.filter((lines) => lines.length > 0).map((lines) => `  ${lines.join("\n  ")}`);
  return [
    `\nLull is ready on ${url}. In another terminal, try:`,
    ...commands,
    `Logs are in ${fromHere(join(dir, "logs"))}. Ctrl-C stops everything and keeps the data.\n`,
  ].join("\n\n");
}
