# For `promtool test rules`. Series have one value a minute.
rule_files: [../../deploy/monitoring/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a healthy service raises nothing, whatever its callers get wrong and whatever else is down
    interval: 1m
    input_series:
      - {series: 'up{job="s", instance="a"}', values: 1x40}
      - {series: 'up{job="other", instance="a"}', values: 0x40}
      - {series: 'skyjo_store_up{job="s", instance="a"}', values: 1x30 0 1x9}
      - {series: 'skyjo_calls_total{job="s", reason="OK"}', values: 0+1000x40}
      - {series: 'skyjo_calls_total{job="s", reason="NOT_YOUR_TURN"}', values: 0+500x40}
      - {series: 'skyjo_calls_total{job="s", reason="SHUTTING_DOWN"}', values: 0+100x40}
      - {series: 'skyjo_calls_total{job="s", method="OpenSession", reason="CANCELLED"}', values: 0+100x40}
      - {series: 'skyjo_calls_total{job="s", method="OpenSession", reason="REQUEST_TOO_SLOW"}', values: 0+100x40}
      - {series: 'skyjo_calls_total{job="s", reason="STORE_UNAVAILABLE"}', values: 0+5x40}
      - {series: 'skyjo_calls_total{job="s", reason="OVERLOADED"}', values: 0+5x40}
      - {series: 'skyjo_call_seconds_bucket{job="s", method="MakeMove", le="0.25"}', values: 0+995x40}
      - {series: 'skyjo_call_seconds_bucket{job="s", method="MakeMove", le="1.0"}', values: 0+1000x40}
      - {series: 'skyjo_call_seconds_bucket{job="s", method="MakeMove", le="+Inf"}', values: 0+1000x40}
      - {series: 'skyjo_call_seconds_bucket{job="s", method="SuggestMove", le="0.25"}', values: 0x40}
      - {series: 'skyjo_call_seconds_bucket{job="s", method="SuggestMove", le="1.0"}', values: 0+100x40}
      - {series: 'skyjo_call_seconds_bucket{job="s", method="SuggestMove", le="+Inf"}', values: 0+100x40}
      - {series: 'skyjo_due_late_seconds_bucket{job="s", kind="timeout", le="2.5"}', values: 0+995x40}
      - {series: 'skyjo_due_late_seconds_bucket{job="s", kind="timeout", le="15.0"}', values: 0+1000x40}
      - {series: 'skyjo_due_late_seconds_bucket{job="s", kind="timeout", le="+Inf"}', values: 0+1000x40}
      - {series: 'skyjo_webhook_lag_seconds{job="s", type="game.ended"}', values: 0+60x8 0x31}
    promql_expr_test:
      - {expr: 'last_over_time(ALERTS{alertstate="firing"}[40m])', eval_time: 40m, exp_samples: []}

  - name: losing one replica warns, and losing the last one pages, however long it lasts
    interval: 1m
    input_series:
      - {series: 'up{job="s", instance="a"}', values: 1 0x90}
      - {series: 'skyjo_store_up{job="s", instance="a"}', values: 1 stale}
      - {series: 'skyjo_store_up{job="s", instance="b"}', values: 1x10 stale}
    alert_rule_test:
      - {alertname: SkyjoReplicaDown, eval_time: 4m}
      - alertname: SkyjoReplicaDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {job: s, instance: a, severity: warning}
            exp_annotations: {summary: Replica a cannot be scraped.}
      - {alertname: SkyjoDown, eval_time: 10m}
      - alertname: SkyjoDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: {job: s, severity: critical}
            exp_annotations: &down {summary: No Skyjo replica can be scraped.}
      - alertname: SkyjoDown
        eval_time: 90m
        exp_alerts: [{exp_labels: {severity: critical}, exp_annotations: *down}]

  - name: a store that stays silent pages once for all replicas
    interval: 1m
    input_series:
      - {series: 'skyjo_store_up{job="s", instance="a"}', values: 1 0x5 1}
      - {series: 'skyjo_store_up{job="s", instance="b"}', values: 1 0x5 1}
    alert_rule_test:
      - alertname: SkyjoStoreDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {job: s, severity: critical}
            exp_annotations: {summary: The store is down or unsafe or being migrated for 2 of the replicas.}
      - {alertname: SkyjoStoreDown, eval_time: 7m}

  - name: the first event of its kind is noticed, is forgotten, and so is the next
    interval: 1m
    input_series:
      - {series: 'skyjo_calls_total{job="s", reason="STORE_FULL"}', values: _x20 1x29 2x20}
      - {series: 'skyjo_calls_total{job="s", reason="INTERNAL"}', values: _x20 1x50}
      - {series: 'skyjo_due_failures_total{job="s", reason="INTERNAL"}', values: 1x49 2x20}
      - {series: 'skyjo_calls_total{job="s", reason="UNREADABLE_GAME"}', values: 1x49 2x20}
      - {series: 'skyjo_due_failures_total{job="s", reason="UNREADABLE_GAME"}', values: _x20 1x50}
    alert_rule_test:
      - alertname: SkyjoStoreFull
        eval_time: 21m
        exp_alerts: &full
          - exp_labels: {job: s, severity: critical}
            exp_annotations: {summary: "The store is full, so moves and new games are refused."}
      - alertname: SkyjoInternalError
        eval_time: 21m
        exp_alerts: &bug
          - exp_labels: {job: s, severity: warning}
            exp_annotations: {summary: The server met a bug. Its log has the trace.}
      - alertname: SkyjoUnreadableGame
        eval_time: 21m
        exp_alerts: &unreadable
          - exp_labels: {job: s, severity: warning}
            exp_annotations: {summary: "A stored game is damaged, or was written by a newer release."}
      - {alertname: SkyjoStoreFull, eval_time: 45m}
      - {alertname: SkyjoInternalError, eval_time: 45m}
      - {alertname: SkyjoUnreadableGame, eval_time: 45m}
      - {alertname: SkyjoStoreFull, eval_time: 52m, exp_alerts: *full}
      - {alertname: SkyjoInternalError, eval_time: 52m, exp_alerts: *bug}
      - {alertname: SkyjoUnreadableGame, eval_time: 52m, exp_alerts: *unreadable}

  - name: failures and overload count as a share of all calls
    interval: 1m
    input_series:
      - {series: 'skyjo_calls_total{job="s", reason="OK"}', values: 0+930x20}
      - {series: 'skyjo_calls_total{job="s", reason="STORE_UNAVAILABLE"}', values: 0+20x20}
      - {series: 'skyjo_calls_total{job="s", reason="OVERLOADED"}', values: 0+50x20}
    alert_rule_test:
      - {alertname: SkyjoCallsFailing, eval_time: 4m}
      - alertname: SkyjoCallsFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: s, severity: critical}
            exp_annotations: {summary: 2% of calls fail through no fault of the caller.}
      - alertname: SkyjoOverloaded
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: s, severity: warning}
            exp_annotations: {summary: 5% of calls are refused as overload. Add replicas.}

  - name: slowness warns once it has lasted
    interval: 1m
    input_series:
      - {series: 'skyjo_call_seconds_bucket{job="s", method="MakeMove", le="0.25"}', values: 0+95x20}
      - {series: 'skyjo_call_seconds_bucket{job="s", method="MakeMove", le="1.0"}', values: 0+100x20}
      - {series: 'skyjo_call_seconds_bucket{job="s", method="MakeMove", le="+Inf"}', values: 0+100x20}
      - {series: 'skyjo_due_late_seconds_bucket{job="s", kind="timeout", le="2.5"}', values: 0+95x20}
      - {series: 'skyjo_due_late_seconds_bucket{job="s", kind="timeout", le="15.0"}', values: 0+100x20}
      - {series: 'skyjo_due_late_seconds_bucket{job="s", kind="timeout", le="+Inf"}', values: 0+100x20}
    alert_rule_test:
      - {alertname: SkyjoSlowCalls, eval_time: 9m}
      - {alertname: SkyjoDueWorkLate, eval_time: 9m}
      - alertname: SkyjoSlowCalls
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: s, severity: warning}
            exp_annotations: {summary: One call in a hundred takes more than 250 ms.}
      - alertname: SkyjoDueWorkLate
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: s, kind: timeout, severity: warning}
            exp_annotations: {summary: Due work (timeout) is more than 2.5 s late one time in a hundred.}

  - name: a webhook that stays undelivered warns once, however many replicas see it
    interval: 1m
    input_series:
      - {series: 'skyjo_webhook_lag_seconds{job="s", instance="a", type="game.ended"}', values: 0+60x15 0}
      - {series: 'skyjo_webhook_lag_seconds{job="s", instance="b", type="game.ended"}', values: 0+60x15 0}
      - {series: 'skyjo_webhook_lag_seconds{job="s", instance="a", type="turn.waiting"}', values: 0x16}
    alert_rule_test:
      - {alertname: SkyjoWebhooksBehind, eval_time: 10m}
      - alertname: SkyjoWebhooksBehind
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: s, type: game.ended, severity: warning}
            exp_annotations: {summary: A game.ended webhook has been undelivered for 12m 0s.}
      - {alertname: SkyjoWebhooksBehind, eval_time: 16m}
