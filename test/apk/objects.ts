import type { Kind, KubeObject, ObjectOf } from "../../shared/index.ts";
import { Application, ApplicationMapping, Subscription } from "../../shared/systems/apk/kinds.ts";

export function named(name: string): { namespace: string; name: string } {
  return { namespace: "apk", name };
}

function head({ apiVersion, kind }: Kind, name: string): KubeObject {
  return { apiVersion, kind, metadata: named(name) };
}

/** A client id that ends in `sbx` is a sandbox key. */
export function schemes(...clientIds: string[]): object {
  const keyTypeOf = (appId: string): string => (appId.endsWith("sbx") ? "SANDBOX" : "PRODUCTION");
  return {
    oauth2: { environments: clientIds.map((appId) => ({ envId: "Default", keyType: keyTypeOf(appId), appId })) },
  };
}

export function application(name: string, clientIds: string[] = [], spec = {}): ObjectOf<typeof Application> {
  const securitySchemes = schemes(...clientIds);
  return { ...head(Application, name), spec: { name, owner: "alice", organization: "acme", securitySchemes, ...spec } };
}

export function subscription(name: string, spec = {}): ObjectOf<typeof Subscription> {
  const grant = { api: { name: "orders", version: "^v1$" }, ratelimitRef: { name: "gold", level: "application" } };
  return {
    ...head(Subscription, name),
    spec: { organization: "acme", subscriptionStatus: "ACTIVE", ...grant, ...spec },
  };
}

export function mapping(
  name: string,
  applicationRef: string,
  subscriptionRef: string,
): ObjectOf<typeof ApplicationMapping> {
  return { ...head(ApplicationMapping, name), spec: { applicationRef, subscriptionRef } };
}

export const shop = application("shop", ["key-prod", "key-sbx"], { name: "Shop", attributes: { team: "web" } });
export const ordersGold = subscription("orders-gold");
export const shopOrders = mapping("shop-orders", "shop", "orders-gold");
export const story = [shop, ordersGold, shopOrders];
