import { Type } from "@sinclair/typebox";
import { int32, int64 } from "../fields.ts";
import { optional } from "./optional.ts";
import {
  LabelSelector,
  LocalObjectReference,
  ObjectFieldSelector,
  ResourceFieldSelector,
  StringList,
  StringMap,
} from "./references.ts";
import { Quantity } from "./resources.ts";

const text = Type.String();
const flag = Type.Boolean();

const file = { path: text, mode: Type.Optional(int32()) };
const defaultMode = Type.Optional(int32());
const keys = optional({ items: Type.Array(Type.Object({ key: text, ...file })), optional: flag });
const namedKeys = { ...LocalObjectReference.properties, ...keys };
const podFields = optional({
  items: Type.Array(
    Type.Object({ ...file, ...optional({ fieldRef: ObjectFieldSelector, resourceFieldRef: ResourceFieldSelector }) }),
  ),
});
const disk = optional({ fsType: text, readOnly: flag });

const Projection = Type.Object(
  optional({
    clusterTrustBundle: Type.Object({
      path: text,
      ...optional({ name: text, signerName: text, labelSelector: LabelSelector, optional: flag }),
    }),
    configMap: Type.Object(namedKeys),
    downwardAPI: Type.Object(podFields),
    secret: Type.Object(namedKeys),
    serviceAccountToken: Type.Object({ path: text, ...optional({ audience: text, expirationSeconds: int64() }) }),
  }),
);

const clusterSources = {
  configMap: Type.Object({ ...namedKeys, defaultMode }),
  downwardAPI: Type.Object({ ...podFields, defaultMode }),
  emptyDir: Type.Object(optional({ medium: text, sizeLimit: Quantity })),
  hostPath: Type.Object({ path: text, type: Type.Optional(text) }),
  persistentVolumeClaim: Type.Object({ claimName: text, readOnly: Type.Optional(flag) }),
  projected: Type.Object({ sources: Type.Optional(Type.Array(Projection)), defaultMode }),
  secret: Type.Object({ secretName: Type.Optional(text), ...keys, defaultMode }),
};

const storageSources = {
  cephfs: Type.Object({
    monitors: StringList,
    ...optional({ path: text, user: text, secretFile: text, secretRef: LocalObjectReference, readOnly: flag }),
  }),
  csi: Type.Object({
    driver: text,
    ...disk,
    ...optional({ nodePublishSecretRef: LocalObjectReference, volumeAttributes: StringMap }),
  }),
  fc: Type.Object({ ...disk, ...optional({ lun: int32(), targetWWNs: StringList, wwids: StringList }) }),
  iscsi: Type.Object({
    targetPortal: text,
    iqn: text,
    lun: int32(),
    ...disk,
    ...optional({
      portals: StringList,
      initiatorName: text,
      iscsiInterface: Type.String({ default: "default" }),
      chapAuthDiscovery: flag,
      chapAuthSession: flag,
      secretRef: LocalObjectReference,
    }),
  }),
  nfs: Type.Object({ server: text, path: text, readOnly: Type.Optional(flag) }),
  scaleIO: Type.Object({
    gateway: text,
    system: text,
    secretRef: LocalObjectReference,
    ...optional({
      fsType: Type.String({ default: "xfs" }),
      readOnly: flag,
      protectionDomain: text,
      sslEnabled: flag,
      storageMode: Type.String({ default: "ThinProvisioned" }),
      storagePool: text,
      volumeName: text,
    }),
  }),
  storageos: Type.Object({
    ...disk,
    ...optional({ secretRef: LocalObjectReference, volumeName: text, volumeNamespace: text }),
  }),
};

/** A pod's volume. Clouds' in-tree disks, `ephemeral` and `image` are not among its sources. */
export const Volume = Type.Object({ name: text, ...optional({ ...clusterSources, ...storageSources }) });

export const VolumeMount = Type.Object({
  name: text,
  mountPath: text,
  ...optional({ subPath: text, subPathExpr: text, readOnly: flag, recursiveReadOnly: text, mountPropagation: text }),
});
