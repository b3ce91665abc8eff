import { setTimeout as sleep } from "node:timers/promises";
import { connectTo } from "../../shared/client/transport.ts";
import { Client, type Stored, timestamp } from "../../shared/index.ts";
import { NimbusPolicy, SecurityIntent, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { forEachIndex, type Observer, type Stand, secondsFor } from "../harness/index.ts";
import { reference } from "./subjects.ts";

const namespace = "default";
/** Apart from the burst's, so that a fan-out's size is the burst's. */
const SINGLE_INTENT = "single";
const SHARED_INTENT = "shared";

function rulesFor(action: string): NonNullable<NimbusPolicy["spec"]>["rules"] {
  return [{ id: "dnsManipulation", rule: { action } }];
}

/** What is done to a cluster, and how its end is seen: the same for Lull, the peer and the floor. */
export class Workloads {
  readonly #stand: Stand;
  readonly #client: Client;
  #floorClient: Client | undefined;
  #bindings!: Observer<SecurityIntentBinding>;
  #floorPolicies: Stored<NimbusPolicy>[] = [];
  #created = 0;
  #edits = 0;

  constructor(stand: Stand) {
    this.#stand = stand;
    this.#client = stand.cluster.client;
  }

  async prepare(): Promise<this> {
    for (const name of [SINGLE_INTENT, SHARED_INTENT]) {
      const spec = { intent: { id: "dnsManipulation", action: "Block" } };
      await this.#client.create(SecurityIntent, { metadata: { name }, spec });
    }
    this.#bindings = await this.#stand.observe(SecurityIntentBinding);
    // The API server holds back creates for the first five seconds of a CRD's life.
    await sleep(5000);
    return this;
  }

  /** Creates one binding, and waits for its status. */
  async single(name: string): Promise<void> {
    const done = this.#bindings.until(1, (binding) => binding.metadata.name === name && isSettled(binding));
    await Promise.all([done, this.#create(name, SINGLE_INTENT)]);
  }

  /** Seconds from the first create until all have their status. With `asFloor`, this client makes the operator's writes. */
  burst(count: number, asFloor = false): Promise<number> {
    const first = this.#created;
    this.#created += count;
    const done = this.#bindings.until(count, isSettled);
    const create = async (index: number): Promise<void> => {
      const binding = await this.#create(`binding-${first + index}`, SHARED_INTENT);
      if (asFloor) await this.#settleByHand(binding);
    };
    return secondsFor(() => Promise.all([done, forEachIndex(count, create)]));
  }

  /** Seconds from editing the intent until every policy has the new action. */
  async fanOut(asFloor = false): Promise<number> {
    const action = "Audit";
    const policies = await this.#stand.observe(NimbusPolicy);
    const done = policies.until(this.#created, ({ spec }) => spec?.rules[0]?.rule.action === action);
    const rewrite = (index: number): Promise<unknown> => {
      const policy = this.#floorPolicies[index] as Stored<NimbusPolicy>;
      return this.#floor.replace(NimbusPolicy, {
        ...policy,
        spec: { selector: {}, ...policy.spec, rules: rulesFor(action) },
      });
    };
    const seconds = await secondsFor(async () => {
      await this.#client.patch(SecurityIntent, { name: SHARED_INTENT }, { spec: { intent: { action } } });
      if (asFloor) await forEachIndex(this.#created, rewrite);
      await done;
    });
    policies.stop();
    return seconds;
  }

  /** Milliseconds from editing one binding's selector until its status has followed, which is after its policy. */
  async oneChange(name: string): Promise<number> {
    const app = `edit-${++this.#edits}`;
    const selector = { workloadSelector: { matchLabels: { app } } };
    const done = this.#bindings.until(
      1,
      (each) => each.spec?.selector.workloadSelector?.matchLabels?.app === app && isSettled(each),
    );
    const edit = (): Promise<unknown> =>
      this.#client.patch(SecurityIntentBinding, { namespace, name }, { spec: { selector } });
    const seconds = await secondsFor(() => Promise.all([done, edit()]));
    // Lets echoes and confirming reads end, so that each change meets a quiet operator.
    await sleep(20);
    return seconds * 1000;
  }

  async changes(name: string, count: number): Promise<number[]> {
    const latencies: number[] = [];
    while (latencies.length < count) latencies.push(await this.oneChange(name));
    return latencies;
  }

  get #floor(): Client {
    const { cluster } = this.#stand;
    const { url: server, ca } = cluster.plane;
    this.#floorClient ??= new Client(
      connectTo({ server, ca, token: cluster.tokenOf(reference.system, reference.name) }),
    );
    return this.#floorClient;
  }

  #create(name: string, intent: string): Promise<Stored<SecurityIntentBinding>> {
    const spec = { intents: [{ name: intent }], selector: { workloadSelector: { matchLabels: { app: name } } } };
    return this.#client.create(SecurityIntentBinding, { metadata: { namespace, name }, spec });
  }

  async #settleByHand(binding: Stored<SecurityIntentBinding>): Promise<void> {
    const { name, uid } = binding.metadata;
    const { apiVersion, kind } = SecurityIntentBinding;
    const lastUpdated = timestamp();
    const policy = await this.#floor.create(NimbusPolicy, {
      metadata: {
        namespace,
        name,
        ownerReferences: [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }],
      },
      spec: { rules: rulesFor("Block"), selector: { matchLabels: { app: name } } },
    });
    const policyStatus = { status: "Created", lastUpdated, numberOfAdapterPolicies: 0 };
    this.#floorPolicies.push(
      await this.#floor.patch(NimbusPolicy, policy.metadata, { status: policyStatus }, { subresource: "status" }),
    );
    const status = {
      ...{ status: "Created", lastUpdated, numberOfBoundIntents: 1, boundIntents: [SHARED_INTENT], nimbusPolicy: name },
      observedGeneration: 1,
      conditions: [
        {
          type: "Ready",
          status: "True" as const,
          reason: "Ready",
          lastTransitionTime: lastUpdated,
          observedGeneration: 1,
        },
      ],
    };
    await this.#floor.replace(SecurityIntentBinding, { ...binding, status }, { subresource: "status" });
  }
}

function isSettled({ metadata, status }: SecurityIntentBinding): boolean {
  return status?.nimbusPolicy === metadata.name && status.observedGeneration === metadata.generation;
}
