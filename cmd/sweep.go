package cmd

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/analysis/sweep"
	"github.com/trashgym/trashgym/internal/input"
)

func init() { register(groupTrain, sweepCommand) }

type sweepFlags struct {
	options sweep.Options
	dir     string
	nats    natsFlags
	resume  bool
	csv     string
	asJSON  bool
}

func sweepCommand() *cobra.Command {
	var f sweepFlags
	c := &cobra.Command{
		Use:   "sweep FILE",
		Short: "Search over config keys and seeds, and rank the settings",
		Long: `Train each setting of a grid or random search with each seed, and rank the settings.

FILE is YAML, JSON or TOML, like this:

  version: 1
  config: {game: trash, steps: 500k}
  vary:
    ppo.learning_rate: [1e-3, 3e-3]
    net.hidden: [[64, 64], [128, 128]]
  seeds: [1, 2, 3]

Ctrl-C saves every trial, and the same command goes on from there.`,
		Example: `  trashgym sweep examples/sweep.yaml
  trashgym sweep rates.yaml --out runs/rates --csv rates.csv`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeConfigs,
		RunE:              func(c *cobra.Command, args []string) error { return f.run(c, args[0]) },
	}
	c.Flags().StringVar(&f.dir, "out", "", "the sweep's folder `DIR` (default one under runs/, named after FILE)")
	c.Flags().BoolVar(&f.resume, "resume", false, "only go on with a sweep that has begun, and never start one")
	c.Flags().StringVar(&f.csv, "csv", "", "also write the result to this new `FILE`, a row for each trial")
	countFlag(c, &f.options.Parallel, "parallel", 0, 4096, "trials at once; 0 is one for each thread, or all with --nats")
	threadsFlag(c, &f.options.Threads)
	completeFlag(c, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	f.nats.add(c, "trials")
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *sweepFlags) run(c *cobra.Command, file string) (err error) {
	if f.dir == "" {
		f.dir = filepath.Join(runsFolder, "sweep-"+strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	}
	if f.resume && !sweep.Holds(f.dir) {
		return input.Errorf("%s holds no sweep to resume; leave out --resume to start one", f.dir)
	}
	plan, err := sweep.Read(c.Context(), file, f.dir, newLogger(c))
	if err != nil {
		return err
	}
	defer func() { err = plan.Stop(err) }()
	var result sweep.Result
	err = thenWrite(f.csv, func() (err error) {
		if result, err = f.sweep(c, plan); err != nil {
			return err
		}
		return printResult(c, f.asJSON, result, sweepText(result))
	}, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(sweepRows(result)) })
	switch {
	case err != nil && errors.Is(err, c.Context().Err()):
		fmt.Fprintf(c.ErrOrStderr(), "The trials are saved. To go on:\n  %s\n", commandLine("sweep", file, "--out", f.dir))
	case err == nil && result.Settings[0].Rank == 0:
		return errors.New("no setting can be ranked, because each overflowed; a lower ppo.learning_rate may help")
	}
	return err
}

// sweep runs the plan with the progress display watching.
func (f *sweepFlags) sweep(c *cobra.Command, plan *sweep.Plan) (sweep.Result, error) {
	p := newProgress(c, "steps")
	defer p.close()
	o, total, first := f.options, plan.Steps(), true
	client, err := f.nats.open(c, p.log)
	if err != nil {
		return sweep.Result{}, err
	}
	if client != nil {
		defer client.Close()
		o.Remote = client
	}
	o.Progress = func(steps int64) {
		if first {
			first = false
			p.log.Info("sweeping", "trials", plan.Trials(), "steps", total, "folder", f.dir)
			p.startAt(steps, 0)
		}
		p.update(steps, total)
	}
	o.OnTrial = func(t sweep.Trial) {
		if t.Overflowed {
			p.log.Warn("a trial overflowed, so its setting is not ranked", "run", t.Run)
		} else {
			p.log.Info("a trial ended", "run", t.Run)
		}
	}
	return plan.Run(c.Context(), o)
}
