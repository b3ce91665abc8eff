import { type Client, dateTime, defineKind, int64, mapOf, type ObjectOf, reconciledStatus, Type } from "../../index.ts";
import { optional, StringList, StringMap } from "../../schema/kubernetes/index.ts";
import { column } from "./columns.ts";
import { API_VERSION as apiVersion } from "./labels.ts";

const text = Type.String();
const flag = Type.Boolean();

const Subnets = Type.Array(
  Type.Object(optional({ subnetId: text, availabilityZone: text, ipv4Cidr: text, ipv6Cidr: text, isPublic: flag })),
);

export const ClusterConfig = defineKind({
  apiVersion,
  kind: "ClusterConfig",
  plural: "clusterconfigs",
  namespaced: false,
  description: "The cluster's targets, cloud and components. Of several, Apps and Ingresses follow the first by name.",
  schema: Type.Object(
    optional({
      spec: Type.Object(
        optional({
          targets: Type.Array(text, { description: "Environments. Each is a namespace." }),
          cloud: Type.String({ description: "With `aws`, Ingresses are set up for an Application Load Balancer." }),
          enableIpv6: flag,
          componentConfig: mapOf(StringMap),
          version: text,
          kubeVersion: text,
          region: text,
          aws: Type.Object(
            optional({
              vpcId: text,
              vpcCidr: text,
              topology: text,
              availabilityZone: StringList,
              adminGroups: StringList,
            }),
          ),
        }),
      ),
      status: Type.Object(
        optional({
          components: Type.Array(Type.Object({ name: text, version: text })),
          aws: Type.Object(
            optional({
              vpcId: text,
              ipv6Cidr: text,
              publicSubnets: Subnets,
              privateSubnets: Subnets,
              securityGroups: StringList,
              adminRoleArn: text,
              albRoleArn: text,
              nodeRoleArn: text,
            }),
          ),
        }),
        { description: "Written by whoever sets the cluster up." },
      ),
    }),
  ),
});
export type ClusterConfig = ObjectOf<typeof ClusterConfig>;

/** The first by name. */
export async function theClusterConfig(client: Client): Promise<ClusterConfig | undefined> {
  return (await client.page(ClusterConfig, { limit: 1 })).items[0];
}

export const CertificateRef = defineKind({
  apiVersion,
  kind: "CertificateRef",
  plural: "certificaterefs",
  namespaced: false,
  description: "A certificate that the cloud provider holds, for load balancers to use.",
  schema: Type.Object({
    spec: Type.Optional(
      Type.Object({
        domain: Type.String({ description: "A host, or `*.` and a domain." }),
        providerId: Type.String({ description: "On AWS, its ARN." }),
        expiresAt: dateTime(),
        ...optional({ issuer: text, status: text, keyAlgorithm: text, signatureAlgorithm: text }),
      }),
    ),
  }),
});
export type Certificate = NonNullable<ObjectOf<typeof CertificateRef>["spec"]>;

export const Nodepool = defineKind({
  apiVersion,
  kind: "Nodepool",
  plural: "nodepools",
  namespaced: false,
  description: "An EKS node group. Its status lists the nodes that are ready; its spec is only a record.",
  columns: [
    column("AutoScale", ".spec.autoscale", "boolean"),
    column("MachineType", ".spec.machineType"),
    column("MinSize", ".spec.minSize", "integer"),
    column("MaxSize", ".spec.maxSize", "integer"),
    column("NumReady", ".status.numReady", "integer"),
  ],
  schema: Type.Object(
    optional({
      spec: Type.Object(
        optional({
          autoscale: flag,
          minSize: int64(),
          maxSize: int64(),
          machineType: text,
          diskSizeGiB: Type.Integer(),
          requiresGPU: flag,
          aws: Type.Object(optional({ amiType: text, sshKeypair: text, connectFromAnywhere: flag })),
        }),
      ),
      status: reconciledStatus(
        optional({ nodes: StringList, numReady: Type.Integer(), aws: Type.Object(optional({ asgId: text })) }),
      ),
    }),
  ),
});

export const LinkedServiceAccount = defineKind({
  apiVersion,
  kind: "LinkedServiceAccount",
  plural: "linkedserviceaccounts",
  namespaced: false,
  description: "A record of ServiceAccounts that are linked to an IAM role. Nothing reconciles it.",
  schema: Type.Object(
    optional({
      spec: Type.Object({ targets: StringList, aws: Type.Optional(Type.Object({ policyArns: StringList })) }),
      status: Type.Object(optional({ linkedTargets: StringList })),
    }),
  ),
});
