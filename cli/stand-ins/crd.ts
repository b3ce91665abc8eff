import { Type } from "@sinclair/typebox";
import { crdFor } from "../../shared/schema/crd.ts";
import { freeForm } from "../../shared/schema/fields.ts";
import { defineKind, type Kind } from "../../shared/schema/kind.ts";
import type { KubeObject } from "../../shared/schema/object.ts";

/** A CRD for someone else's kind. It stores any fields and checks none, and has a status subresource. */
export function standInCrd(kind: Kind): KubeObject {
  const description = `A stand-in for ${kind.kind}, for local use. Its fields are not checked.`;
  const schema = Type.Object({ status: Type.Optional(freeForm()) }, { "x-kubernetes-preserve-unknown-fields": true });
  return crdFor(defineKind({ ...kind, description, schema }));
}
