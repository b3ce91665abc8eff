import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import {
  allNamespacesOption,
  outputOption,
  repeated,
  urlOption,
  withClusterOptions,
  withExamples,
  withHostOptions,
  withObjectOptions,
} from "./options.ts";
import type { ProjectSource } from "./project.ts";

/** A project whose files may change while the command runs. */
export interface LiveSource extends ProjectSource {
  isStale(): boolean;
  /** Builds for the next process. Returns what is wrong, if the project does not compile. */
  rebuild(): Promise<string | undefined>;
}

/** As with `kubectl diff`, where 1 means a difference. */
const PLAN_FAILED = 2;

function addRunning(lull: Command, source: LiveSource): void {
  lull.commandsGroup("Write and run:");
  withExamples(lull.command("new"), "lull new website", "lull new redis-cache --group acme.io --lull ./lull.tgz")
    .description("start an operator project of your own")
    .argument("<name>", "the folder to create, which also names the operator")
    .option("--kind <Kind>", "default: the name in CamelCase")
    .option("--group <domain>", "the kind's API group", "example.com")
    .option("--lull <spec>", "where npm finds lull-operators: a version, tarball, folder or git URL")
    .action(async (name, options) => (await import("./commands/new.ts")).newProject(source, name, options));

  withExamples(withHostOptions(lull.command("dev")), "lull dev", "lull dev --system nimbus --port 9000 --no-watch")
    .description("start a local cluster with the functions, and reload them on save")
    .option("--dir <dir>", "where the cluster keeps its data", ".lull")
    .option("--no-stand-ins", "leave every workload's and other operator's status to you")
    .option("--no-reload", "keep running the code as it was at the start")
    .action(async (options) => (await import("./commands/dev.ts")).dev(source, options));

  lull
    .command("dev-functions [systems...]", { hidden: true })
    .action(async (systems) => (await import("./dev/session.ts")).runSession(source, systems));

  const run = withHostOptions(withClusterOptions(lull.command("run")));
  withExamples(run, "kubectl apply -k deploy/crds/nimbus", "lull run --context staging --system nimbus")
    .description("run the functions against an existing cluster")
    .action(async (options) => (await import("./commands/run.ts")).run(source, options));
}

function addInspecting(lull: Command, source: LiveSource): void {
  lull.commandsGroup("Inspect:");
  const command = (name: string, ...examples: string[]): Command =>
    withExamples(withObjectOptions(lull.command(name)), ...examples);

  command("status", "lull status -A", "lull status sib/web -n shop", "lull status sib -o json")
    .description("show objects and their children, what blocks them, and when they run next")
    .argument("[KIND[/NAME]...]", "default: every reconciled kind")
    .addOption(allNamespacesOption())
    .addOption(outputOption())
    .addOption(urlOption("the relay to ask for wake-ups"))
    .action(async (names, options) => (await import("./commands/status.ts")).status(source, names, options));

  command("plan", "lull plan sib/web", "lull plan -f story.yaml", "kustomize build . | lull plan -f -")
    .description("show what a reconcile would create, change or delete, and write nothing")
    .addHelpText("after", "\nThe exit code is 0 for no change, 1 for changes, and 2 for an error.")
    .argument("[KIND[/NAME]...]")
    .option("-f, --filename <path>", "plan as if this file or folder were applied; - is standard input", repeated)
    .addOption(allNamespacesOption())
    .addOption(outputOption())
    .exitOverride(({ exitCode }) => process.exit(exitCode && PLAN_FAILED))
    .action(async (names, options) => {
      process.exitCode = PLAN_FAILED;
      process.exitCode = await (await import("./commands/plan.ts")).plan(source, names, options);
    });

  const switches = { pause: "stop all writes for objects", resume: "let paused objects be reconciled again" };
  for (const [name, description] of Object.entries(switches)) {
    command(name, `lull ${name} sib/web -n shop`, `lull ${name} sib --all -A`)
      .description(description)
      .argument("<KIND/NAME...>")
      .option("--all", "every object of the kind")
      .addOption(allNamespacesOption())
      .addOption(outputOption())
      .action(async (names, options) =>
        (await import("./commands/pause.ts")).setPaused(source, name === "pause", names, options),
      );
  }

  command("emit", "lull emit sib/web", "lull emit secret/db -n shop --curl")
    .description("post a test event that says an object has changed")
    .argument("<KIND/NAME...>")
    .addOption(new Option("--type <type>", "the change").choices(["add", "update", "delete"]).default("update"))
    .option("--curl", "print the command instead")
    .addOption(urlOption("the Broker or function to post to"))
    .action(async (names, options) => (await import("./commands/emit.ts")).emit(source, names, options));
}

function addShipping(lull: Command, source: LiveSource): void {
  lull.commandsGroup("Ship:");
  withExamples(lull.command("build"), "lull build", "PORT=8080 node dist/reconcile-security-intent.cjs")
    .description("bundle each function, relay and service into one file")
    .option("--out <dir>", "default: the project's dist")
    .option("--system <names...>", "build only these systems")
    .action(async (options) => (await import("./commands/build.ts")).build(source, options));

  const check = "write nothing, and fail if a file is out of date";
  withExamples(lull.command("manifests"), "lull manifests", "lull manifests --check")
    .description("write the CRDs, roles and Knative objects")
    .option("--out <dir>", "default: the project's deploy")
    .option("--check", check)
    .action(async (options) => (await import("./commands/manifests.ts")).manifests(source, options));

  withExamples(lull.command("diagrams"), "lull diagrams", "lull diagrams --check")
    .description("draw what wakes what, as a Markdown page for each system")
    .option("--out <dir>", "default: the project's docs/diagrams")
    .option("--check", check)
    .action(async (options) => (await import("./commands/diagrams.ts")).diagrams(source, options));
}

/** Each command is imported when it runs, so that none pays for another's dependencies. */
export async function runCli(source: LiveSource): Promise<void> {
  const { version } = JSON.parse(readFileSync(join(source.packageRoot, "package.json"), "utf8"));
  const lull = new Command("lull")
    .description("Kubernetes operators as stateless functions")
    .version(version)
    .showHelpAfterError("Add --help for the options and examples.");
  withExamples(lull, "lull new website", "lull dev", "lull status -A", "lull plan -f site.yaml");
  addRunning(lull, source);
  addInspecting(lull, source);
  addShipping(lull, source);
  await lull.commandsGroup("Help:").helpCommand(true).parseAsync();
  // Pooled connections would keep the process alive. Output is flushed first.
  process.stdout.write("", () => process.exit());
}
