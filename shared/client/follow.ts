import { setTimeout as sleep } from "node:timers/promises";
import { backoffMs } from "../requeue/backoff.ts";
import type { Kind } from "../schema/kind.ts";
import type { KubeObject, Stored } from "../schema/object.ts";
import { acceptMetadata, Client, type ListOptions, type Page } from "./client.ts";
import { ApiError, hasCode } from "./errors.ts";
import { collectionPath } from "./paths.ts";
import { selectorQuery } from "./selectors.ts";
import type { ApiRequest, Connection } from "./transport.ts";

export type Change = "add" | "update" | "delete";

export interface FollowOptions<T extends KubeObject> extends Omit<ListOptions, "continue"> {
  kind: Kind<T>;
  signal: AbortSignal;
  metadataOnly?: boolean;
  /** Deliver changes while the later pages are still being listed. They are then newer than those pages. */
  watchWhileListing?: boolean;
  /** The later pages wait for this, so that a more urgent list goes first. */
  listAfter?: Promise<unknown>;
  /** A watch that has not ended by itself after this long is taken for dead. */
  deadlineMs?: number;
}

export interface Follower<T extends KubeObject> {
  /** A page of a fresh list. A `first` page means that changes may have been missed. */
  listed(items: Stored<T>[], page: { first: boolean; last: boolean }): void;
  changed(change: Change, object: Stored<T>): void;
  /** The list or watch broke, and will be tried again. */
  interrupted?(error: unknown): void;
}

export const DEFAULT_WATCH_DEADLINE_MS = 60_000;
const RETRY = { baseMs: 100, capMs: 5000 };
const CHANGES: Record<string, Change> = { ADDED: "add", MODIFIED: "update", DELETED: "delete" };

/** Lists, then watches, until `signal` aborts. It resumes a cut or silent watch and relists after an expired one. */
export async function follow<T extends KubeObject>(
  connection: Connection,
  options: FollowOptions<T>,
  follower: Follower<T>,
): Promise<void> {
  for (let failures = 1; !options.signal.aborted; failures++) {
    const round = new AbortController();
    const stop = (): void => round.abort();
    options.signal.addEventListener("abort", stop);
    try {
      await listAndWatch(connection, { ...options, signal: round.signal }, follower, () => {
        failures = 1;
      });
    } catch (error) {
      stop();
      await pauseAfter(error, failures, options.signal, follower);
    } finally {
      options.signal.removeEventListener("abort", stop);
    }
  }
}

async function pauseAfter(
  error: unknown,
  failures: number,
  signal: AbortSignal,
  follower: Follower<never>,
): Promise<void> {
  if (signal.aborted) return;
  follower.interrupted?.(error);
  await sleep(backoffMs(failures, RETRY), undefined, { signal }).catch(() => {});
}

async function listAndWatch<T extends KubeObject>(
  connection: Connection,
  options: FollowOptions<T>,
  follower: Follower<T>,
  onListed: () => void,
): Promise<void> {
  const { kind, signal, metadataOnly } = options;
  const client = new Client({ send: (request) => connection.send({ ...request, signal }) });
  const accept = metadataOnly ? acceptMetadata("PartialObjectMetadataList") : undefined;

  async function listPage(token?: string): Promise<Omit<Page<T>, "items">> {
    const { items, ...page } = await client.page(kind, { ...options, continue: token }, accept);
    signal.throwIfAborted();
    follower.listed(items, { first: !token, last: !page.continue });
    return page;
  }

  async function listRest(token?: string): Promise<void> {
    if (token) await options.listAfter;
    for (let next = token; next; ) next = (await listPage(next)).continue;
    onListed();
  }

  const first = await listPage();
  const listing = listRest(first.continue);
  if (!options.watchWhileListing) await listing;
  await Promise.all([listing, watchFrom(first.resourceVersion, connection, options, follower)]);
}

/** Returns only on abort; throws when the position is lost. */
async function watchFrom<T extends KubeObject>(
  start: string,
  connection: Connection,
  options: FollowOptions<T>,
  follower: Follower<T>,
): Promise<void> {
  const { kind, namespace, signal, metadataOnly, deadlineMs = DEFAULT_WATCH_DEADLINE_MS } = options;
  // The server ends a healthy watch well before the deadline, so silence cannot be mistaken for calm.
  const timeoutSeconds = Math.max(1, Math.floor((deadlineMs * 0.75) / 1000));
  let resourceVersion = start;
  let failures = 0;
  while (!signal.aborted) {
    const began = Date.now();
    const request: ApiRequest = {
      method: "GET",
      path: collectionPath(kind, namespace),
      query: { ...selectorQuery(options), watch: true, allowWatchBookmarks: true, resourceVersion, timeoutSeconds },
      accept: metadataOnly ? acceptMetadata("PartialObjectMetadata") : undefined,
      signal,
    };
    try {
      for await (const lines of linesOf(await connection.open(request, deadlineMs))) {
        for (const line of lines) {
          const { type, object } = parseWatchEvent(line);
          if (type === "ERROR") throw new ApiError(request, object.code ?? 500, object);
          const change = CHANGES[type];
          if (change) follower.changed(change, object as Stored<T>);
          resourceVersion = object.metadata.resourceVersion;
          failures = 0;
        }
      }
      if (Date.now() - began < timeoutSeconds * 500) throw new Error("the server ended the watch early");
      failures = 0;
    } catch (error) {
      // 504 here is "too large resource version": the cluster was restored from a backup.
      if (hasCode(error, 410) || hasCode(error, 404) || hasCode(error, 504)) throw error;
      await pauseAfter(error, ++failures, signal, follower);
    }
  }
}

function parseWatchEvent(line: string): { type: string; object: Stored & { code?: number } } {
  try {
    return JSON.parse(line);
  } catch {
    // The parser's own message quotes the line, which may hold a Secret's annotations.
    throw new Error("a watch event is not whole JSON");
  }
}

/** Unlike readline, this drops a last line that was cut short, and reports the cut. */
async function* linesOf(response: NodeJS.ReadableStream): AsyncIterable<string[]> {
  let unfinished = "";
  for await (const chunk of response.setEncoding("utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines;
  }
}
