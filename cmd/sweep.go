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
)

func init() { register(groupTrain, sweepCommand) }

type sweepFlags struct {
	options sweep.Options
	nats    natsFlags
	csv     string
	asJSON  bool
}

func sweepCommand() *cobra.Command {
	var f sweepFlags
	c := &cobra.Command{
		Use:   "sweep FILE",
		Short: "Train with several settings and seeds, and rank the settings",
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
	c.Flags().StringVar(&f.options.Dir, "out", "",
		"the sweep's folder `DIR` (default one under runs/, named after FILE)")
	c.Flags().BoolVar(&f.options.OnlyResume, "resume", false,
		"only go on with a sweep that has begun, and never start one")
	c.Flags().StringVar(&f.csv, "csv", "", "also write the result to this new `FILE`, a row for each trial")
	countFlag(c, &f.options.Parallel, "parallel", 0, 4096,
		"trials at once; 0 is one for each thread, or all with --nats")
	threadsFlag(c, &f.options.Threads)
	completeFlag(c, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	f.nats.add(c, "trials")
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *sweepFlags) run(c *cobra.Command, file string) error {
	if f.options.Dir == "" {
		name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
		f.options.Dir = filepath.Join(runsFolder, "sweep-"+name)
	}
	var result sweep.Result
	work := func() (err error) {
		result, err = f.sweep(c, file)
		if err != nil {
			return err
		}
		return printResult(c, f.asJSON, result, sweepText(result))
	}
	writeRows := func(w io.Writer) error { return csv.NewWriter(w).WriteAll(sweepRows(result)) }
	err := thenWrite(f.csv, work, writeRows)
	switch {
	case err != nil && errors.Is(err, c.Context().Err()):
		again := commandLine("sweep", file, "--out", f.options.Dir)
		fmt.Fprintf(c.ErrOrStderr(), "The trials are saved. To go on:\n  %s\n", again)
	case err == nil && result.Settings[0].Rank == 0:
		return errors.New("no setting can be ranked, because each overflowed; a lower ppo.learning_rate may help")
	}
	return err
}

// sweep is [sweep.Run] with the progress display watching.
func (f *sweepFlags) sweep(c *cobra.Command, file string) (sweep.Result, error) {
	bar := newProgress(c, "steps")
	defer bar.close()
	client, err := f.nats.open(c, bar.log)
	if err != nil {
		return sweep.Result{}, err
	}
	o := f.options
	if client != nil {
		defer client.Close()
		o.Remote = client
	}
	o.Log = bar.log
	started := false
	o.Progress = func(done, total int64) {
		if !started {
			bar.startAt(done, 0)
			started = true
		}
		bar.update(done, total)
	}
	return sweep.Run(c.Context(), file, o)
}
