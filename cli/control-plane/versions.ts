// conda-forge and the official releases give the same versions, so a data directory opens with either.
export const KUBERNETES_VERSION = "1.34.3";
export const ETCD_VERSION = "3.4.16";

export const BINARY_NAMES = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"] as const;
export type BinaryName = (typeof BINARY_NAMES)[number];
