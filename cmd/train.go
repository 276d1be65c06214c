package cmd

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/internal/metrics"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/training"
)

func init() { register(groupTrain, trainCommand) }

type trainFlags struct {
	config      configFlags
	nats        natsFlags
	out         string
	resume      bool
	metricsAddr string
	asJSON      bool
}

func trainCommand() *cobra.Command {
	var f trainFlags
	c := &cobra.Command{
		Use:   "train [CONFIG]",
		Short: "Train a policy by self-play",
		Long: `Train a policy by self-play, and measure it against the game's bots.

With no arguments it trains on Trash, in a new folder under runs/. Flags beat TRASHGYM_*
variables, which beat the CONFIG file (YAML, JSON or TOML), which beats the game's own
config. A run's config.yaml lists and explains every key that --set takes.

Ctrl-C saves the run. --resume goes on with it, to the very weights of an unbroken run.`,
		Example: `  trashgym train
  trashgym train --game trash --rule preset=locked --steps 1M
  trashgym train my.yaml --set ppo.learning_rate=1e-3 --out runs/slow
  trashgym train --resume --out runs/slow --steps 10M`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeConfigs,
		RunE:              f.run,
	}
	f.config.add(c)
	c.Flags().StringVar(&f.out, "out", "", "the run's folder `DIR` (default a new one under runs/)")
	c.Flags().BoolVar(&f.resume, "resume", false, "go on with the run in --out, or else with the newest under runs/")
	c.Flags().StringVar(&f.metricsAddr, "metrics-addr", "", "serve Prometheus metrics at `ADDR`; a bare port is on loopback")
	completeFlag(c, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	f.nats.add(c, "rollouts")
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *trainFlags) run(c *cobra.Command, files []string) (err error) {
	if f.resume {
		if files, err = f.resumedFiles(c, files); err != nil {
			return err
		}
	}
	config, err := f.config.resolve(files...)
	if err != nil {
		return err
	}
	if f.out == "" {
		if f.out, err = newRunFolder(config.Game); err != nil {
			return err
		}
		defer os.Remove(f.out) //nolint:errcheck // it is meant to fail, unless the run never started
	}

	summary, err := f.train(c, config)
	var page string
	if summary.Run != "" {
		page = leaveReport(c, summary.Run)
	}
	interrupted := err != nil && errors.Is(err, c.Context().Err())
	if err != nil && !interrupted {
		return err
	}
	if began := summary.Run != ""; began && (interrupted || summary.Steps < config.Steps) {
		fmt.Fprintf(c.ErrOrStderr(), "Saved at %s of %s steps. To go on:\n  %s\n",
			terminal.Count(summary.Steps), terminal.Count(config.Steps), commandLine("train", "--resume", "--out", f.out))
	}
	switch {
	case interrupted:
		return err
	case f.asJSON:
		return printJSON(c, newTrainResult(config, summary, page))
	}
	newTrainResult(config, summary, page).print(c.OutOrStdout())
	return nil
}

// resumedFiles finds the run to go on with, and puts its config under the files that were typed.
//
// A run that was killed before it wrote its config has left no word of its settings. It starts
// over if the command line says what to train; steps alone would make a new run of a mistyped --out.
func (f *trainFlags) resumedFiles(c *cobra.Command, typed []string) (_ []string, err error) {
	if f.out == "" {
		if f.out, err = newestRun(); err != nil {
			return nil, err
		}
	}
	saved := filepath.Join(f.out, training.ConfigFile)
	if _, err := os.Stat(saved); !errors.Is(err, fs.ErrNotExist) {
		return append([]string{saved}, typed...), nil
	}
	if len(typed) > 0 || f.config.game.given() || slices.ContainsFunc([]string{"seed", "set", "init", "opponent"}, c.Flags().Changed) {
		return typed, nil
	}
	return nil, input.Errorf("%s holds no run to resume; if one was stopped before it wrote %s, give its first command again", f.out, training.ConfigFile)
}

// train runs the trainer with the progress display and the metrics server watching.
func (f *trainFlags) train(c *cobra.Command, config training.Config) (training.Summary, error) {
	p := newProgress(c, "steps")
	defer p.close()
	ctx := c.Context()
	client, err := f.nats.open(c, p.log)
	if client != nil {
		defer client.Close()
		ctx, err = client.Rollouts(ctx, config.Game, config.League.Opponents)
	}
	if err != nil {
		return training.Summary{}, err
	}
	var server *metrics.Server
	if f.metricsAddr != "" {
		l, err := loopback.Listen(f.metricsAddr)
		if err != nil {
			return training.Summary{}, fmt.Errorf("--metrics-addr: %w", err)
		}
		server = metrics.Serve(l, f.out, config)
		defer server.Close()
		if client != nil {
			server.WatchWorkers(client.Workers)
		}
		p.log.Info("serving metrics", "url", server.URL())
	}
	p.log.Info("training", "game", config.Game, "steps", config.Steps, "seed", config.Seed, "run", f.out)

	start, first := time.Now(), true
	summary, err := training.Run(ctx, config, training.Options{Dir: f.out, Resume: f.resume, Log: p.log, OnStart: server.Start, OnUpdate: func(m training.Metrics) {
		if first { // only now is it known where a resumed run stands
			first = false
			p.startAt(m.Steps, min(config.Time, max(config.Time-time.Since(start), 1)))
		}
		if m.Evaluation != nil {
			p.annotate(latestScore(m.Evaluation))
		}
		p.update(min(m.Steps, config.Steps), config.Steps)
		p.log.Debug("update", "steps", m.Steps, "policy_loss", m.PolicyLoss, "value_loss", m.ValueLoss, "entropy", m.Entropy, "kl", m.KL)
		if server != nil {
			server.Update(m)
		}
	}})
	if server != nil && errors.Is(err, training.ErrNotFinite) {
		p.log.Error("stopping once the metrics have been scraped", "error", err)
		server.ReportNotFinite(c.Context())
	}
	return summary, err
}
