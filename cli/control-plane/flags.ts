// Paths are relative to the data directory, where every process runs: a socket's path may have only about 100 bytes.

// etcd insists on host:port, and uses the whole as the file's name.
export const ETCD_SOCKET = "etcd.sock:0";
const ETCD_URL = `unix://${ETCD_SOCKET}`;
const ETCD_PEER_URL = "unix://etcd-peer.sock:0";

export function etcdFlags(ephemeral: boolean): string[] {
  return [
    "--data-dir=etcd",
    `--listen-client-urls=${ETCD_URL}`,
    `--advertise-client-urls=${ETCD_URL}`,
    `--listen-peer-urls=${ETCD_PEER_URL}`,
    `--initial-advertise-peer-urls=${ETCD_PEER_URL}`,
    `--initial-cluster=default=${ETCD_PEER_URL}`,
    "--enable-grpc-gateway=false",
    // A lone member still waits out an election timeout before it serves.
    "--heartbeat-interval=50",
    "--election-timeout=250",
    "--logger=zap",
    "--log-level=error",
    ...(ephemeral ? ["--unsafe-no-fsync"] : []),
  ];
}

export function apiServerFlags(port: number): string[] {
  return [
    `--etcd-servers=${ETCD_URL}`,
    "--bind-address=127.0.0.1",
    `--secure-port=${port}`,
    // Endpoints may not hold a loopback address, so the `kubernetes` Service gets none.
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    "--tls-cert-file=pki/apiserver.crt",
    "--tls-private-key-file=pki/apiserver.key",
    "--token-auth-file=pki/tokens.csv",
    "--anonymous-auth=false",
    "--authorization-mode=RBAC",
    "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
    `--service-account-jwks-uri=https://127.0.0.1:${port}/openid/v1/jwks`,
    "--service-account-key-file=pki/service-account.pub",
    "--service-account-signing-key-file=pki/service-account.key",
    "--service-cluster-ip-range=10.96.0.0/12",
    "--allow-privileged=true",
    "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
    // It refuses Pods until their ServiceAccount exists, and nothing here creates the default one.
    "--disable-admission-plugins=ServiceAccount",
    "--profiling=false",
  ];
}

export const CONTROLLER_MANAGER_FLAGS = [
  "--kubeconfig=kubeconfig",
  "--controllers=garbage-collector-controller,namespace-controller,persistentvolumeclaim-protection-controller",
  "--leader-elect=false",
  "--secure-port=0",
  // The default of 20 requests a second would take minutes to collect a few thousand children.
  "--kube-api-qps=1000",
  "--kube-api-burst=2000",
];
