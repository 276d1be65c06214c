# Builds the release archives: "goreleaser release --clean" on a tag, or with --snapshot to try it.
version: 2
project_name: trashgym

builds:
  - main: ./cmd/trashgym
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/trashgym/trashgym/internal/version.release=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs
      - configs/*.yaml
      - examples
      - deploy/*/*
      - Dockerfile
      # The pages above link to these, which deploy/deploy_test.go checks.
      - benchmarks/*.py
      - benchmarks/ladder/*.py
      - checkpoints/README.md
      - checkpoints/*.yaml
      - cmd/libtrashgym/trashgym.h
      - cmd/testdata/api.txt
      - cmd/testdata/v*
      - training/internal/ppo/loss_gorgonia.go
      - training/loss
      - internal/simd/gen
      - internal/testkit/gametest/hanabi.go

release:
  draft: true
