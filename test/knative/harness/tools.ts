import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { cached } from "../../../cli/control-plane/cache.ts";

const MODULE_DIR = join(import.meta.dirname, "../tools");
const SOURCES = ["go.mod", "go.sum", "admit/main.go"];
const EVENTING_KINDS = "apiserversource broker eventpolicy eventtype pingsource sinkbindings subscription trigger";
const CRDS = {
  "knative.dev/eventing": [
    ...EVENTING_KINDS.split(" ").map((name) => `config/core/resources/${name}.yaml`),
    "config/channels/in-memory-channel/resources/in-memory-channel.yaml",
  ],
  "knative.dev/serving": ["config/core/300-resources/service.yaml"],
};

async function go(...args: string[]): Promise<string> {
  const env = { ...process.env, CGO_ENABLED: "0" };
  return (await promisify(execFile)("go", args, { cwd: MODULE_DIR, env })).stdout.trim();
}

/** A cached folder with the pinned Go tools, and in `crds.yaml` the CRDs of the same Knative release. */
export async function knativeTools(): Promise<string> {
  const digest = createHash("sha256").update(JSON.stringify(CRDS));
  for (const file of SOURCES) digest.update(await readFile(join(MODULE_DIR, file)));
  return cached(`knative-${digest.digest("hex").slice(0, 12)}`, { progress: console.error }, async (dir) => {
    console.error("Building Knative Eventing from source, once; this needs Go and takes a few minutes");
    await mkdir(dir, { recursive: true });
    await go("build", "-trimpath", "-ldflags=-s -w", "-o", `${dir}/`, "tool");
    const crds: string[] = [];
    for (const [module, files] of Object.entries(CRDS)) {
      const root = await go("list", "-m", "-f", "{{.Dir}}", module);
      for (const file of files) crds.push(await readFile(join(root, file), "utf8"));
    }
    await writeFile(join(dir, "crds.yaml"), crds.join("\n---\n"));
  });
}
