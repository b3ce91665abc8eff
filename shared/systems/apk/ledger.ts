import {
  type Client,
  defineKeyedReconciler,
  hasCode,
  isTerminating,
  type Key,
  type KeyContext,
  type Kind,
  type KubeObject,
  type ObjectOf,
  type Outcome,
  type Reconciler,
  ready,
  type Stored,
  sameJson,
  type Watch,
  waiting,
} from "../../index.ts";
import {
  LEDGER_LABELS,
  LedgerConfigMap,
  type LedgerRecord,
  readRecord,
  recordName,
  type SourceKind,
} from "./record.ts";
import { revise } from "./revision.ts";
import { ledgerNamespace, tombstoneTtlMs, watchedNamespace } from "./settings.ts";
import { apk } from "./system.ts";
import type { Verdict } from "./verdict.ts";

export interface Publisher<P extends KubeObject> {
  name: string;
  for: Kind<P>;
  watches?: Watch<NoInfer<P>>[];
  /** With `at`, the object is judged again at that time. */
  judge(source: Stored<P>, context: KeyContext): Promise<Verdict & { at?: number }>;
}

/** An object that is being deleted grants nothing, however long a finalizer holds it. */
export async function getPresent<T extends KubeObject>(
  client: Client,
  kind: Kind<T>,
  key: Key,
): Promise<Stored<T> | undefined> {
  const object = await client.get(kind, key);
  return object && !isTerminating(object) ? object : undefined;
}

/** A reconciler that keeps one ledger record in step with each object of a kind, and never writes to the object. */
export function definePublisher<P extends KubeObject>(publisher: Publisher<P>): Reconciler {
  const { name, for: kind, watches } = publisher;
  return defineKeyedReconciler({
    name,
    system: apk,
    for: kind,
    // A write through an older version can erase a field and leave the generation as it was.
    on: "any",
    namespace: watchedNamespace,
    watches,
    uses: [{ kind: LedgerConfigMap, namespace: ledgerNamespace, verbs: ["get", "create", "patch", "delete"] }],
    leftovers: [
      {
        kind: LedgerConfigMap,
        labels: LEDGER_LABELS,
        namespace: ledgerNamespace,
        keyOf(configMap, env): Key | undefined {
          const { record } = readRecord(configMap);
          return record?.kind === kind.kind ? { namespace: watchedNamespace(env), name: record.name } : undefined;
        },
      },
    ],
    reconcile: (key, context) => publish(publisher, key, context),
  });
}

async function publish<P extends KubeObject>(publisher: Publisher<P>, key: Key, context: KeyContext): Promise<Outcome> {
  const { client, env } = context;
  if (key.namespace !== watchedNamespace(env)) return ready();
  const { name } = key;
  const kind = publisher.for.kind as SourceKind;
  const place = { namespace: ledgerNamespace(env), name: recordName(kind, name) };

  // The record comes first: its version then guards against anyone who has acted on newer inputs.
  const stored = await client.get(LedgerConfigMap, place);
  const { record: previous, problem, isNewer } = stored ? readRecord(stored) : {};
  if (isNewer) throw new Error(problem);
  if (problem) context.log.warn(`${problem}. It will be rebuilt, with no tombstones`);
  const source = await getPresent(client, publisher.for, key);
  const { rows = [], reason = "", message = "", at } = source ? await publisher.judge(source, context) : {};

  const { uid = previous?.uid ?? "", creationTimestamp: created = previous?.created ?? "" } = source?.metadata ?? {};
  const wanted = { kind, name, uid, created, reason, live: rows };
  const { record, evicted } = revise(previous, wanted, Date.now(), tombstoneTtlMs(env));
  if (!source && record.gone.length === 0) await context.remove(LedgerConfigMap, stored);
  else await store(place, stored, sameJson(record, previous) ? undefined : record, context);

  if (evicted > 0) context.log.warn(`${evicted} tombstones did not fit in ${place.name}: restart absent enforcers`);
  if (source && reason && (reason !== previous?.reason || uid !== previous.uid)) {
    const occasion = stored?.metadata.resourceVersion;
    context.warnAbout({ kind: publisher.for, object: source, reason, message, occasion });
  }
  return reason ? waiting(reason, message, { at }) : ready();
}

async function store(
  place: Key,
  stored: Stored<ObjectOf<typeof LedgerConfigMap>> | undefined,
  changed: LedgerRecord | undefined,
  { client, patch, recheck }: KeyContext,
): Promise<void> {
  const configMap = {
    metadata: { ...place, labels: LEDGER_LABELS },
    data: changed && { record: JSON.stringify(changed) },
  };
  if (stored) return void (await patch(LedgerConfigMap, stored, configMap));
  try {
    await client.create(LedgerConfigMap, configMap);
  } catch (error) {
    // Another replica came first, so the pass starts again.
    if (hasCode(error, 409)) await recheck();
    throw error;
  }
}
