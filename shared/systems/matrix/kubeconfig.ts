import type { CertificateAndKey } from "../../pki/index.ts";
import type { Credentials } from "./dial.ts";
import { fromBase64, toBase64 } from "./secrets.ts";

/** Every Kubernetes program reads JSON as YAML, and in JSON a name such as `no` stays text. */
export function configText(config: object): string {
  return `${JSON.stringify(config, undefined, 2)}\n`;
}

export function clusterAt(server: string, ca: string): object {
  return { server, "certificate-authority-data": toBase64(ca) };
}

export function userWith({ certificate, privateKey }: CertificateAndKey): object {
  return { "client-certificate-data": toBase64(certificate), "client-key-data": toBase64(privateKey) };
}

export function kubeconfigText(clusterName: string, cluster: object, userName: string, user: object): string {
  const context = `${userName}@${clusterName}`;
  return configText({
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: clusterName, cluster }],
    users: [{ name: userName, user }],
    contexts: [{ name: context, context: { cluster: clusterName, user: userName } }],
    "current-context": context,
  });
}

/** The PEM in one of our kubeconfigs, or empty text where it cannot be read. Its server is never used. */
export function credentialsIn(kubeconfig = ""): Credentials {
  try {
    const { clusters, users } = JSON.parse(kubeconfig);
    return {
      ca: fromBase64(clusters[0].cluster["certificate-authority-data"]),
      certificate: fromBase64(users[0].user["client-certificate-data"]),
      privateKey: fromBase64(users[0].user["client-key-data"]),
    };
  } catch {
    return { ca: "", certificate: "", privateKey: "" };
  }
}
