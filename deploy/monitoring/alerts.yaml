apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: lull
spec:
  groups:
    # A function at zero has no metrics, so all but the last rule read the relay's.
    - name: lull
      rules:
        - alert: LullRelayDown
          expr: |
            max by (namespace) (max_over_time(up{job="lull", container="relay"}[6h])) == 1
            unless max by (namespace) (up{job="lull", container="relay"}) == 1
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: Nothing in {{ $labels.namespace }} is being reconciled, because its relay is down.
            description: Run `kubectl describe deployment/relay -n {{ $labels.namespace }}`.
        - alert: LullDeliveriesFailing
          expr: |
            sum by (namespace, controller) (rate(lull_deliveries_total{result="error"}[5m])) > 0
            unless sum by (namespace, controller) (rate(lull_deliveries_total{result="success"}[5m])) > 0
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: No event reaches {{ $labels.controller }}.
            description: Run `kubectl get broker,trigger,ksvc -n {{ $labels.namespace }}`, and read the relay's log.
        - alert: LullSweepsUnanswered
          expr: sum by (namespace, controller) (increase(lull_sweeps_total{reason="unanswered"}[5m])) > 0
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: The Broker takes events for {{ $labels.controller }}, but no reply comes back.
            description: Its Trigger or the relay's is not ready. Run `kubectl get trigger -n {{ $labels.namespace }}`.
        - alert: LullReconcilesFailing
          expr: sum by (namespace, controller) (increase(workqueue_retries_total{job="lull"}[10m])) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $labels.controller }} keeps retrying."
            description: Run `lull status -A` to see which objects fail, and why.
        - alert: LullBacklog
          expr: max by (namespace, controller) (workqueue_depth{job="lull"}) > 100
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value }} events wait for {{ $labels.controller }}."
            description: Look at its reconcile time and the API server's 429s, then raise its max-scale.
        - alert: LullWatchFailing
          expr: sum by (namespace, kind) (increase(lull_watch_reconnects_total[5m])) > 10
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: The relay in {{ $labels.namespace }} cannot watch {{ $labels.kind }}.
            description: Its log names the cause, which is often a missing permission.
        - alert: LullReconcilesSlow
          expr: |
            histogram_quantile(0.99, sum by (namespace, controller, le) (
              rate(controller_runtime_reconcile_time_seconds_bucket{job="lull"}[10m])
            )) > 30
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Reconciles of {{ $labels.controller }} come close to their deadline.
            description: Find the slow objects by the `ms` field of its log.
