const PARENT_POLL_MS = 500;
const firstParent = process.ppid;

/** Whether this command is all that an npm script or npx was asked to run. */
function isRunByNpm(): boolean {
  return /^(exec )?(node )?\S*\blull\b[^&;|]*$/.test(process.env.npm_lifecycle_script ?? "");
}

/** Aborts on Ctrl-C, SIGTERM or a closed terminal. A terminal sends Ctrl-C twice under npm, so repeats are ignored. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  // npm passes SIGTERM to the shell that it started, which dies without passing it on.
  if (isRunByNpm()) setInterval(() => process.ppid === firstParent || controller.abort(), PARENT_POLL_MS).unref();
  return controller.signal;
}

export function aborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener("abort", () => resolve(undefined));
  });
}
