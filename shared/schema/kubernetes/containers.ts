import { Type } from "@sinclair/typebox";
import { optional } from "./optional.ts";
import { KeySelector, ObjectFieldSelector, ResourceFieldSelector, StringList } from "./references.ts";

const EnvVarSource = Type.Object(
  optional({
    configMapKeyRef: KeySelector,
    secretKeyRef: KeySelector,
    fieldRef: ObjectFieldSelector,
    resourceFieldRef: ResourceFieldSelector,
  }),
);

export const EnvVar = Type.Object({
  name: Type.String(),
  ...optional({ value: Type.String(), valueFrom: EnvVarSource }),
});

export const ExecAction = Type.Object({ command: Type.Optional(StringList) });

export const HttpHeader = Type.Object({ name: Type.String(), value: Type.String() });
