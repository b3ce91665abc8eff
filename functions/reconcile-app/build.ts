import type { Context } from "../../shared/index.ts";
import { type Image, imageLabels, imageReference } from "../../shared/systems/konstellation/builds.ts";
import { type AppSpec, Build } from "../../shared/systems/konstellation/kinds.ts";
import { LATEST_BUILD } from "../../shared/systems/konstellation/labels.ts";
import { sha1 } from "../../shared/systems/konstellation/names.ts";

export function imageOf({ registry = "", image, imageTag = "" }: AppSpec): Image {
  return { registry, image, tag: imageTag };
}

export function buildName(image: Image, attempt = 0): string {
  const readable = `${image.image}${image.tag && `-${image.tag}`}`.toLowerCase().replace(/[^a-z0-9-]/g, "-");
  const hash = sha1(`${image.registry}:${imageReference(image)}${"#".repeat(attempt)}`);
  return `${readable.slice(0, 58)}-${hash.slice(0, 4)}`.replace(/^-+/, "");
}

/** Returns the Build's name. Four hex digits can collide, and another image's Build must never be deployed. */
export async function ensureBuild(image: Image, { ensure }: Context): Promise<string> {
  const labels = { ...imageLabels(image), ...LATEST_BUILD };
  const spec = { ...image, createdAt: { seconds: 0, nanos: 0 } };
  for (let attempt = 0; ; attempt++) {
    const name = buildName(image, attempt);
    const build = await ensure(Build, { metadata: { name, labels }, spec }, { ownerless: true });
    if (build.spec && imageReference(build.spec) === imageReference(image)) return name;
  }
}
