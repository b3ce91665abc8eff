import { type Command, InvalidArgumentError, Option } from "commander";
import { isDnsLabel } from "../shared/schema/names.ts";

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withExamples(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n  ${lines.join("\n  ")}`);
}

/** For the commands that run the functions. */
export function withHostOptions(command: Command): Command {
  const port = new Option("--port <n>", "the loopback port for events, health and metrics; 0 picks one")
    .default(8080)
    .argParser((text) => {
      if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Use a number up to 65535.");
      return Number(text);
    });
  return command
    .addOption(port)
    .option("--system <name>", "run only this system; repeat for several", repeated)
    .option("--no-watch", "turn off watches and sweeps, so that only posted events act");
}

export function withClusterOptions(command: Command): Command {
  return command
    .option("--kubeconfig <file>", "default: KUBECONFIG, then ~/.kube/config")
    .option("--context <name>", "the kubeconfig context to use");
}

/** For the commands that name objects. */
export function withObjectOptions(command: Command): Command {
  return withClusterOptions(command).option("-n, --namespace <name>", "default: the context's", (text) => {
    if (!isDnsLabel(text)) throw new InvalidArgumentError("Use up to 63 lower-case letters, digits and hyphens.");
    return text;
  });
}

export function allNamespacesOption(): Option {
  return new Option("-A, --all-namespaces", "look in every namespace");
}

export function outputOption(): Option {
  return new Option("-o, --output <format>", "print data instead of text").choices(["json", "yaml"]);
}

export function urlOption(what: string): Option {
  return new Option("--url <url>", `${what}; default: the lull dev or lull run that serves this cluster`)
    .env("LULL_URL")
    .argParser((text) => {
      if (!/^https?:/.test(text) || !URL.canParse(text)) throw new InvalidArgumentError("Use an http or https URL.");
      return text;
    });
}
