import { Command, InvalidArgumentError, Option } from "commander";
import type { ProjectSource } from "./project.ts";

function portOption(): Option {
  return new Option("--port <n>", "the loopback port for events, health and metrics")
    .default(8080)
    .argParser((text) => {
      if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Use a number up to 65535.");
      return Number(text);
    });
}

function systemOption(): Option {
  return new Option("--system <name>", "run only this system; repeat for several").argParser(
    (name: string, earlier: string[] = []) => [...earlier, name],
  );
}

const NO_WATCH = "turn off watches and sweeps, so that only posted events act";

/** Each command is imported when it runs, so that none pays for another's dependencies. */
export async function runCli(source: ProjectSource): Promise<void> {
  const lull = new Command("lull").description("Kubernetes operators as stateless functions").showHelpAfterError();

  lull
    .command("dev")
    .description("start a local cluster with the functions running against it")
    .option("--dir <dir>", "where the cluster keeps its data", ".lull")
    .addOption(portOption())
    .addOption(systemOption())
    .option("--no-watch", NO_WATCH)
    .option("--no-stand-ins", "leave every workload's and other operator's status to you")
    .action(async (options) => (await import("./commands/dev.ts")).dev(source, options));

  lull
    .command("run")
    .description("run the functions against an existing cluster")
    .option("--kubeconfig <file>", "default: KUBECONFIG, then ~/.kube/config")
    .option("--context <name>", "the kubeconfig context to use")
    .addOption(portOption())
    .addOption(systemOption())
    .option("--no-watch", NO_WATCH)
    .action(async (options) => (await import("./commands/run.ts")).run(source, options));

  lull
    .command("build")
    .description("bundle each function, relay and service into one file")
    .option("--out <dir>", "default: the project's dist")
    .action(async (options) => (await import("./commands/build.ts")).build(source, options));

  lull
    .command("manifests")
    .description("write the CRDs and the other Kubernetes manifests")
    .option("--out <dir>", "default: the project's deploy")
    .option("--check", "write nothing, and fail if a file is out of date")
    .action(async (options) => (await import("./commands/manifests.ts")).manifests(source, options));

  await lull.parseAsync();
  // Pooled connections would keep the process alive. Output is flushed first.
  process.stdout.write("", () => process.exit());
}
