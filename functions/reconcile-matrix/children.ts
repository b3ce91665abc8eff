import type { Kind, KubeObject } from "../../shared/index.ts";
import {
  type CommonStatus,
  Dns,
  EtcdCluster,
  Master,
  type Matrix,
  NetworkPlugin,
} from "../../shared/systems/matrix/kinds.ts";
import { immutable, review } from "../../shared/systems/matrix/review.ts";
import { MAX_ETCD_NAME, MAX_MASTER_NAME, requireServiceName } from "../../shared/systems/matrix/rules.ts";
import {
  dnsRules,
  dnsSettings,
  etcdRules,
  etcdSettings,
  masterRules,
  masterSettings,
  networkRules,
  networkSettings,
} from "../../shared/systems/matrix/settings.ts";

type Part = KubeObject & { spec?: object; status?: CommonStatus };

export interface Child {
  kind: Kind<Part>;
  object: Part;
}

/** The children that a Matrix asks for. Throws the first fault in any of their specs. */
export function childrenOf({ metadata: { name }, spec = {} }: Matrix, liveMaster: Master | undefined): Child[] {
  const { etcd = {}, dns = {}, networkPlugin = {} } = spec;
  const [masterName, etcdName] = [`${name}-km`, `${name}-ec`];
  const network = networkSettings(networkPlugin);
  const etcdCluster = spec.master?.etcdCluster || etcdName;
  const master = {
    ...spec.master,
    etcdCluster,
    podCidr: spec.master?.podCidr || networkPlugin.calico?.ipv4poolCidr || undefined,
  };
  const hasOwnEtcd = etcdCluster === etcdName;

  requireServiceName(name, (hasOwnEtcd ? MAX_ETCD_NAME : MAX_MASTER_NAME) - "-km".length);
  review(etcdSettings(etcd), etcdRules, undefined, "spec.etcd");
  review(network, networkRules(spec.master?.podCidr), undefined, "spec.networkPlugin");
  const controlPlane = masterSettings(masterName, master);
  review(controlPlane, masterRules(masterName, controlPlane), undefined, "spec.master");
  review(dnsSettings(dns), dnsRules, undefined, "spec.dns");
  // The Master would refuse this too, but only after a needless EtcdCluster had been made.
  const inUse = liveMaster?.status?.accepted?.etcdCluster ?? etcdCluster;
  if (inUse !== etcdCluster) throw immutable("spec.master.etcdCluster", inUse);

  const child = (kind: Kind<Part>, childName: string, childSpec: object): Child => ({
    kind,
    object: { metadata: { name: childName }, spec: childSpec },
  });
  return [
    ...(hasOwnEtcd ? [child(EtcdCluster, etcdName, etcd)] : []),
    child(Master, masterName, master),
    child(Dns, name, dns),
    child(NetworkPlugin, name, networkPlugin),
  ];
}
