import type { Client, ObjectOf, ReplicaSet } from "../../shared/index.ts";
import { imageReference, requireBuild } from "../../shared/systems/konstellation/builds.ts";
import type { ReleaseSpec } from "../../shared/systems/konstellation/kinds.ts";
import { baseLabels, Label } from "../../shared/systems/konstellation/labels.ts";
import { environmentFor } from "./environment.ts";

type ReplicaSetObject = ObjectOf<typeof ReplicaSet>;
type Container = NonNullable<NonNullable<NonNullable<ReplicaSetObject["spec"]>["template"]>["spec"]>["containers"][0];

export async function replicaSetFor(name: string, spec: ReleaseSpec, client: Client): Promise<ReplicaSetObject> {
  const build = await requireBuild(client, spec.build);
  const labels = {
    ...baseLabels(spec),
    [Label.appRelease]: name,
    [Label.build]: spec.build,
    "app.kubernetes.io/instance": name,
    "app.kubernetes.io/version": spec.build,
  };
  // An amount may be a number here, as the API server allows and client-node's types do not.
  const container = {
    name: spec.app,
    image: imageReference(build.spec),
    command: spec.command,
    args: spec.args,
    env: await environmentFor(spec, client),
    ports: spec.ports?.map(({ port, ...rest }) => ({ ...rest, containerPort: port })),
    resources: spec.resources,
    livenessProbe: spec.probes?.liveness,
    readinessProbe: spec.probes?.readiness,
    startupProbe: spec.probes?.startup,
  } as Container;
  const pod = {
    containers: [container],
    serviceAccountName: spec.serviceAccount,
    imagePullSecrets: spec.imagePullSecrets?.map((secret) => ({ name: secret })),
  };
  return {
    metadata: { name, labels },
    spec: {
      replicas: spec.numDesired,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod },
    },
  };
}
