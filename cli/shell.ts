import { relative } from "node:path";

export function shellQuote(text: string): string {
  return /^[\w./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A path as the user would type it where they ran the command. */
export function fromHere(path: string): string {
  const near = relative(process.env.INIT_CWD ?? process.cwd(), path) || ".";
  return shellQuote(near.startsWith("..") ? path : near);
}
