import type { Key } from "../../shared/index.ts";
import { API_PORT, etcdClientAddress, TENANT } from "../../shared/systems/matrix/names.ts";
import type { Exposure } from "./exposure.ts";
import { FRONT_PROXY_CLIENT } from "./pki.ts";
import type { Settings } from "./plan.ts";

export interface Program {
  name: string;
  image: string;
  port: number;
  cpu: string;
  probes: { live: string; ready?: string };
  flags: Record<string, string | number | boolean>;
  /** The flags that name a file, with its path under the mount. A container is given no other file. */
  files: Record<string, string>;
  needsTmp?: boolean;
  capabilities?: string[];
}

function kubeconfigFlags(file: string): Record<string, string> {
  return { kubeconfig: file, "authentication-kubeconfig": file, "authorization-kubeconfig": file };
}

function apiServer({ name, namespace }: Key, settings: Settings, { ips }: Exposure): Program {
  return {
    name: "kube-apiserver",
    image: settings.apiserverImage,
    port: API_PORT,
    cpu: "250m",
    // The image's binary carries it as a file capability, and cannot be executed without it.
    capabilities: ["NET_BIND_SERVICE"],
    probes: { live: "/livez", ready: "/readyz" },
    flags: {
      "advertise-address": ips[0] ?? "",
      // It would publish its own port, where nodes need the exposed one.
      "endpoint-reconciler-type": "none",
      "allow-privileged": true,
      "authorization-mode": "Node,RBAC",
      "enable-admission-plugins": "NodeRestriction",
      "enable-bootstrap-token-auth": true,
      "enable-aggregator-routing": true,
      "service-cluster-ip-range": TENANT.serviceCidr,
      "etcd-servers": `https://${etcdClientAddress({ namespace, name: settings.etcdCluster })}`,
      "etcd-prefix": `/${name}`,
      "kubelet-preferred-address-types": "InternalIP,ExternalIP,Hostname",
      "requestheader-allowed-names": FRONT_PROXY_CLIENT,
      "requestheader-username-headers": "X-Remote-User",
      "requestheader-group-headers": "X-Remote-Group",
      "requestheader-extra-headers-prefix": "X-Remote-Extra-",
      "service-account-issuer": `https://kubernetes.default.svc.${TENANT.domain}`,
    },
    files: {
      "client-ca-file": "pki/ca.crt",
      "tls-cert-file": "pki/apiserver.crt",
      "tls-private-key-file": "pki/apiserver.key",
      "etcd-cafile": "pki/etcd/ca.crt",
      "etcd-certfile": "pki/etcd/etcd-client.crt",
      "etcd-keyfile": "pki/etcd/etcd-client.key",
      "kubelet-client-certificate": "pki/apiserver-kubelet-client.crt",
      "kubelet-client-key": "pki/apiserver-kubelet-client.key",
      "proxy-client-cert-file": "pki/front-proxy-client.crt",
      "proxy-client-key-file": "pki/front-proxy-client.key",
      "requestheader-client-ca-file": "pki/front-proxy-ca.crt",
      "service-account-key-file": "pki/sa.pub",
      "service-account-signing-key-file": "pki/sa.key",
    },
  };
}

function controllerManager({ name }: Key, settings: Settings): Program {
  return {
    name: "kube-controller-manager",
    image: settings.controllerManagerImage,
    port: 10257,
    cpu: "200m",
    probes: { live: "/healthz" },
    needsTmp: true,
    flags: {
      "leader-elect": true,
      "cluster-name": name,
      controllers: "*,bootstrapsigner,tokencleaner",
      "use-service-account-credentials": true,
      "allocate-node-cidrs": true,
      "cluster-cidr": settings.podCidr,
      "node-cidr-mask-size": 24,
      "service-cluster-ip-range": TENANT.serviceCidr,
      "flex-volume-plugin-dir": "/tmp/flex",
    },
    files: {
      ...kubeconfigFlags("controller-manager.conf"),
      "client-ca-file": "pki/ca.crt",
      "root-ca-file": "pki/ca.crt",
      "cluster-signing-cert-file": "pki/ca.crt",
      "cluster-signing-key-file": "pki/ca.key",
      "requestheader-client-ca-file": "pki/front-proxy-ca.crt",
      "service-account-private-key-file": "pki/sa.key",
    },
  };
}

function scheduler(settings: Settings): Program {
  return {
    name: "kube-scheduler",
    image: settings.schedulerImage,
    port: 10259,
    cpu: "100m",
    probes: { live: "/livez", ready: "/readyz" },
    flags: { "leader-elect": true },
    files: kubeconfigFlags("scheduler.conf"),
  };
}

export function programsFor(master: Key, settings: Settings, exposure: Exposure): Program[] {
  return [apiServer(master, settings, exposure), controllerManager(master, settings), scheduler(settings)];
}
