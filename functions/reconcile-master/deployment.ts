import { basename } from "node:path/posix";
import { digest, type Key } from "../../shared/index.ts";
import { PART_OF_MATRIX } from "../../shared/systems/matrix/names.ts";
import {
  type Container,
  confined,
  flagsOf,
  hostPod,
  type PodSpec,
  type Probe,
} from "../../shared/systems/matrix/pods.ts";
import type { Files } from "../../shared/systems/matrix/secrets.ts";
import type { Exposure } from "./exposure.ts";
import type { Credentials } from "./pki.ts";
import type { Settings } from "./plan.ts";
import { type Program, programsFor } from "./programs.ts";
import type { ControlPlane } from "./rollout.ts";

const MOUNT = "/etc/kubernetes";
const PKI_HASH = "crd.cxwen.com/pki-hash";

type AllFiles = Credentials & { etcd: Files };

interface Mounted {
  secret: string;
  key: string;
  path: string;
  content: string | undefined;
}

function mountedBy(program: Program, master: Key, { etcdCluster }: Settings, all: AllFiles): Mounted[] {
  return [...new Set(Object.values(program.files))].map((path) => {
    const key = basename(path);
    if (path.startsWith("pki/etcd/")) return { secret: `${etcdCluster}-cert`, key, path, content: all.etcd[key] };
    const suffix = key in all.ca ? "ca" : key in all.cert ? "cert" : "kubeconfig";
    return { secret: `${master.name}-${suffix}`, key, path, content: all[suffix][key] };
  });
}

function volumeFor({ name }: Program, mounted: Mounted[]): NonNullable<PodSpec["volumes"]>[number] {
  const sources = [...new Set(mounted.map(({ secret }) => secret))].map((secret) => {
    const items = mounted.filter((file) => file.secret === secret).map(({ key, path }) => ({ key, path }));
    return { secret: { name: secret, items } };
  });
  return { name, projected: { sources } };
}

function containerFor(program: Program, version: string): Container {
  const { name, image, port, cpu, probes, flags, files, needsTmp, capabilities } = program;
  const probe = (path: string, periodSeconds: number, failureThreshold: number): Probe => ({
    httpGet: { scheme: "HTTPS", port, path },
    timeoutSeconds: 15,
    periodSeconds,
    failureThreshold,
  });
  const paths = Object.fromEntries(Object.entries(files).map(([flag, path]) => [flag, `${MOUNT}/${path}`]));
  return {
    name,
    image: `${image}:${version}`,
    command: [name, ...flagsOf({ "bind-address": "0.0.0.0", "secure-port": port, ...flags, ...paths })],
    ports: [{ containerPort: port }],
    securityContext: confined(capabilities),
    resources: { requests: { cpu } },
    startupProbe: probe(probes.live, 2, 120),
    livenessProbe: probe(probes.live, 10, 8),
    readinessProbe: probes.ready ? probe(probes.ready, 5, 3) : undefined,
    volumeMounts: [
      { name, mountPath: MOUNT, readOnly: true },
      ...(needsTmp ? [{ name: "tmp", mountPath: "/tmp" }] : []),
    ],
  };
}

export function deploymentFor(master: Key, settings: Settings, exposure: Exposure, all: AllFiles): ControlPlane {
  const selector = { app: master.name };
  const programs = programsFor(master, settings, exposure).map((program) => ({
    program,
    mounted: mountedBy(program, master, settings, all),
  }));
  const containers = programs.map(({ program }) => containerFor(program, settings.version));
  const volumes = [
    ...programs.map(({ program, mounted }) => volumeFor(program, mounted)),
    { name: "tmp", emptyDir: {} },
  ];
  // The programs read some keys only at start, so a renewal has to replace the pods.
  const annotations = { [PKI_HASH]: digest(programs.map(({ mounted }) => mounted)) };
  return {
    metadata: { name: master.name, labels: PART_OF_MATRIX },
    spec: {
      replicas: settings.replicas,
      selector: { matchLabels: selector },
      strategy: { type: "RollingUpdate", rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
      template: {
        metadata: { labels: { ...PART_OF_MATRIX, ...selector }, annotations },
        spec: hostPod(selector, containers, volumes),
      },
    },
  };
}
