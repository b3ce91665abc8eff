import { Deployment, defineReconciler, progressing, ready, Service } from "lull-operators";
import { system, Website } from "../../shared/kinds.ts";

export default defineReconciler({
  name: "website",
  system,
  for: Website,
  owns: [Deployment, Service],

  async reconcile({ metadata: { name, namespace }, spec }, { apply }) {
    const { image, replicas = 1, port = 80, memory } = spec;
    const labels = { "app.kubernetes.io/name": "website", "app.kubernetes.io/instance": name };
    const resources = memory ? { limits: { memory } } : undefined;
    const container = { name: "main", image, ports: [{ containerPort: port }], resources };

    const deployment = await apply(Deployment, {
      metadata: { name, labels },
      spec: {
        replicas,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    });
    await apply(Service, {
      metadata: { name, labels },
      spec: { selector: labels, ports: [{ port: 80, targetPort: port }] },
    });

    // The Deployment's status wakes this function, so waiting needs no timer.
    const { observedGeneration, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
    const up = observedGeneration === deployment.metadata.generation ? Math.min(updatedReplicas, availableReplicas) : 0;
    if (up < replicas) return progressing("RollingOut", `${up} of ${replicas} pods are up to date and available`);
    return ready({ status: { url: `http://${name}.${namespace}.svc` } });
  },
});
