import { type Client, type Labels, ReconcileError, type Stored } from "../../index.ts";
import { Build, type BuildSpec } from "./kinds.ts";
import { Label } from "./labels.ts";

export type Image = Pick<BuildSpec, "registry" | "image" | "tag">;

export function imageReference({ registry, image, tag }: Image): string {
  return `${registry && `${registry}/`}${image}${tag && `:${tag}`}`;
}

/** Equal for the Builds of one image. */
export function imageLabels({ registry, image }: Image): Labels {
  return { [Label.buildRegistry]: labelValue(registry), [Label.buildImage]: labelValue(image) };
}

function labelValue(text: string): string {
  return text
    .slice(0, 63)
    .replace(/[^\w.-]/g, "_")
    .replace(/^[_.-]+|[_.-]+$/g, "");
}

export async function requireBuild(client: Client, name: string): Promise<Stored<Build> & { spec: BuildSpec }> {
  const build = await client.get(Build, { name });
  if (!build?.spec) throw new ReconcileError("MissingBuild", `There is no Build ${name}`);
  return { ...build, spec: build.spec };
}
