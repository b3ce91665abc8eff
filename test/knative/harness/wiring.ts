import { ServiceAccount } from "../../../shared/schema/builtin.ts";
import type { Kind } from "../../../shared/schema/kind.ts";
import type { KubeObject, Stored } from "../../../shared/schema/object.ts";
import { admit } from "./admit.ts";
import { type DataPlane, SYSTEM_NAMESPACE } from "./data-plane.ts";
import { Broker, Channel, type Destination, EventPolicy, type Specified, Subscription, Trigger } from "./kinds.ts";
import type { Machine } from "./machine.ts";

export interface Wiring {
  machine: Machine;
  urls: DataPlane["urls"];
  oidc: boolean;
  /** Where a Trigger's subscriber listens. */
  resolve(namespace: string, destination: Destination): string;
}

type StoredTrigger = Stored<Specified<{ broker: string; subscriber: Destination; delivery?: object }>>;

const ASYNC = "messaging.knative.dev/async-handler";
const READY = [{ type: "Ready", status: "True" }];
const INGRESS_IDENTITY = "mt-broker-ingress-oidc";
const FILTER_AUDIENCE = "mt-broker-filter";
// What Knative's webhook gives a Broker that names no delivery.
const DEFAULT_DELIVERY = { retry: 10, backoffPolicy: "exponential", backoffDelay: "PT0.2S" };

export function brokerAudience(namespace: string, name: string): string {
  return `eventing.knative.dev/broker/${namespace}/${name}`;
}

/**
 * A stand-in for Eventing's controllers, which each need port 8080 and cluster DNS.
 * It gives every Broker the channel, subscribers and status that they would, with loopback addresses.
 */
export async function wireBrokers(wiring: Wiring): Promise<void> {
  const { machine, urls, oidc } = wiring;
  if (oidc) await createIdentity(machine, SYSTEM_NAMESPACE, INGRESS_IDENTITY);
  const triggers = await machine.client.list(Trigger);
  for (const broker of await machine.client.list(Broker)) {
    const { namespace = "", name, annotations = {} } = broker.metadata;
    const own = triggers.filter(({ metadata, spec }) => metadata.namespace === namespace && spec.broker === name);
    const fallback = broker.spec?.delivery ?? DEFAULT_DELIVERY;
    const subscribers = await Promise.all(own.map((trigger) => subscribe(wiring, trigger, fallback)));
    const metadata = { namespace, name, annotations: { [ASYNC]: annotations[ASYNC] ?? "false" } };
    const channel = await machine.client.apply(Channel, { metadata, spec: { subscribers } });
    const address = `${urls.dispatcher}/${namespace}/${name}`;
    const policies = oidc ? [await admitIngress(machine, namespace, name)] : [];
    await setStatus(machine, Channel, channel, { address: { url: address }, policies });
    await setStatus(machine, Broker, broker, {
      address: {
        url: `${urls.ingress}/${namespace}/${name}`,
        ...(oidc && { audience: brokerAudience(namespace, name) }),
      },
      annotations: {
        "knative.dev/channelAddress": address,
        ...(oidc && { "knative.dev/channelAudience": `messaging.knative.dev/inmemorychannel/${namespace}/${name}` }),
      },
    });
  }
}

async function admitIngress(machine: Machine, namespace: string, name: string): Promise<object> {
  const policy = await machine.client.apply(EventPolicy, { metadata: { namespace, name }, spec: {} });
  const from = [`system:serviceaccount:${SYSTEM_NAMESPACE}:${INGRESS_IDENTITY}`];
  await setStatus(machine, EventPolicy, policy, { from });
  return { apiVersion: EventPolicy.apiVersion, name };
}

async function subscribe(wiring: Wiring, trigger: StoredTrigger, fallback: object): Promise<object> {
  const { machine, urls, oidc, resolve } = wiring;
  const { namespace = "", name, uid } = trigger.metadata;
  const { broker, subscriber, delivery = fallback } = trigger.spec;
  const subscriberUri = `${urls.filter}/triggers/${namespace}/${name}/${uid}`;
  const status = { subscriberUri: resolve(namespace, subscriber) };
  if (!oidc) {
    await setStatus(machine, Trigger, trigger, status);
    return { uid, generation: 1, subscriberUri, replyUri: `${urls.ingress}/${namespace}/${broker}`, delivery };
  }
  const auth = await identityOf(machine, trigger);
  await setStatus(machine, Trigger, trigger, { ...status, subscriberAudience: subscriber.audience, auth });
  const [verdict] = await admit([trigger]);
  const metadata = { namespace, name: verdict?.subscription ?? "" };
  await setStatus(machine, Subscription, await machine.client.apply(Subscription, { metadata, spec: {} }), { auth });
  const audiences = { subscriberAudience: FILTER_AUDIENCE, replyAudience: FILTER_AUDIENCE };
  return { uid, generation: 1, subscriberUri, replyUri: `${subscriberUri}/reply`, ...audiences, auth, delivery };
}

/** Creates the ServiceAccount that Knative would, under the name that its own code gives. */
async function identityOf(machine: Machine, object: KubeObject): Promise<{ serviceAccountName: string }> {
  const [verdict] = await admit([object]);
  return createIdentity(machine, object.metadata.namespace ?? "", verdict?.identity ?? "");
}

async function createIdentity(
  machine: Machine,
  namespace: string,
  name: string,
): Promise<{ serviceAccountName: string }> {
  await machine.client.apply(ServiceAccount, { metadata: { namespace, name } });
  return { serviceAccountName: name };
}

export async function setStatus(machine: Machine, kind: Kind, object: Stored, fields: object): Promise<void> {
  const status = { observedGeneration: object.metadata.generation, conditions: READY, ...fields };
  await machine.client.patch(kind, object.metadata, [{ op: "add", path: "/status", value: status }], {
    subresource: "status",
  });
}
