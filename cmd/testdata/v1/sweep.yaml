version: 1
config: run/config.yaml
vary:
  steps: [1000]
seeds: [1, 2]
rank: {by: exploitability}
