apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: monitoring
resources:
  - alerts.yaml
  - pod-monitor.yaml
configMapGenerator:
  - name: lull-dashboard
    files:
      - lull.json=dashboard.json
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
