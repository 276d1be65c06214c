# Scrapes a run started with: trashgym train --metrics-addr 2112
global:
  scrape_interval: 5s # many runs last only a minute
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: trashgym
    static_configs:
      - targets: ["127.0.0.1:2112"]
