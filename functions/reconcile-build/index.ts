import { defineReconciler, isPaused, matchesLabels, ready, type Stored } from "../../shared/index.ts";
import { Build } from "../../shared/systems/konstellation/kinds.ts";
import { LATEST_BUILD, Label } from "../../shared/systems/konstellation/labels.ts";
import { findByLabel } from "../../shared/systems/konstellation/lookup.ts";
import { oldestFirst } from "../../shared/systems/konstellation/order.ts";
import { konstellation } from "../../shared/systems/konstellation/system.ts";

export default defineReconciler({
  name: "build",
  system: konstellation,
  for: Build,
  uses: [{ kind: Build, verbs: ["patch"] }],

  async reconcile(build, { client, patch }) {
    const { labels = {} } = build.metadata;
    if (!matchesLabels(LATEST_BUILD, labels)) return ready();
    const image = labels[Label.buildImage];
    const wanted = { ...LATEST_BUILD, ...(image && { [Label.buildImage]: image }) };
    const listed = await findByLabel(client, Build, { labels: wanted, known: [build.metadata.name] });
    const rivals = listed.filter((other) => imageOf(other) === imageOf(build)).sort(oldestFirst);
    for (const older of rivals.slice(0, -1)) {
      if (!isPaused(older)) await patch(Build, older, { metadata: { labels: { [Label.buildType]: null } } });
    }
    return ready();
  },
});

function imageOf({ metadata: { labels = {} } }: Stored): string {
  return `${labels[Label.buildRegistry] ?? ""}/${labels[Label.buildImage] ?? ""}`;
}
