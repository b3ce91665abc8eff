import { messageOf } from "../../shared/client/errors.ts";
import type { Change } from "../../shared/client/follow.ts";
import { loadKubeConfig } from "../../shared/client/kubeconfig.ts";
import { type CloudEvent, EventType, encodeEvent, newEvent } from "../../shared/events/cloudevent.ts";
import { postTo } from "../../shared/http/post.ts";
import { isKind, type Kind } from "../../shared/schema/kind.ts";
import { type Key, keyText } from "../../shared/schema/object.ts";
import { nextTraceparent, traceIdOf } from "../../shared/telemetry/trace.ts";
import { announcedHosts } from "../host/announcement.ts";
import { findObjects, type Inspected, type ObjectOptions, withCluster } from "../inspect/cluster.ts";
import { kindsOf, parseNames } from "../inspect/names.ts";
import { loadProject, type ProjectSource } from "../project.ts";
import { shellQuote } from "../shell.ts";

export interface EmitOptions extends ObjectOptions {
  type: Change;
  curl?: boolean;
  url?: string;
}

const DEFAULT_URL = "http://127.0.0.1:8080/";

/** A reference, as an ApiServerSource sends. The function reads the object's labels and owners itself. */
function eventAbout({ apiVersion, kind }: Kind, key: Key, change: Change): CloudEvent {
  const type = `${EventType.objectPrefix}ref.${change}`;
  // A Trigger filters on attributes alone.
  return newEvent({
    type,
    source: "/lull/emit",
    time: undefined,
    apiversion: apiVersion,
    kind,
    ...key,
    data: { apiVersion, kind, ...key },
  });
}

function curlCommand(url: string, event: CloudEvent): string {
  const { headers, body } = encodeEvent(event);
  const headerLines = Object.entries(headers).map(([name, value]) => `-H ${shellQuote(`${name}: ${value}`)}`);
  return [`curl -i -X POST ${shellQuote(url)}`, ...headerLines, `-d ${shellQuote(body)}`].join(" \\\n  ");
}

function hasKubeconfig(options: ObjectOptions): boolean {
  try {
    return Boolean(loadKubeConfig(options));
  } catch (error) {
    if (options.kubeconfig || options.context || process.env.KUBECONFIG) throw error;
    return false;
  }
}

export async function emit(source: ProjectSource, words: string[], options: EmitOptions): Promise<void> {
  const { reconcilers } = await loadProject(source);
  const names = parseNames(words, kindsOf(reconcilers));

  async function emitAll(cluster?: Inspected): Promise<void> {
    for (const { kind, name } of names) {
      if (name === undefined) throw new Error(`Name one object, as in ${words[0]}/NAME`);
      const woken = reconcilers.filter(({ routes }) => routes.some((route) => isKind(route.kind, kind)));
      if (woken.length === 0) throw new Error(`No reconciler watches ${kind.plural}, so the event would do nothing`);
      const key = {
        namespace: kind.namespaced ? (cluster?.namespace ?? options.namespace ?? "default") : undefined,
        name,
      };
      const event = eventAbout(kind, key, options.type);
      const hosts = (cluster ? announcedHosts(cluster.server) : []).filter(({ systems }) =>
        woken.some(({ system }) => systems.includes(system.name)),
      );
      const url = options.url ?? hosts[0]?.url;
      if (options.curl) {
        console.log(curlCommand(url ?? DEFAULT_URL, event));
        continue;
      }
      // A function answers a misspelt name with silence.
      if (cluster && options.type !== "delete") await findObjects(cluster, [{ kind, name }]);
      if (!url)
        throw new Error("No lull dev or lull run on this machine serves this kind here: start one, or pass --url");
      const traceparent = nextTraceparent();
      const reply = await postTo(url)({ ...event, traceparent }, new AbortController().signal).catch((error) => {
        throw new Error(`Could not post to ${url}: ${messageOf(error)}`);
      });
      console.log(`Posted ${options.type} ${kind.kind} ${keyText(key)} to ${url}, as trace ${traceIdOf(traceparent)}`);
      if (reply) console.log(`The reply is ${reply.type}: ${JSON.stringify(reply.data)}`);
    }
  }

  // With a URL to post to, or only a command to print, no cluster is needed.
  await ((options.url || options.curl) && !hasKubeconfig(options) ? emitAll() : withCluster(options, emitAll));
}
