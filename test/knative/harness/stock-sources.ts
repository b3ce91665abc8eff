import type { V1LabelSelector } from "@kubernetes/client-node";
import { guessPlural } from "../../../cli/manifests/knative/sources.ts";
import { Namespace } from "../../../shared/schema/builtin.ts";
import { type DataPlane, SYSTEM_NAMESPACE } from "./data-plane.ts";
import { ApiServerSource, PingSource } from "./kinds.ts";
import type { Machine } from "./machine.ts";
import { setStatus } from "./wiring.ts";

function selectorText({ matchExpressions = [] }: V1LabelSelector = {}): string {
  return matchExpressions.map(({ key, values }) => (values ? `${key} in (${values})` : key)).join(",");
}

/** Starts the real adapter of each ApiServerSource, configured as Eventing's controller would and under its account. */
export async function startApiServerSources(machine: Machine, dataPlane: DataPlane): Promise<void> {
  for (const { metadata, spec } of await machine.client.list(ApiServerSource)) {
    const { namespace = "", name } = metadata;
    const labels = spec.namespaceSelector?.matchLabels;
    const selected = (await machine.client.list(Namespace, { labels })).map((each) => each.metadata.name);
    const config = {
      mode: spec.mode,
      allNamespaces: spec.namespaceSelector !== undefined && !labels,
      namespaces: spec.namespaceSelector ? selected : [namespace],
      resources: spec.resources.map(({ apiVersion, kind, selector }) => {
        const [version, group = ""] = apiVersion.split("/").reverse();
        return {
          gvr: { Group: group, Version: version, Resource: guessPlural(kind) },
          selector: selectorText(selector),
        };
      }),
    };
    dataPlane.run(`${namespace}.${name}`, "apiserver_receive_adapter", {
      KUBECONFIG: await machine.kubeconfigFor(namespace, spec.serviceAccountName),
      NAMESPACE: namespace,
      NAME: name,
      K_SINK: `${dataPlane.urls.ingress}/${namespace}/${spec.sink.ref.name}`,
      K_SOURCE_CONFIG: JSON.stringify(config),
    });
  }
}

/** Starts the real PingSource adapter with every source on this schedule. The result stops it. */
export async function startPingSources(
  machine: Machine,
  dataPlane: DataPlane,
  schedule: string,
): Promise<() => Promise<void>> {
  for (const { metadata, spec } of await machine.client.list(PingSource)) {
    const source = await machine.client.patch(PingSource, metadata, { spec: { schedule } });
    const sinkUri = `${dataPlane.urls.ingress}/${metadata.namespace}/${spec.sink.ref.name}`;
    await setStatus(machine, PingSource, source, { sinkUri });
  }
  const env = { NAMESPACE: SYSTEM_NAMESPACE, K_SINK_TIMEOUT: "-1", K_NO_SHUTDOWN_AFTER: "55" };
  const adapter = dataPlane.run("ping", "mtping", env, ["--disable-ha"]);
  return () => adapter.stop(0);
}
