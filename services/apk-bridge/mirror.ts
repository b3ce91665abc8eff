import { follow, messageOf, type ObjectOf, type Runtime } from "../../shared/index.ts";
import { LEDGER_LABELS, LedgerConfigMap, type LedgerRecord, readRecord } from "../../shared/systems/apk/record.ts";
import { ledgerNamespace } from "../../shared/systems/apk/settings.ts";
import { conflictReporter } from "./conflicts.ts";
import { type Message, View } from "./view.ts";

export const NOT_LOADED = "The bridge has not read the ledger yet";

/** A disposable copy of the ledger. While the API server is away, the last view stands. */
export class Mirror {
  readonly view: View;
  isLoaded = false;
  readonly #runtime: Runtime;
  readonly #signal: AbortSignal;
  readonly #namespace: string;

  constructor(runtime: Runtime, signal: AbortSignal) {
    this.#runtime = runtime;
    this.#signal = signal;
    this.#namespace = ledgerNamespace(runtime.env);
    this.view = new View(conflictReporter(runtime, signal));
  }

  /** Returns once the signal aborts. */
  follow(onDifference: (difference: Message[]) => void): Promise<void> {
    const { connection, log, metrics } = this.#runtime;
    const listing = new Map<string, LedgerRecord>();
    return follow(
      connection,
      { kind: LedgerConfigMap, namespace: this.#namespace, labels: LEDGER_LABELS, signal: this.#signal },
      {
        listed: (configMaps, { first, last }) => {
          if (first) listing.clear();
          for (const configMap of configMaps) {
            const record = this.#read(configMap);
            if (record) listing.set(configMap.metadata.name, record);
          }
          if (!last) return;
          onDifference(this.view.replace(listing));
          listing.clear();
          this.isLoaded = true;
        },
        changed: (change, configMap) => {
          const record = change === "delete" ? undefined : this.#read(configMap);
          onDifference(this.view.update(configMap.metadata.name, record));
        },
        interrupted: (error) => {
          metrics.watchReconnects.inc({ kind: LedgerConfigMap.kind });
          log.warn({ error: messageOf(error) }, "The watch on the ledger broke, and will be tried again");
        },
      },
    );
  }

  #read(configMap: ObjectOf<typeof LedgerConfigMap>): LedgerRecord | undefined {
    const { record, problem } = readRecord(configMap);
    if (problem) this.#runtime.log.error(`${problem}, so it grants nothing`);
    return record;
  }
}
