import type { Labels } from "../../index.ts";

export const API_VERSION = "k11n.dev/v1alpha1";

export const Label = {
  app: "k11n.dev/app",
  target: "k11n.dev/target",
  appProtocol: "k11n.dev/appProtocol",
  appRelease: "k11n.dev/appRelease",
  appTargetHash: "k11n.dev/appTargetHash",
  build: "k11n.dev/build",
  buildImage: "k11n.dev/buildImage",
  buildRegistry: "k11n.dev/buildRegistry",
  buildType: "k11n.dev/buildType",
  configHash: "k11n.dev/configHash",
  sharedConfig: "k11n.dev/sharedConfig",
  targetRelease: "k11n.dev/targetRelease",
} as const;

export const MANAGED = { "app.kubernetes.io/managed-by": "konstellation" };
export const LATEST_BUILD = { [Label.buildType]: "latest" };

/** An App in one target. */
export interface Placement {
  app: string;
  target: string;
}

export function placementLabels({ app, target }: Placement): Labels {
  return { [Label.app]: app, [Label.target]: target };
}

export function baseLabels(placement: Placement): Labels {
  return { ...placementLabels(placement), app: placement.app, ...MANAGED };
}
