import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { SecurityIntentBinding } from "../shared/systems/nimbus/kinds.ts";
import { type Bench, type Stand, secondsFor, source, withStand } from "./harness/index.ts";
import { bindings, reconcilers } from "./nimbus/subjects.ts";
import { Workloads } from "./nimbus/workloads.ts";

/** `lull plan` exits with this when it has something to show. */
const HAS_CHANGES = 1;

function timeCommand(args: string[], { cluster }: Stand): Promise<number> {
  const options = {
    cwd: source.root,
    env: { ...process.env, KUBECONFIG: cluster.plane.kubeconfig },
    maxBuffer: 2 ** 28,
  };
  return secondsFor(() =>
    promisify(execFile)(process.execPath, [join(source.root, "bin/lull.js"), ...args], options).catch((error) => {
      if (args[0] !== "plan" || error.code !== HAS_CHANGES) throw error;
    }),
  );
}

/** Each command, start to exit, on a cluster of 100 bindings and of 1,000. */
export default async function cli({ report, runs, sized }: Bench): Promise<void> {
  for (const count of [sized(100), sized(1000)]) {
    await withStand({ reconcilers }, async (stand) => {
      const { client, dir } = stand.cluster;
      const lull = await stand.deploy();
      await (await new Workloads(stand).prepare()).burst(count);
      const file = join(dir, "more.yaml");
      const copies = (await client.list(SecurityIntentBinding)).map(({ apiVersion, kind, metadata, spec }) =>
        JSON.stringify({ apiVersion, kind, metadata: { name: `new-${metadata.name}` }, spec }),
      );
      writeFileSync(file, copies.join("\n---\n"));

      const one = "sib/binding-0";
      const commands: Record<string, string[]> = {
        "status -A": ["status", "-A"],
        "status of one": ["status", one],
        "plan of one": ["plan", one],
        "plan of all": ["plan", "sib"],
        "plan -f of as many more": ["plan", "-f", file],
        pause: ["pause", one],
        resume: ["resume", one],
        emit: ["emit", one, "--url", lull.functions.get(bindings.name)?.url ?? ""],
      };
      await timeCommand(["--help"], stand);
      for (let run = 0; run < runs; run++) {
        for (const [name, args] of Object.entries(commands))
          report.record(`${name}, ${count} bindings`, await timeCommand(args, stand), "s");
      }
      if (count !== sized(100)) return;
      report.record("--help", await timeCommand(["--help"], stand), "s");
      report.record("new", await timeCommand(["new", join(dir, "website")], stand), "s");
      for (const name of ["manifests", "diagrams", "build"]) {
        report.record(`${name}, all systems`, await timeCommand([name, "--out", join(dir, name)], stand), "s");
      }
    });
  }
}
