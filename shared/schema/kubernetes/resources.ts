import { Type } from "@sinclair/typebox";
import { intOrString, mapOf } from "../fields.ts";
import { optional } from "./optional.ts";

const NUMBER = String.raw`[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)`;

/** An amount such as `2`, `500m` or `1.5Gi`. */
export const Quantity = intOrString({ pattern: `^${NUMBER}([KMGTPE]i|[numkMGTPE]|[eE]${NUMBER})?$` });

export const ResourceRequirements = Type.Object(
  optional({
    limits: mapOf(Quantity),
    requests: mapOf(Quantity),
    claims: Type.Array(Type.Object({ name: Type.String(), request: Type.Optional(Type.String()) }), {
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["name"],
    }),
  }),
);
