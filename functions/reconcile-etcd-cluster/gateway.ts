import { ApiError, type Context, type Key, messageOf, type Transport } from "../../shared/index.ts";
import { type Credentials, dial, isRemoteFailure, resolverFor } from "../../shared/systems/matrix/dial.ts";
import { etcdClientAddress } from "../../shared/systems/matrix/names.ts";
import { ORDINALS, peerAddress } from "./objects.ts";

export interface Member {
  /** 64 bits, so it stays text. */
  id: string;
  /** -1 if its peer URL is no pod's. */
  ordinal: number;
  isLearner: boolean;
  hasStarted: boolean;
}

interface MemberList {
  members?: { ID: string; peerURLs?: string[]; clientURLs?: string[]; isLearner?: boolean }[];
}

/** etcd is down, or not ready for this change. Unlike a failure of the host's API, that is a state to report. */
export class EtcdFailure extends Error {}

function asEtcdFailure(error: unknown): never {
  if (!isRemoteFailure(error)) throw error;
  throw new EtcdFailure((error instanceof ApiError && error.status.message) || messageOf(error));
}

/** etcd's membership API, through its JSON gateway. Each call returns the members that result, by ordinal. */
export class Gateway {
  readonly #raw: Transport;
  readonly #peerUrls: string[];

  private constructor(raw: Transport, peerUrls: string[]) {
    this.#raw = raw;
    this.#peerUrls = peerUrls;
  }

  static async open(cluster: Key, credentials: Credentials, context: Context): Promise<Gateway> {
    const { raw } = await dial(context, etcdClientAddress(cluster), credentials).catch(asEtcdFailure);
    const resolve = await resolverFor(context.env);
    const addresses = ORDINALS.map((ordinal) => peerAddress(cluster, ordinal));
    const peerUrls = addresses.map((address) => `https://${resolve(address) ?? address}`);
    return new Gateway(raw, peerUrls);
  }

  list(): Promise<Member[]> {
    // Otherwise a member that lags could answer with an old list.
    return this.#call("list", { linearizable: true });
  }

  addLearner(ordinal: number): Promise<Member[]> {
    return this.#call("add", { peerURLs: [this.#peerUrls[ordinal]], isLearner: true });
  }

  promote(id: string): Promise<Member[]> {
    return this.#call("promote", { ID: id });
  }

  /** If another call has removed it already, this fails, and the next list shows it gone. */
  remove(id: string): Promise<Member[]> {
    return this.#call("remove", { ID: id });
  }

  async #call(verb: string, body: object): Promise<Member[]> {
    const request = { method: "POST", path: `/v3/cluster/member/${verb}`, body, readOnly: verb === "list" } as const;
    const { members } = (await this.#raw.send(request).catch(asEtcdFailure)) as MemberList;
    if (!members?.length) throw new EtcdFailure("etcd listed no members");
    return members
      .map(({ ID, peerURLs = [], clientURLs = [], isLearner = false }) => ({
        id: ID,
        ordinal: this.#peerUrls.findIndex((url) => peerURLs.includes(url)),
        isLearner,
        // A founding member has its name from the outset, and its client URLs only once it has run.
        hasStarted: clientURLs.length > 0,
      }))
      .sort((a, b) => a.ordinal - b.ordinal);
  }
}
