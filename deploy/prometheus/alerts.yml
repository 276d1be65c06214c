# A run that has ended has no series, so only the non-finite alert outlives it.
groups:
  - name: trashgym
    rules:
      - alert: TrashgymRunStalled
        expr: time() - trashgym_train_last_update_timestamp_seconds > 300
        labels:
          severity: critical
        annotations:
          summary: "The run on {{ $labels.instance }} has made no update for over 5 minutes."

      - alert: TrashgymNonFiniteLoss
        expr: max_over_time(trashgym_train_non_finite[15m]) == 1
        labels:
          severity: critical
        annotations:
          summary: "The run on {{ $labels.instance }} stopped on a number that is not finite. Lower ppo.learning_rate."

      # Late in a run, a policy that is sure of itself is what we want.
      - alert: TrashgymEntropyCollapsed
        expr: trashgym_train_entropy_nats < 0.01 and trashgym_train_steps_total / trashgym_train_target_steps < 0.5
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
