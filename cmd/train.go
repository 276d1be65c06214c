package cmd

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/cmd/internal/metrics"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/loopback"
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
	tensorboard bool
	asJSON      bool

	started  time.Time
	repeated *training.Saved // the run whose config file was given, or nil
}

func trainCommand() *cobra.Command {
	var f trainFlags
	c := &cobra.Command{
		Use:   "train [CONFIG]",
		Short: "Train an opponent by letting it play itself",
		Long: `Train an opponent, called a policy, by letting it play itself. Then measure it against the bots.

With no arguments it learns Trash. The policy and a report go to a new folder under runs/,
whose name you can give to eval, play, serve and export. Ctrl-C saves the run, and
--resume goes on with it as if it had never stopped.

Every game has settings that work. To change one, use --set or a CONFIG file (YAML, JSON
or TOML). The config.yaml of any run lists and explains them all.`,
		Example: `  trashgym train
  trashgym train --game war --rule players=4 --budget 2m --out runs/war
  trashgym train --resume --out runs/war --budget 10m
  trashgym train --game "exec:node host.mjs" --steps 400k
  trashgym train my.yaml --set ppo.learning_rate=1e-3`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeConfigs,
		RunE:              f.run,
	}
	f.config.add(c)
	c.Flags().StringVar(&f.out, "out", "", "the run's folder `DIR` (default a new one under runs/)")
	c.Flags().BoolVar(&f.resume, "resume", false, "go on with the run in --out, or else with the newest under runs/")
	c.Flags().StringVar(&f.metricsAddr, "metrics-addr", "", "serve Prometheus metrics at `ADDR`; a bare port is on loopback")
	c.Flags().BoolVar(&f.tensorboard, "tensorboard", false, "also write the curves to the run's folder as a TensorBoard event file")
	completeFlag(c, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	f.nats.add(c, "work")
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *trainFlags) run(c *cobra.Command, files []string) (err error) {
	f.started = time.Now()
	config, err := f.resolve(c, files)
	if err != nil {
		return err
	}
	if f.out == "" {
		if f.out, err = newRunFolder(config.Game); err != nil {
			return err
		}
		defer os.Remove(f.out) //nolint:errcheck // it is meant to fail, unless the run never started
	}

	summary, from, err := f.train(c, &config)
	var page string
	if summary.Steps > 0 {
		page = leaveReport(c, summary.Run)
	}
	interrupted := err != nil && errors.Is(err, c.Context().Err())
	stopped := interrupted || f.config.game.engine.Caused(err) // and saved
	if err != nil && !stopped {
		return err
	}
	finishedBefore := from == config.Steps
	again := []string{"train", "--resume", "--out", f.out}
	switch {
	case summary.Run == "":
	case stopped || summary.Steps < config.Steps:
		if !stopped {
			again = append(again, "--time", "0")
		}
		fmt.Fprintf(c.ErrOrStderr(), "Saved at %s of %s steps. To go on:\n  %s\n",
			terminal.Count(summary.Steps), terminal.Count(config.Steps), commandLine(again...))
	case finishedBefore:
		fmt.Fprintf(c.ErrOrStderr(), "The run is finished already. To train it further, raise --steps:\n  %s\n",
			commandLine(append(again, "--steps", fmt.Sprint(4*config.Steps))...))
	}
	if stopped {
		return err
	}
	result := newTrainResult(config, summary, page, f.config.game.engineArgs())
	return printResult(c, f.asJSON, result, result.text(finishedBefore))
}

// train runs the trainer with its monitors, and keeps config up to date with a budget's choices.
// It also returns the steps that the run had done before.
func (f *trainFlags) train(c *cobra.Command, config *training.Config) (_ training.Summary, from int64, _ error) {
	p := newProgress(c, "steps")
	defer p.close()
	m := &trainMonitors{config: config, started: f.started, progress: p, tensorboard: f.tensorboard}
	defer m.closeBoard(nil)
	o := training.Options{
		Dir: f.out, Resume: f.resume, Usual: configs.Usual, Started: f.started, Log: p.log,
		Budget: f.config.budget, Repeat: f.repeated,
		OnPlan: m.plan, OnStart: m.start, OnUpdate: m.update, OnProgress: m.updatePhase,
	}
	client, err := f.nats.open(c, p.log)
	if client != nil {
		defer client.Close()
		o.Remote = client
		err = agents.CheckRemote(append([]string{config.Imitate}, config.League.Opponents...)...)
	}
	if err != nil {
		return training.Summary{}, 0, err
	}
	if f.metricsAddr != "" {
		l, err := loopback.Listen(f.metricsAddr)
		if err != nil {
			return training.Summary{}, 0, fmt.Errorf("--metrics-addr: %w", err)
		}
		m.server = metrics.Serve(l, f.out, *config)
		defer m.server.Close()
		if client != nil {
			m.server.WatchWorkers(client.Workers)
		}
		p.log.Info("serving metrics", "url", m.server.URL())
	}
	length := slog.Int64("steps", config.Steps)
	if o.Budget.Time > 0 {
		length = slog.Duration("budget", o.Budget.Time)
	}
	p.log.Info("training", "game", config.Game, length, "seed", config.Seed, "run", f.out)

	summary, err := training.Run(c.Context(), *config, o)
	if m.server != nil && errors.Is(err, training.ErrNotFinite) {
		p.log.Error("stopping once the metrics have been scraped", "error", err)
		m.server.ReportNotFinite(c.Context())
	}
	return summary, m.from, err
}
