import { randomUUID } from "node:crypto";
import protobuf from "protobufjs";
import { organizationOf } from "../../shared/systems/apk/rows.ts";
import type { Message } from "./view.ts";

export const STREAM_PATH = "/discovery.service.apkmgt.EventStreamService/StreamEvents";

// Text, and not a .proto file, so that it is part of the bundle. The stream's request carries nothing of use.
const SCHEMA = `
  syntax = "proto3";
  package wso2.discovery.subscription;

  message Event {
    string uuid = 1;
    int64 timeStamp = 2;
    string type = 3;
    Application application = 4;
    ApplicationMapping applicationMapping = 5;
    ApplicationKeyMapping applicationKeyMapping = 6;
    Subscription subscription = 7;
  }
  message Application {
    string uuid = 1;
    string name = 2;
    string owner = 3;
    string organization = 4;
    map<string, string> attributes = 5;
  }
  message ApplicationMapping {
    string uuid = 1;
    string applicationRef = 2;
    string subscriptionRef = 3;
    string organization = 4;
  }
  message ApplicationKeyMapping {
    string applicationUUID = 1;
    string securityScheme = 2;
    string applicationIdentifier = 3;
    string keyType = 4;
    string envID = 5;
    int64 timestamp = 6;
    string organization = 7;
  }
  message Subscription {
    string subStatus = 1;
    string uuid = 2;
    string organization = 3;
    SubscribedAPI subscribedApi = 4;
    string ratelimitTier = 5;
  }
  message SubscribedAPI {
    string name = 1;
    string version = 2;
  }
`;
const WireEvent = protobuf.parse(SCHEMA, { keepCase: true }).root.lookupType("Event");

const PAYLOADS = {
  application: { prefix: "APPLICATION", field: "application" },
  subscription: { prefix: "SUBSCRIPTION", field: "subscription" },
  key: { prefix: "APPLICATION_KEY_MAPPING", field: "applicationKeyMapping" },
  mapping: { prefix: "APPLICATION_MAPPING", field: "applicationMapping" },
};

/** Makes an enforcer fetch the four listings. */
export const ALL_EVENTS = "ALL_EVENTS";
export type Outgoing = Message | typeof ALL_EVENTS;

export function encodeEvent(outgoing: Outgoing): Buffer {
  const fields = outgoing === ALL_EVENTS ? { type: ALL_EVENTS } : fieldsOf(outgoing);
  return Buffer.from(WireEvent.encode({ uuid: randomUUID(), timeStamp: Date.now(), ...fields }).finish());
}

/** A delete carries the whole row too: the enforcer crashes on less. */
function fieldsOf(message: Message): object {
  const { prefix, field } = PAYLOADS[message.type];
  return { type: `${prefix}_${message.action}`, [field]: { ...message.row, organization: organizationOf(message) } };
}
