import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { System } from "../../shared/system/system.ts";

export function shellQuote(text: string): string {
  return /^[\w./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function fromHere(path: string): string {
  const near = relative(process.env.INIT_CWD ?? process.cwd(), path);
  return shellQuote(near.startsWith("..") ? path : near);
}

export interface HintOptions {
  dir: string;
  root: string;
  url: string;
  watch: boolean;
  systems: System[];
  extra: string[];
}

export function whatToTryNext({ dir, root, url, watch, systems, extra }: HintOptions): string {
  const stories = systems.flatMap(({ name, kinds }) => {
    const story = join(root, "examples", name, "story.yaml");
    const plurals = kinds.slice(0, 4).map(({ plural }) => plural);
    return existsSync(story)
      ? ["", `# ${name}`, `kubectl apply -f ${fromHere(story)}`, `kubectl get -A ${plurals}`]
      : [];
  });
  const lines = [
    `export KUBECONFIG=${shellQuote(join(dir, "kubeconfig"))} PATH=${shellQuote(join(dir, "bin"))}:"$PATH"`,
    ...stories,
    ...(extra.length > 0 ? ["", ...extra] : []),
    "",
    watch ? "# Reconcile everything again" : "# Watches are off, so nothing happens until you post an event",
    `curl -i -X POST ${url}/ -H 'ce-specversion: 1.0' -H 'ce-id: 1' -H 'ce-source: curl' -H 'ce-type: dev.lull.sweep'`,
  ];
  const indented = lines.map((line) => line && `  ${line}`).join("\n");
  return `\nLull is ready on ${url}. In another terminal, try:\n\n${indented}\n\nLogs are in ${fromHere(join(dir, "logs"))}. Ctrl-C stops everything and keeps the data.\n`;
}
