/** Settings by section. An `undefined` value is left out. */
export type Settings = Record<string, string | number | boolean | undefined>;

const MAX_VALUE_LENGTH = 4096;
const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;

/** Text that oslo.config reads back as it is, within one line. Errors name `what`, and never quote the value. */
export function literal(what: string, value: string): string {
  if (value.length > MAX_VALUE_LENGTH) throw new Error(`${what} is longer than ${MAX_VALUE_LENGTH} characters`);
  if (LINE_BREAK.test(value)) throw new Error(`${what} holds a line break`);
  if (value.includes("\\$")) throw new Error(`${what} holds \\$, which a config file cannot express`);
  return value.split("$").join("$$");
}

/** oslo.config strips a value of what Python calls white space, and then of one pair of quotes. */
function quoted(value: string): string {
  return /^[\s\p{Cc}"']|[\s\p{Cc}]$/u.test(value) ? `"${value}"` : value;
}

export function toIni(sections: Record<string, Settings>, equals = " = "): string {
  const blocks = Object.entries(sections).map(([section, settings]) => {
    const lines = Object.entries(settings)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key}${equals}${quoted(literal(`The value for [${section}] ${key}`, String(value)))}\n`);
    return `[${section}]\n${lines.join("")}`;
  });
  return blocks.join("\n");
}
