import protobuf from "protobufjs";
import type { Row, WireEvent } from "./tables.ts";

/** Fields in the order of their numbers, written apart from the bridge's definition so that a slip in either shows. */
type Layout = (string | [name: string, layout: Layout])[];

const EVENT: Layout = [
  "uuid",
  "timeStamp",
  "type",
  ["application", ["uuid", "name", "owner", "organization", ["attributes", ["key", "value"]]]],
  ["applicationMapping", ["uuid", "applicationRef", "subscriptionRef", "organization"]],
  [
    "applicationKeyMapping",
    ["applicationUUID", "securityScheme", "applicationIdentifier", "keyType", "envID", "timestamp", "organization"],
  ],
  ["subscription", ["subStatus", "uuid", "organization", ["subscribedApi", ["name", "version"]], "ratelimitTier"]],
];

function decode(bytes: Uint8Array, layout: Layout): Row {
  const reader = protobuf.Reader.create(bytes);
  const fields: Row = {};
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const field = layout[(tag >>> 3) - 1];
    if (!field) throw new Error(`There is no field ${tag >>> 3}`);
    if (typeof field === "string") {
      fields[field] = (tag & 7) === 0 ? Number(String(reader.int64())) : reader.string();
      continue;
    }
    const [name, inner] = field;
    const value = decode(reader.bytes(), inner);
    fields[name] = name === "attributes" ? { ...(fields[name] as Row), [String(value.key)]: value.value } : value;
  }
  return fields;
}

export function decodeEvent(bytes: Uint8Array): WireEvent {
  return decode(bytes, EVENT) as WireEvent;
}

export function encodeRequest(event: string): Buffer {
  return Buffer.from(protobuf.Writer.create().uint32(10).string(event).finish());
}
