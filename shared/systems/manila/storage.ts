import type * as k8s from "@kubernetes/client-node";
import type { Wire } from "../../index.ts";
import { Paths } from "./names.ts";

export type Container = Wire<k8s.V1Container>;
export type Volume = Wire<k8s.V1Volume>;
export type Mount = Wire<k8s.V1VolumeMount>;

/** Volumes, and where they are mounted. */
export interface Storage {
  volumes: Volume[];
  mounts: Mount[];
}

export const CA_BUNDLE_KEY = "tls-ca-bundle.pem";

export function secretVolume(name: string, secretName: string, defaultMode: number, keys?: string[]): Volume {
  return { name, secret: { secretName, defaultMode, items: keys?.map((key) => ({ key, path: key })) } };
}

export function readOnly({ name }: Volume, mountPath: string, subPath?: string): Mount {
  return { name, mountPath, subPath, readOnly: true };
}

export function combined(parts: (Storage | undefined)[]): Storage {
  return {
    volumes: parts.flatMap((part) => part?.volumes ?? []),
    mounts: parts.flatMap((part) => part?.mounts ?? []),
  };
}

export function caBundleStorage(secretName: string | undefined): Storage | undefined {
  if (!secretName) return undefined;
  const volume = secretVolume("combined-ca-bundle", secretName, 0o444);
  return { volumes: [volume], mounts: [readOnly(volume, Paths.caBundle, CA_BUNDLE_KEY)] };
}
