import { BlockList, isIPv4 } from "node:net";
import { isDnsLabel, isDnsSubdomain, ReconcileError } from "../../index.ts";
import { TENANT } from "./names.ts";
import type { FaultReason, Rule } from "./review.ts";

export const MAX_ETCD_NAME = 52;
export const MAX_MASTER_NAME = 63;
const MAX_ADDRESSES = 32;
const MAX_TEXT = 255;

export function isServiceName(name: string, maxLength: number): boolean {
  return name.length <= maxLength && isDnsLabel(name) && /^[a-z]/.test(name);
}

export function serviceNameRule(maxLength: number): string {
  return `start with a letter, and have at most ${maxLength} lower-case letters, digits and hyphens`;
}

export function requireServiceName(name: string, maxLength: number): void {
  if (isServiceName(name, maxLength)) return;
  throw new ReconcileError("InvalidSpec", `The name ${name} must ${serviceNameRule(maxLength)}`);
}

export function matching(field: string, pattern: RegExp, must: string, reason?: FaultReason): Rule<string> {
  return { field, must, reason, test: (value) => value.length <= MAX_TEXT && pattern.test(value) };
}

export function among(field: string, values: string[], reason?: FaultReason): Rule<string> {
  return { field, reason, must: `be ${values.join(" or ")}`, test: (value) => values.includes(value) };
}

export function replicasUpTo(most: number): Rule<number> {
  return { field: "replicas", must: `be from 1 to ${most}`, test: (value) => value >= 1 && value <= most };
}

export function imageName(field: string): Rule<string> {
  const pattern = /^[a-zA-Z0-9][a-zA-Z0-9.-]*(:\d+)?(\/[a-z0-9][a-z0-9._-]*)*$/;
  return matching(field, pattern, "form an image name, with no scheme, tag or digest");
}

const POWERS = "kMGTP";

/** The bytes in a quantity such as 8Gi or 500M, or NaN. The API server stores 1.2Gi in thousandths, as 1288490188800m. */
export function bytesIn(quantity: string): number {
  const [, amount, unit = ""] = /^(\d{1,19}(?:\.\d{1,6})?)([KMGTP]i|[mkMGTP])?$/.exec(quantity) ?? [];
  const power = unit === "m" ? -1 : unit ? POWERS.indexOf(unit.charAt(0).replace("K", "k")) + 1 : 0;
  return Math.round(Number(amount) * (unit.endsWith("i") ? 1024 : 1000) ** power);
}

function parseCidr(cidr: string): { address: string; prefix: number } {
  const [, address = "", prefix] = /^([\d.]{7,15})\/([1-9]\d?)$/.exec(cidr) ?? [];
  return { address, prefix: Number(prefix) };
}

function subnets(...cidrs: string[]): BlockList {
  const list = new BlockList();
  for (const { address, prefix } of cidrs.map(parseCidr)) list.addSubnet(address, prefix);
  return list;
}

/** Unspecified, loopback, link-local, multicast and reserved: the API refuses them as endpoints. */
const UNREACHABLE = subnets("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3");

export function isReachableAddress(address: string): boolean {
  if (isIPv4(address)) return !UNREACHABLE.check(address);
  // Resolvers read a name that ends in a number, such as 127.1, as an address.
  return isDnsSubdomain(address) && !/^(localhost|\d+|0x[\da-f]*)$/.test(address.split(".").at(-1) ?? "");
}

export const addressList: Rule<string[]> = {
  field: "expose.node",
  must: `hold at most ${MAX_ADDRESSES} IPv4 addresses or lower-case DNS names, none of them loopback, link-local or multicast`,
  test: (addresses) => addresses.length <= MAX_ADDRESSES && addresses.every(isReachableAddress),
};

export function podNetwork(field: string): Rule<string> {
  return {
    field,
    must: `be an IPv4 network from /8 to /23, outside ${TENANT.serviceCidr}`,
    test(cidr: string): boolean {
      const { address, prefix } = parseCidr(cidr);
      if (!isIPv4(address) || prefix < 8 || prefix > 23 || UNREACHABLE.check(address)) return false;
      const hostBits = address.split(".").reduce((sum, part) => sum * 256 + Number(part), 0) % 2 ** (32 - prefix);
      return hostBits === 0 && !subnets(TENANT.serviceCidr).check(address) && !subnets(cidr).check(TENANT.apiAddress);
    },
  };
}

export function minorOf(version: string): number {
  return Number(version.split(".")[1]);
}
