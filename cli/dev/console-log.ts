import { join } from "node:path";
import { destination, type Logger, multistream, pino } from "pino";

const WARN = 40;

/** One short line for each warning, and each reconcile that wrote. */
function summarize(line: string): void {
  if (line.includes('"writes":0,') && line.startsWith('{"level":30')) return;
  const {
    level,
    msg,
    function: source,
    kind,
    namespace,
    name,
    outcome,
    reason,
    detail,
    error,
    writes,
    cause,
    ms,
  } = JSON.parse(line);
  if (level < WARN && !writes) return;
  const subject = [source ?? kind, [namespace, name].filter(Boolean).join("/")].filter(Boolean).join(" ");
  const what = outcome
    ? `${reason}, ${writes} write${writes === 1 ? "" : "s"} in ${Math.round(ms)} ms (${cause})`
    : msg;
  console.log([subject, what, detail ?? error].filter(Boolean).join(": "));
}

/** Everything goes to `DIR/logs/lull.log` as JSON, and what matters to the terminal. */
export function consoleLog(dir: string, append: boolean): Logger {
  const level = process.env.LOG_LEVEL || "info";
  const file = destination({ dest: join(dir, "logs", "lull.log"), mkdir: true, sync: true, append });
  return pino(
    { base: undefined, level },
    multistream([
      { level, stream: file },
      { level, stream: { write: summarize } },
    ]),
  );
}
