export type Labels = Record<string, string>;

/** Names one object, or one unit of work. */
export interface Key {
  name: string;
  namespace?: string;
}

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

/** A tree of field names, as the API server records who set what. */
export interface FieldSet {
  [field: string]: FieldSet;
}

export interface ManagedFields {
  manager?: string;
  operation?: string;
  subresource?: string;
  time?: string;
  fieldsV1?: FieldSet;
}

export interface Metadata extends Key {
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFields[];
}

/** An object as its author writes it. The client fills in `apiVersion` and `kind`. */
export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: Metadata;
}

/** An object as the API server returns it. */
export type Stored<T extends KubeObject = KubeObject> = T & {
  metadata: { uid: string; resourceVersion: string; creationTimestamp: string };
};

export function keyOf({ name, namespace }: Key): Key {
  return namespace ? { namespace, name } : { name };
}

/** `namespace/name`, which is also the order in which the API server lists. */
export function keyText({ name, namespace }: Key): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function controllerOf(metadata: Metadata): OwnerReference | undefined {
  return metadata.ownerReferences?.find((owner) => owner.controller);
}

export function isTerminating(object: KubeObject): boolean {
  return object.metadata.deletionTimestamp !== undefined;
}

/** RFC 3339 in whole seconds, as Kubernetes stores times. */
export function timestamp(time: Date | number = Date.now()): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}
