import { Type } from "@sinclair/typebox";
import { mapOf } from "../fields.ts";
import { optional } from "./optional.ts";
import { Quantity } from "./resources.ts";

export const StringList = Type.Array(Type.String());
export const StringMap = mapOf(Type.String());

export const LocalObjectReference = Type.Object(optional({ name: Type.String({ default: "" }) }));

/** One key of a Secret or a ConfigMap. */
export const KeySelector = Type.Object({
  key: Type.String(),
  ...optional({ name: Type.String(), optional: Type.Boolean() }),
});

export const ObjectFieldSelector = Type.Object({ fieldPath: Type.String(), apiVersion: Type.Optional(Type.String()) });

export const ResourceFieldSelector = Type.Object({
  resource: Type.String(),
  ...optional({ containerName: Type.String(), divisor: Quantity }),
});

export const LabelSelector = Type.Object(
  optional({
    matchLabels: StringMap,
    matchExpressions: Type.Array(
      Type.Object({ key: Type.String(), operator: Type.String(), values: Type.Optional(StringList) }),
    ),
  }),
);
