import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import type { Suite } from "./index.ts";
import { Report } from "./report.ts";

const DEFAULT_SUITES = ["nimbus", "nimbus-large"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" }, scale: { type: "string", default: "1" } },
});
const [runs, scale] = [Number(values.runs), Number(values.scale)];
const files = readdirSync(new URL("..", import.meta.url)).filter((file) => file.endsWith(".ts"));
const known = files.map((file) => file.replace(/\.ts$/, ""));
const chosen = positionals.includes("all") ? known : positionals.length > 0 ? positionals : DEFAULT_SUITES;
if (!(runs >= 1 && scale > 0) || chosen.some((name) => !known.includes(name))) {
  console.error(`Usage: npm run bench -- [all | ${known.join(" | ")}]... [--runs N] [--scale FACTOR]`);
  process.exit(2);
}

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}`);
for (const name of chosen) {
  console.error(name);
  const report = new Report();
  const suite: Suite = (await import(`../${name}.ts`)).default;
  await suite({ report, runs, sized: (count) => Math.max(1, Math.round(count * scale)) });
  console.log(`\n## ${name}\n\n${report.toMarkdown()}`);
}
process.stdout.write("", () => process.exit());
