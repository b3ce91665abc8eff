import { join } from "node:path";
import type { Logger } from "pino";
import type { Client } from "../../shared/client/client.ts";
import { isKindMissing, messageOf } from "../../shared/client/errors.ts";
import { type Reconciler, scopeOf } from "../../shared/reconcile/declaration.ts";
import { isPaused } from "../../shared/schema/annotations.ts";
import { keyText } from "../../shared/schema/object.ts";
import { systemsOf } from "../project.ts";
import { fromHere } from "../shell.ts";

/** Throws if the cluster cannot be read. Returns the reconcilers that can start: the others do once their CRDs come. */
export async function warnOfMissingCrds(
  reconcilers: Reconciler[],
  root: string,
  client: Client,
  log: Logger,
): Promise<Reconciler[]> {
  const isInstalled = await Promise.all(
    reconcilers.map((reconciler) =>
      client.metadataPage(reconciler.primary, { limit: 1, namespace: scopeOf(reconciler, process.env) }).then(
        () => true,
        (error) => (isKindMissing(error) ? false : Promise.reject(error)),
      ),
    ),
  );
  for (const { name } of systemsOf({ reconcilers: reconcilers.filter((_each, at) => !isInstalled[at]) })) {
    const folder = fromHere(join(root, "deploy", "crds", name));
    log.warn(`The CRDs of ${name} are missing, so it waits for: kubectl apply --server-side -k ${folder}`);
  }
  return reconcilers.filter((_each, at) => isInstalled[at]);
}

export async function warnOfPausedObjects(reconcilers: Reconciler[], client: Client, log: Logger): Promise<void> {
  for (const reconciler of reconcilers.filter(({ pausable }) => pausable)) {
    const { primary } = reconciler;
    let [count, first] = [0, ""];
    try {
      for await (const object of client.eachMetadata(primary, { namespace: scopeOf(reconciler, process.env) })) {
        if (isPaused(object) && ++count === 1) first = keyText(object.metadata);
      }
    } catch (error) {
      log.warn(`Could not look for paused ${primary.plural}: ${messageOf(error)}`);
    }
    const more = count > 1 ? ` and ${count - 1} more are` : " is";
    if (count > 0) log.warn(`${primary.kind} ${first}${more} paused, and left alone until \`lull resume\``);
  }
}
