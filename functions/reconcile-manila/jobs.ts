import { hash } from "node:crypto";
import { type CronJob, digest, type Job, type Labels, type ObjectOf, type Stored } from "../../shared/index.ts";
import type { Parent } from "../../shared/systems/manila/kinds.ts";
import {
  configSecretOf,
  DEFAULT_PURGE_SCHEDULE,
  MANILA_ID,
  Paths,
  SERVICE_LABELS,
} from "../../shared/systems/manila/names.ts";
import {
  caBundleStorage,
  combined,
  readOnly,
  type Storage,
  secretVolume,
} from "../../shared/systems/manila/storage.ts";
import { serviceAccountOf } from "./rbac.ts";

type JobObject = ObjectOf<typeof Job>;
type PodTemplate = NonNullable<JobObject["spec"]>["template"];

interface Task {
  name: string;
  script: string;
  restartPolicy: "OnFailure" | "Never";
  env?: { name: string; value: string }[];
  storage: Storage;
}

function manage(command: string, { debug = false } = {}): string {
  return `/usr/bin/manila-manage ${debug ? "--debug " : ""}--config-dir ${Paths.config} ${command}`;
}

function podFor(manila: Parent, annotations: Labels, { name, script, restartPolicy, env, storage }: Task): PodTemplate {
  const { manilaAPI, nodeSelector } = manila.spec;
  const { volumes, mounts } = combined([storage, caBundleStorage(manilaAPI.tls?.caBundleSecretName)]);
  const container = {
    name,
    image: manilaAPI.containerImage,
    imagePullPolicy: "IfNotPresent",
    command: ["/bin/bash"],
    args: ["-c", script],
    env,
    volumeMounts: mounts,
    securityContext: {
      runAsUser: MANILA_ID,
      runAsGroup: MANILA_ID,
      runAsNonRoot: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ["ALL"] },
    },
  };
  return {
    metadata: { labels: SERVICE_LABELS, annotations },
    spec: {
      serviceAccountName: serviceAccountOf(manila),
      restartPolicy,
      nodeSelector,
      containers: [container],
      volumes,
    },
  };
}

function jobFor(manila: Parent, annotations: Labels, suffix: string, script: string, ttl?: number): JobObject {
  const name = `${manila.metadata.name}-${suffix}`;
  const secret = configSecretOf(manila.metadata.name);
  const config = secretVolume("job-config-data", secret, 0o644, ["00-config.conf", "02-config.conf"]);
  const client = secretVolume("config-data", secret, 0o644, ["my.cnf"]);
  const template = podFor(manila, annotations, {
    name,
    script,
    restartPolicy: "OnFailure",
    env: [
      { name: "KOLLA_BOOTSTRAP", value: "TRUE" },
      { name: "KOLLA_CONFIG_STRATEGY", value: "COPY_ALWAYS" },
    ],
    storage: {
      volumes: [config, client],
      mounts: [readOnly(config, Paths.config), readOnly(client, Paths.myCnf, "my.cnf")],
    },
  });
  return {
    metadata: { name, labels: SERVICE_LABELS, annotations: { hash: digest(template.spec) } },
    spec: { ttlSecondsAfterFinished: ttl, template },
  };
}

export function dbSyncJobFor(manila: Parent, annotations: Labels): JobObject {
  const ttl = manila.spec.preserveJobs ? undefined : 600;
  return jobFor(manila, annotations, "db-sync", `sleep 0 && ${manage("db sync")}`, ttl);
}

/** Waits until the share's service counts as down, then drops its row. Named by uid, so it is made once per share. */
export function cleanupJobFor(manila: Parent, annotations: Labels, share: Stored): JobObject {
  const suffix = `service-cleanup-${hash("sha256", share.metadata.uid).slice(0, 8)}`;
  return jobFor(manila, annotations, suffix, `sleep 120 && ${manage("service cleanup")}`, 300);
}

export function purgeJobFor(manila: Parent, annotations: Labels): ObjectOf<typeof CronJob> {
  const { dbPurge, debug } = manila.spec;
  const name = "manila-db-purge";
  const config = secretVolume("db-purge-config-data", configSecretOf(manila.metadata.name), 0o644, ["00-config.conf"]);
  const template = podFor(manila, annotations, {
    name,
    script: manage(`db purge ${dbPurge.age}`, { debug: debug?.dbPurge }),
    restartPolicy: "Never",
    storage: { volumes: [config], mounts: [readOnly(config, Paths.config)] },
  });
  return {
    metadata: { name, labels: SERVICE_LABELS },
    spec: {
      schedule: dbPurge.schedule || DEFAULT_PURGE_SCHEDULE,
      concurrencyPolicy: "Forbid",
      jobTemplate: { metadata: { labels: SERVICE_LABELS }, spec: { parallelism: 1, completions: 1, template } },
    },
  };
}
