import { encodeEvent } from "../../services/apk-bridge/protocol.ts";
import { View } from "../../services/apk-bridge/view.ts";
import { timestamp } from "../../shared/index.ts";
import { recordName } from "../../shared/systems/apk/record.ts";
import { revise } from "../../shared/systems/apk/revision.ts";
import { judgeApplication, judgeMapping, judgeSubscription } from "../../shared/systems/apk/verdict.ts";
import { LISTING_NAMES, Tables } from "./tables.ts";
import { decodeEvent } from "./wire.ts";

const TABLE_OF = {
  subscriptions: "subscription",
  applications: "application",
  applicationmappings: "mapping",
  applicationkeymappings: "key",
};

const stored = (value) => JSON.parse(JSON.stringify(value));

function merge(tables, view, listings = LISTING_NAMES) {
  for (const listing of listings) tables.merge(listing, stored(view.list(TABLE_OF[listing]).map(({ row }) => row)));
  return tables;
}

/** Lull's own verdicts, records, view and encoding, with every hop between them a step that a test can delay. */
export class Simulation {
  objects = new Map();
  ledger = new Map();
  /** Ledger changes that the bridge has not seen yet. */
  unseen = [];
  view = new View();
  /** What was sent and not yet handled; `undefined` while the enforcer is away. */
  inFlight = undefined;
  enforcer = new Tables();
  #keys = new Map();
  #clock = 0;

  put(object) {
    const { kind, metadata } = object;
    const id = recordName(kind, metadata.name);
    // Half a second, so that some objects are of the same age.
    this.#clock += 500;
    const fresh = { ...metadata, uid: `${this.#clock}`, creationTimestamp: timestamp(this.#clock) };
    this.objects.set(id, { ...object, metadata: this.objects.get(id)?.metadata ?? fresh });
    this.#keys.set(id, { kind, metadata });
  }

  delete({ kind, metadata }) {
    this.objects.delete(recordName(kind, metadata.name));
  }

  reconcile({ kind, metadata: { name } }) {
    const id = recordName(kind, name);
    const object = this.objects.get(id);
    const previous = this.ledger.get(id);
    const { rows: live = [], reason = "" } = object ? this.#judge(object) : {};
    const { uid = "", creationTimestamp: created = "" } = object?.metadata ?? {};
    const { record } = revise(previous, { kind, name, uid, created, reason, live }, this.#clock, 1e9);
    const next = object || record.gone.length > 0 ? stored(record) : undefined;
    if (next) this.ledger.set(id, next);
    else this.ledger.delete(id);
    this.unseen.push([id, next]);
  }

  sweep() {
    for (const key of this.#keys.values()) this.reconcile(key);
  }

  watch(count = Number.POSITIVE_INFINITY) {
    for (const [id, record] of this.unseen.splice(0, count)) this.#send(this.view.update(id, record));
  }

  expireWatch() {
    this.unseen = [];
    this.#send(this.view.replace(this.ledger));
  }

  restartBridge() {
    this.disconnect();
    this.view = new View();
    this.expireWatch();
  }

  disconnect() {
    this.inFlight = undefined;
  }

  connect() {
    this.inFlight ??= ["ALL_EVENTS", ...this.view.replay()];
  }

  /** A load may fail after some listings, and may be answered by a second replica that is up to date. */
  deliver(count = Number.POSITIVE_INFINITY, fetches = 4, fromReplica = false) {
    for (const outgoing of this.inFlight?.splice(0, count) ?? []) {
      const event = decodeEvent(encodeEvent(outgoing));
      if (event.type !== "ALL_EVENTS") this.enforcer.handle(event);
      else merge(this.enforcer, fromReplica ? this.#freshView() : this.view, LISTING_NAMES.slice(0, fetches));
    }
  }

  /** Lets the ledger, as it stands, reach the enforcer. */
  drain() {
    this.watch();
    this.connect();
    this.deliver();
  }

  /** The view of the whole ledger, computed from nothing. */
  freshRows() {
    return merge(new Tables(), this.#freshView()).rows;
  }

  #freshView() {
    const view = new View();
    view.replace(this.ledger);
    return view;
  }

  #send(difference) {
    this.inFlight?.push(...difference);
  }

  #judge(object) {
    if (object.kind === "Application") return judgeApplication(object);
    if (object.kind === "Subscription") return judgeSubscription(object, {});
    const application = this.objects.get(recordName("Application", object.spec.applicationRef));
    const subscription = this.objects.get(recordName("Subscription", object.spec.subscriptionRef));
    return judgeMapping(object, { application, subscription }, {});
  }
}
