import type { TargetSpec } from "../../shared/systems/konstellation/kinds.ts";
import { placementLabels } from "../../shared/systems/konstellation/labels.ts";
import { RULE_LABELS, type ThirdPartyObject } from "../../shared/systems/konstellation/third-party.ts";
import { metadataFor } from "./routing.ts";

export function serviceMonitorFor(spec: TargetSpec): ThirdPartyObject | undefined {
  const endpoints = spec.prometheus?.endpoints;
  if (!spec.ports?.length || !endpoints?.length) return undefined;
  return {
    metadata: metadataFor(spec),
    spec: {
      selector: { matchLabels: placementLabels(spec) },
      namespaceSelector: { matchNames: [spec.target] },
      endpoints,
    },
  };
}

export function prometheusRuleFor(spec: TargetSpec): ThirdPartyObject | undefined {
  const rules = spec.prometheus?.rules;
  if (!rules?.length) return undefined;
  const metadata = metadataFor(spec);
  return {
    metadata: { ...metadata, labels: { ...metadata.labels, ...RULE_LABELS } },
    spec: { groups: [{ name: spec.app, rules }] },
  };
}
