# A run that has ended or froze has no series, so the alerts for those look back at its last ones.
groups:
  - name: trashgym
    rules:
      - alert: TrashgymRunStalled
        expr: time() - trashgym_train_last_update_timestamp_seconds > 300
        labels:
          severity: critical
        annotations:
          summary: "The run on {{ $labels.instance }} has made no update for over 5 minutes."

      # The port of a run that has ended refuses at once. That of a frozen one lets the scrape time out.
      - alert: TrashgymRunFrozen
        expr: up == 0 and scrape_duration_seconds >= 1 and last_over_time(trashgym_train_target_steps[1d])
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "The run on {{ $labels.instance }} gives no answer: it is frozen, or its machine is out of reach."

      # The margin covers what a run does after its last scrape, at intervals of up to a minute.
      - alert: TrashgymRunCutShort
        expr: up == 0 and scrape_duration_seconds < 1 and last_over_time(trashgym_train_remaining_seconds[15m]) > 120
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "The run on {{ $labels.instance }} was killed or stopped before its end. Go on with train --resume."

      - alert: TrashgymNonFiniteLoss
        expr: max_over_time(trashgym_train_non_finite[15m]) == 1
        labels:
          severity: critical
        annotations:
          summary: "The run on {{ $labels.instance }} stopped on a number that is not finite. Lower ppo.learning_rate."

      # Late in a run, a policy that is sure of itself is what we want.
      - alert: TrashgymEntropyCollapsed
        expr: trashgym_train_entropy_nats < 0.01 and trashgym_train_run_steps / trashgym_train_target_steps < 0.5
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "The policy on {{ $labels.instance }} stopped exploring in the first half of its run. Raise ppo.entropy."

      - alert: TrashgymCheckpointStale
        expr: time() - trashgym_train_last_checkpoint_timestamp_seconds > trashgym_train_checkpoint_interval_seconds + 600
        labels:
          severity: warning
        annotations:
          summary: "The run on {{ $labels.instance }} is over 10 minutes late with a checkpoint."

      # A worker that is stopped with Ctrl-C or SIGTERM says that it leaves, and is not lost.
      - alert: TrashgymWorkersLost
        expr: increase(trashgym_cluster_lost_workers_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "The run on {{ $labels.instance }} lost a worker in the last 10 minutes."

      - alert: TrashgymNoWorkers
        expr: trashgym_cluster_workers == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "The run on {{ $labels.instance }} has had no worker for 2 minutes."
