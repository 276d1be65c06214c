# promtool test rules alerts_test.yml
# In each test the run on "bad", or the one named for it, has the fault, and the others must stay quiet.
rule_files:
  - alerts.yml

tests:
  - name: stalled run
    interval: 1m
    input_series:
      - {series: 'trashgym_train_last_update_timestamp_seconds{instance="bad"}', values: "0 60 120x20"}
      - {series: 'trashgym_train_last_update_timestamp_seconds{instance="good"}', values: "0+60x20"}
      - {series: 'trashgym_train_last_update_timestamp_seconds{instance="ended"}', values: "0 60 120 120 stale"}
    alert_rule_test:
      - {eval_time: 7m, alertname: TrashgymRunStalled}
      - eval_time: 8m
        alertname: TrashgymRunStalled
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: The run on bad has made no update for over 5 minutes.}

  - name: runs that give no answer
    interval: 1m
    input_series:
      - {series: 'up{instance="frozen"}', values: "1 1 0x120"}
      - {series: 'scrape_duration_seconds{instance="frozen"}', values: "0 0 5x120"}
      - {series: 'trashgym_train_target_steps{instance="frozen"}', values: "1000 1000 stale"}
      - {series: 'trashgym_train_remaining_seconds{instance="frozen"}', values: "900 840 stale"}
      - {series: 'up{instance="killed"}', values: "1 1 0x120"}
      - {series: 'scrape_duration_seconds{instance="killed"}', values: "0x122"}
      - {series: 'trashgym_train_target_steps{instance="killed"}', values: "1000 1000 stale"}
      - {series: 'trashgym_train_remaining_seconds{instance="killed"}', values: "900 840 stale"}
      - {series: 'up{instance="finished"}', values: "1 1 0x120"}
      - {series: 'scrape_duration_seconds{instance="finished"}', values: "0x122"}
      - {series: 'trashgym_train_target_steps{instance="finished"}', values: "1000 1000 stale"}
      - {series: 'trashgym_train_remaining_seconds{instance="finished"}', values: "110 50 stale"}
      - {series: 'up{instance="slow"}', values: "1x122"}
      - {series: 'scrape_duration_seconds{instance="slow"}', values: "2x122"}
      - {series: 'trashgym_train_target_steps{instance="slow"}', values: "1000x122"}
      - {series: 'trashgym_train_remaining_seconds{instance="slow"}', values: "9000-60x122"}
      - {series: 'up{instance="no-run"}', values: "0x122"}
      - {series: 'scrape_duration_seconds{instance="no-run"}', values: "5x122"}
    alert_rule_test:
      - {eval_time: 2m, alertname: TrashgymRunFrozen}
      - eval_time: 3m
        alertname: TrashgymRunFrozen
        exp_alerts: &frozen
          - exp_labels: {instance: frozen, severity: critical}
            exp_annotations: {summary: "The run on frozen gives no answer: it is frozen, or its machine is out of reach."}
      - {eval_time: 2h, alertname: TrashgymRunFrozen, exp_alerts: *frozen}
      - {eval_time: 2m, alertname: TrashgymRunCutShort}
      - eval_time: 3m
        alertname: TrashgymRunCutShort
        exp_alerts:
          - exp_labels: {instance: killed, severity: warning}
            exp_annotations: {summary: The run on killed was killed or stopped before its end. Go on with train --resume.}
      - {eval_time: 20m, alertname: TrashgymRunCutShort}

  - name: non-finite loss, seen in one last scrape
    interval: 1m
    input_series:
      - {series: 'trashgym_train_non_finite{instance="bad"}', values: "0 0 1 stale"}
      - {series: 'trashgym_train_non_finite{instance="good"}', values: "0x20"}
    alert_rule_test:
      - {eval_time: 1m, alertname: TrashgymNonFiniteLoss}
      - eval_time: 10m
        alertname: TrashgymNonFiniteLoss
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: The run on bad stopped on a number that is not finite. Lower ppo.learning_rate.}
      - {eval_time: 20m, alertname: TrashgymNonFiniteLoss}

  - name: collapsed entropy
    interval: 1m
    input_series:
      - {series: 'trashgym_train_entropy_nats{instance="bad"}', values: "0.7 0.001x10"}
      - {series: 'trashgym_train_run_steps{instance="bad"}', values: "0+10x10"}
      - {series: 'trashgym_train_target_steps{instance="bad"}', values: "1000x10"}
      - {series: 'trashgym_train_entropy_nats{instance="good"}', values: "0.3x10"}
      - {series: 'trashgym_train_run_steps{instance="good"}', values: "0+10x10"}
      - {series: 'trashgym_train_target_steps{instance="good"}', values: "1000x10"}
      - {series: 'trashgym_train_entropy_nats{instance="late"}', values: "0.001x10"}
      - {series: 'trashgym_train_run_steps{instance="late"}', values: "800+10x10"}
      - {series: 'trashgym_train_target_steps{instance="late"}', values: "1000x10"}
    alert_rule_test:
      - {eval_time: 2m, alertname: TrashgymEntropyCollapsed}
      - eval_time: 4m
        alertname: TrashgymEntropyCollapsed
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: The policy on bad stopped exploring in the first half of its run. Raise ppo.entropy.}

  - name: stale checkpoint
    interval: 1m
    input_series:
      - {series: 'trashgym_train_last_checkpoint_timestamp_seconds{instance="bad"}', values: "0x20"}
      - {series: 'trashgym_train_checkpoint_interval_seconds{instance="bad"}', values: "10x20"}
      - {series: 'trashgym_train_last_checkpoint_timestamp_seconds{instance="good"}', values: "0+60x20"}
      - {series: 'trashgym_train_checkpoint_interval_seconds{instance="good"}', values: "10x20"}
      - {series: 'trashgym_train_last_checkpoint_timestamp_seconds{instance="hourly"}', values: "0x20"}
      - {series: 'trashgym_train_checkpoint_interval_seconds{instance="hourly"}', values: "3600x20"}
    alert_rule_test:
      - {eval_time: 10m, alertname: TrashgymCheckpointStale}
      - eval_time: 11m
        alertname: TrashgymCheckpointStale
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: The run on bad is over 10 minutes late with a checkpoint.}

  - name: lost workers
    interval: 1m
    input_series:
      - {series: 'trashgym_cluster_lost_workers_total{instance="bad"}', values: "0 0 0 1x20"}
      - {series: 'trashgym_cluster_lost_workers_total{instance="good"}', values: "0x23"}
      - {series: 'trashgym_cluster_lost_workers_total{instance="resumed"}', values: "2 2 2 0x20"}
    alert_rule_test:
      - {eval_time: 2m, alertname: TrashgymWorkersLost}
      - eval_time: 4m
        alertname: TrashgymWorkersLost
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: The run on bad lost a worker in the last 10 minutes.}
      - {eval_time: 15m, alertname: TrashgymWorkersLost}

  - name: no workers
    interval: 1m
    input_series:
      - {series: 'trashgym_cluster_workers{instance="bad"}', values: "3 1 0x10"}
      - {series: 'trashgym_cluster_workers{instance="good"}', values: "0 1x11"}
    alert_rule_test:
      - {eval_time: 3m, alertname: TrashgymNoWorkers}
      - eval_time: 5m
        alertname: TrashgymNoWorkers
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: The run on bad has had no worker for 2 minutes.}
