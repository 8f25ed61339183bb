# Prometheus alert rules. docs/operations.md says what to do about each one.
# They depend on no job name: each scrape job that finds Skyjo replicas is judged by itself.
#
# A counter does not exist until its first event, which increase() therefore misses.
# Where one event matters, `x unless x offset` catches it.
groups:
  - name: skyjo
    rules:
      - alert: SkyjoDown
        expr: |
          count by (job) (last_over_time(skyjo_store_up[1h])) unless count by (job) (skyjo_store_up)
          or absent_over_time(skyjo_store_up[1h])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Skyjo replica can be scraped.

      - alert: SkyjoReplicaDown
        expr: up == 0 and on (job, instance) last_over_time(skyjo_store_up[1d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Replica {{ $labels.instance }} cannot be scraped.

      - alert: SkyjoStoreDown
        expr: count by (job) (skyjo_store_up == 0)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The store is down or unsafe or being migrated for {{ $value }} of the replicas.

      - alert: SkyjoStoreFull
        expr: |
          sum by (job) (
            increase(skyjo_calls_total{reason="STORE_FULL"}[5m]) > 0
            or skyjo_calls_total{reason="STORE_FULL"} unless skyjo_calls_total offset 5m
          )
        labels: {severity: critical}
        annotations:
          summary: The store is full, so moves and new games are refused.

      - alert: SkyjoCallsFailing
        expr: |
          sum by (job) (rate(skyjo_calls_total{reason=~"STORE_UNAVAILABLE|INTERNAL"}[5m]))
          / sum by (job) (rate(skyjo_calls_total[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls fail through no fault of the caller."

      - alert: SkyjoOverloaded
        expr: |
          sum by (job) (rate(skyjo_calls_total{reason="OVERLOADED"}[5m]))
          / sum by (job) (rate(skyjo_calls_total[5m])) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls are refused as overload. Add replicas."

      # SuggestMove is left out: a hint takes as long as the bot thinks.
      - alert: SkyjoSlowCalls
        expr: |
          histogram_quantile(0.99, sum by (job, le) (rate(skyjo_call_seconds_bucket{method!="SuggestMove"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One call in a hundred takes more than 250 ms.

      - alert: SkyjoDueWorkLate
        expr: histogram_quantile(0.99, sum by (job, kind, le) (rate(skyjo_due_late_seconds_bucket[5m]))) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Due work ({{ $labels.kind }}) is more than 2.5 s late one time in a hundred.

      - alert: SkyjoWebhooksBehind
        expr: max by (job, type) (skyjo_webhook_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.type }} webhook has been undelivered for {{ $value | humanizeDuration }}.

      - alert: SkyjoInternalError
        expr: |
          sum by (job) (
            increase(skyjo_calls_total{reason="INTERNAL"}[15m]) > 0
            or skyjo_calls_total{reason="INTERNAL"} unless skyjo_calls_total offset 15m
            or increase(skyjo_due_failures_total{reason="INTERNAL"}[15m]) > 0
            or skyjo_due_failures_total{reason="INTERNAL"} unless skyjo_due_failures_total offset 15m
          )
        labels: {severity: warning}
        annotations:
          summary: The server met a bug. Its log has the trace.

      - alert: SkyjoUnreadableGame
        expr: |
          sum by (job) (
            increase(skyjo_calls_total{reason="UNREADABLE_GAME"}[15m]) > 0
            or skyjo_calls_total{reason="UNREADABLE_GAME"} unless skyjo_calls_total offset 15m
            or increase(skyjo_due_failures_total{reason="UNREADABLE_GAME"}[15m]) > 0
            or skyjo_due_failures_total{reason="UNREADABLE_GAME"} unless skyjo_due_failures_total offset 15m
          )
        labels: {severity: warning}
        annotations:
          summary: A stored game is damaged, or was written by a newer release.
