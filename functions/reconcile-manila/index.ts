import {
  type Context,
  CronJob,
  defineReconciler,
  invalid,
  Job,
  Role,
  RoleBinding,
  ready,
  Secret,
  Service,
  ServiceAccount,
} from "../../shared/index.ts";
import { Checklist } from "../../shared/systems/manila/checklist.ts";
import type { Step } from "../../shared/systems/manila/conditions.ts";
import {
  Manila,
  ManilaAPI,
  ManilaScheduler,
  ManilaShare,
  type ManilaStatus,
  type Parent,
} from "../../shared/systems/manila/kinds.ts";
import {
  KeystoneAPI,
  MariaDBAccount,
  MariaDBDatabase,
  Memcached,
  NetworkAttachmentDefinition,
  TransportURL,
} from "../../shared/systems/manila/neighbours.ts";
import { networksAnnotation } from "../../shared/systems/manila/networks.ts";
import { readPassword } from "../../shared/systems/manila/secrets.ts";
import { manilaSystem } from "../../shared/systems/manila/system.ts";
import { applyApi, applyScheduler, applyShares, checkName, retireShares, withDefaultImages } from "./children.ts";
import { writeConfig } from "./config/index.ts";
import { consumerOf, releaseCredentials } from "./credentials.ts";
import { claimAccount, claimDatabase, FINALIZER, releaseDatabase, releaseOldAccounts } from "./database.ts";
import { syncDatabase } from "./db-sync.ts";
import { purgeJobFor } from "./jobs.ts";
import { awaitMemcached, MAIN_BUS, NOTIFICATIONS_BUS, requestBus, transportOf } from "./messaging.ts";
import { ANY_UID, roleBindingFor, roleFor, serviceAccountFor } from "./rbac.ts";

const EXPECTED: Step[] = [
  "ServiceAccountReady",
  "RoleReady",
  "RoleBindingReady",
  "RabbitMqTransportURLReady",
  "MemcachedReady",
  "InputReady",
  "DBReady",
  "NetworkAttachmentsReady",
  "DBSyncReady",
  "ManilaAPIReady",
  "ManilaSchedulerReady",
  "ManilaShareReady",
  "CronJobReady",
];

async function runSteps(manila: Parent, checklist: Checklist<ManilaStatus>, context: Context): Promise<void> {
  const { spec } = manila;
  const { step, prepare, report, status } = checklist;
  const { client, apply } = context;
  if (!spec.notificationsBus) status.notificationsURLSecret = undefined;

  await prepare("InputReady", () => checkName(manila));
  await step("ServiceAccountReady", () => apply(ServiceAccount, serviceAccountFor(manila)));
  await step("RoleReady", () => apply(Role, roleFor(manila)));
  await step("RoleBindingReady", () => apply(RoleBinding, roleBindingFor(manila)));

  await step("RabbitMqTransportURLReady", () => requestBus(MAIN_BUS, manila, status, context));
  if (spec.notificationsBus) {
    await step("NotificationBusInstanceReady", () => requestBus(NOTIFICATIONS_BUS, manila, status, context));
  }
  const memcached = await step("MemcachedReady", () => awaitMemcached(manila, client));
  const password = await step("InputReady", () => readPassword(manila, client));
  const login = await step("MariaDBAccountReady", () => claimAccount(manila, context));
  const database = await step("DBReady", () => claimDatabase(manila, login.account, status, context));
  const configHash = await step("ServiceConfigReady", () =>
    writeConfig(manila, { memcached, password, login, database }, status, context),
  );

  const annotations = await step("NetworkAttachmentsReady", () =>
    networksAnnotation(manila, spec.manilaAPI.networkAttachments, client),
  );
  await step("DBSyncReady", () => syncDatabase(manila, annotations, status, context));

  const family = { manila, configHash, status, context };
  await Promise.all([
    report("ManilaAPIReady", () => applyApi(family)),
    report("ManilaSchedulerReady", () => applyScheduler(family)),
    report("ManilaShareReady", () => applyShares(family)),
  ]);
  await step("CronJobReady", () => apply(CronJob, purgeJobFor(manila, annotations), { inherit: true }));
  await prepare("ManilaShareReady", () => retireShares(family, annotations));

  // Until now, some pod may have been using an earlier account or credential.
  if (!checklist.isComplete) return;
  const credential = spec.auth?.applicationCredentialSecret || undefined;
  await releaseOldAccounts(manila, context);
  await releaseCredentials(manila, context, credential);
  status.applicationCredentialSecret = credential;
}

function namesSecret({ spec, status }: Pick<Partial<Parent>, "spec" | "status">, name: string): boolean {
  const { transportURLSecret, notificationsURLSecret } = status ?? {};
  return [spec?.secret, spec?.auth?.applicationCredentialSecret, transportURLSecret, notificationsURLSecret].includes(
    name,
  );
}

export default defineReconciler({
  name: "manila",
  system: manilaSystem,
  for: Manila,
  owns: [
    ...[ServiceAccount, Role, RoleBinding, Secret, Job, MariaDBAccount, MariaDBDatabase].map((kind) => ({
      kind,
      prune: false,
    })),
    ...[ManilaAPI, ManilaScheduler, ManilaShare].map((kind) => ({ kind, prune: false, whole: true })),
    { kind: CronJob, on: "spec", prune: false },
    { kind: TransportURL, names: (manila) => [MAIN_BUS, NOTIFICATIONS_BUS].map((bus) => transportOf(bus, manila)) },
  ],
  watches: [
    {
      kind: Secret,
      map: (secret) => ({
        where: (manila) => namesSecret(manila, secret.name) || consumerOf(secret) === manila.metadata.name,
      }),
    },
    { kind: Memcached, map: ({ name }) => ({ where: ({ spec }) => spec?.memcachedInstance === name }) },
    { kind: KeystoneAPI, map: () => ({}) },
  ],
  uses: [
    ...[Secret, Service, KeystoneAPI, MariaDBAccount, ManilaShare].map((kind) => ({ kind, verbs: ["list" as const] })),
    { kind: NetworkAttachmentDefinition, verbs: ["get"] },
    // Only one who has a permission may grant it.
    ANY_UID,
  ],
  finalizer: {
    name: FINALIZER,
    async finalize(manila, context) {
      await releaseDatabase(manila, context);
      await releaseCredentials(manila, context);
      return ready();
    },
  },
  async reconcile(manila, context) {
    if (!manila.spec) return invalid("InvalidSpec", "spec is missing");
    const spec = withDefaultImages(manila.spec, context.env);
    const expected: Step[] = spec.notificationsBus ? [...EXPECTED, "NotificationBusInstanceReady"] : EXPECTED;
    return new Checklist(manila.status ?? {}, expected).run((checklist) =>
      runSteps({ ...manila, spec }, checklist, context),
    );
  },
});
