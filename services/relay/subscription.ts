import { Client } from "../../shared/client/client.ts";
import { isKindMissing, messageOf } from "../../shared/client/errors.ts";
import type { Change } from "../../shared/client/follow.ts";
import { causeText, changeId, type EventMetadata, eventMetadata } from "../../shared/events/changed-object.ts";
import type { CloudEvent } from "../../shared/events/cloudevent.ts";
import { objectEvent } from "../../shared/events/object-event.ts";
import { accepts, namespaceAffected, namespaceOfRoute } from "../../shared/function/routes.ts";
import { type Reconciler, type Route, scopeOf } from "../../shared/reconcile/declaration.ts";
import { wasWrittenBy } from "../../shared/reconcile/ownership.ts";
import { fieldManagerOf } from "../../shared/reconcile/pass.ts";
import { hasLibraryStatus } from "../../shared/reconcile/status.ts";
import { sameJson } from "../../shared/schema/json.ts";
import type { Metadata, Stored } from "../../shared/schema/object.ts";
import { type Runtime, resolveSetting } from "../../shared/system/runtime.ts";
import { nextTraceparent } from "../../shared/telemetry/trace.ts";
import type { Channel, SweepReason } from "./channel.ts";
import { type Difference, isNewerThanItsStatus } from "./difference.ts";
import type { Feed, FeedSource } from "./feed.ts";

/** Decides, for one reconciler, which changes are worth an event and when a sweep is due. */
export class Subscription {
  readonly #reconciler: Reconciler;
  readonly #channel: Channel;
  readonly #runtime: Runtime;
  readonly #manager: string;
  readonly #feeds: Feed[];
  #hasStarted = false;
  #sweepDue: SweepReason | undefined;

  constructor(reconciler: Reconciler, channel: Channel, feedFor: (source: FeedSource) => Feed, runtime: Runtime) {
    this.#reconciler = reconciler;
    this.#channel = channel;
    this.#runtime = runtime;
    this.#manager = fieldManagerOf(reconciler);
    this.#feeds = reconciler.routes.map((route) => {
      const { kind, labels } = route;
      const feed = feedFor({ kind, labels, namespace: namespaceOfRoute(reconciler, route, runtime.env) });
      feed.subscribers.push({
        started: (isListed) => this.#started(isListed),
        listed: route.role === "primary" ? (items) => this.#listed(route, items) : undefined,
        changed: (difference, live) => this.#changed(route, difference, live),
      });
      return feed;
    });
  }

  get primaryFeed(): Feed {
    return this.#feeds[0] as Feed;
  }

  /** A primary's list finds the work that is waiting. A watched kind's gives the old labels that a change must map. */
  needsListSoon(feed: Feed): boolean {
    return this.#reconciler.routes.some(({ role }, index) => role !== "owned" && this.#feeds[index] === feed);
  }

  /** Idle is free: with no primary object and no leftover, the function is not woken. */
  async sweepIfNeeded(reason: SweepReason): Promise<void> {
    if (this.#mayHavePrimaries() || (await this.#mayHaveLeftovers())) this.#channel.sweep(reason);
  }

  #started(isListed: boolean): void {
    if (!this.#feeds.every((feed) => feed.hasStarted) || (this.#hasStarted && !isListed)) return;
    this.#sweepDue = this.#hasStarted ? "relist" : "start";
    this.#hasStarted = true;
    this.#sweepOnceListed();
  }

  /** What was made or edited while the relay was away goes ahead of the sweep, which would reach it only in its turn. */
  #listed(route: Route, primaries: Stored[]): void {
    if (hasLibraryStatus(route.kind)) {
      for (const { metadata } of primaries) {
        if (isNewerThanItsStatus(metadata)) this.#emit(route, "update", eventMetadata(metadata));
      }
    }
    this.#sweepOnceListed();
  }

  #sweepOnceListed(): void {
    if (!this.#sweepDue || this.primaryFeed.isListing) return;
    this.sweepIfNeeded(this.#sweepDue);
    this.#sweepDue = undefined;
  }

  #changed(route: Route, difference: Difference, live: Metadata): void {
    const { change, metadata, previous } = difference;
    if (!difference.concerns(route.on) || this.#isEcho(route, difference)) return;
    if (route.role === "primary") {
      if (change !== "delete" || this.#reconciler.outlivesPrimary) this.#emit(route, change, metadata);
      return;
    }
    if (!this.#mayHavePrimaries(namespaceAffected(this.#reconciler, route, metadata))) return;
    const accepted = [metadata, previous].filter((version) => version !== undefined && this.#accepts(route, version));
    for (const version of accepted) this.#emit(route, change, version as EventMetadata);
    // A child of ours has lost its owner reference, and the relay no longer knows whose it was.
    const isOrphan = route.role === "owned" && difference.isUnknown && accepted.length === 0;
    if (isOrphan && wasWrittenBy(live, this.#manager)) this.#channel.sweep("orphan");
  }

  /** The pass that made a write also confirms it, so it need not hear of it. */
  #isEcho({ role }: Route, { author, previous, metadata }: Difference): boolean {
    if (author?.manager !== this.#manager) return false;
    if (role === "primary") return author.subresource === "status";
    return role === "owned" && (!previous || sameJson(previous.ownerReferences, metadata.ownerReferences));
  }

  #accepts(route: Route, metadata: EventMetadata): boolean {
    try {
      return accepts(route, metadata, this.#runtime.env);
    } catch (error) {
      // Throwing here would stall the watch for every reconciler. The function fails on it alone.
      this.#runtime.log.warn({ function: this.#reconciler.name, error: messageOf(error) }, "A watch's `when` threw");
      return true;
    }
  }

  #emit({ kind, role }: Route, change: Change, metadata: EventMetadata): void {
    const { server } = this.#runtime.connection;
    const event = (): CloudEvent => objectEvent(kind, metadata, change, server, nextTraceparent());
    if (role === "primary") {
      const { namespace, name } = this.#reconciler.keyOf(metadata);
      const entry = { namespace, name, cause: causeText(change, kind.kind, metadata) };
      this.#channel.emitChange({ entry, event });
    } else {
      this.#channel.emit(changeId({ apiVersion: kind.apiVersion, kind: kind.kind, metadata }), event());
    }
  }

  #mayHavePrimaries(namespace?: string): boolean {
    return this.primaryFeed.mayHaveObjects(namespace);
  }

  async #mayHaveLeftovers(): Promise<boolean> {
    const { connection, env } = this.#runtime;
    const client = new Client(connection);
    for (const { kind, labels, namespace: setting } of this.#reconciler.leftovers) {
      const namespace = resolveSetting(setting, env) ?? scopeOf(this.#reconciler, env);
      try {
        for await (const _leftover of client.eachMetadata(kind, { labels, namespace, limit: 1 })) return true;
      } catch (error) {
        if (!isKindMissing(error)) return true;
      }
    }
    return false;
  }
}
