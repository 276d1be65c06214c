package cmd

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/cmd/internal/bench"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupMeasure, benchCommand) }

type benchFlags struct {
	gameFlags
	bench.Options
	asJSON bool
}

func benchCommand() *cobra.Command {
	f := benchFlags{Options: bench.Options{Parts: bench.Parts[:len(bench.Parts)-1], Time: 500 * time.Millisecond}}
	c := &cobra.Command{
		Use:   "bench",
		Short: "Time the games, the kernels, inference and training on this machine",
		Long: `Time the games, the kernels, inference and training on this machine.

It takes every game unless one is named. "--only learning" takes a minute or more for each: it trains
ever longer runs, and gives the time of the first that beats the game's best bot.
TRASHGYM_KERNELS=avx512, avx2, neon or portable forces a kernel path.`,
		Example: `  trashgym bench
  trashgym bench --game war --only learning
  trashgym bench --game war --only training --time 2s --threads 1`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c)
	f.require(env.InProcess, "it times games written in Go; train reports its own speed")
	parsedFlag(c, "only", "PARTS", "", "time only these of env, kernels, inference, training and learning", func(text string) error {
		f.Parts = nil
		for _, name := range input.List(text) {
			i, err := input.Choice(name, bench.Parts)
			if err != nil {
				return err
			}
			f.Parts = append(f.Parts, bench.Parts[i])
		}
		return nil
	})
	c.Flags().DurationVar(&f.Time, "time", f.Time, "how long to spend on each figure; training takes four times that")
	threadsFlag(c, &f.Threads)
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *benchFlags) run(c *cobra.Command) (err error) {
	if f.Games, err = f.newGames(); err != nil {
		return err
	}
	f.Games = slices.DeleteFunc(f.Games, func(g env.Game) bool { return g.Spec().SendsJSON() })
	if len(f.Games) == 0 {
		return input.Errorf("bench times games that have an encoder; train reports its own speed")
	}
	newLogger(c).Info("timing: keep the machine quiet")
	report, err := bench.Run(c.Context(), f.Options)
	if err != nil {
		return err
	}
	if f.asJSON {
		return printJSON(c, struct {
			Version string `json:"version"`
			*bench.Report
		}{version.String(), report})
	}
	printBench(c.OutOrStdout(), report)
	return nil
}

func printBench(w io.Writer, r *bench.Report) {
	fmt.Fprintf(w, "%s, %d cores, %s kernels, trashgym %s\n", terminal.Safe(r.Processor), r.Cores, r.Path, version.String())
	benchTable(w, r.Env, "Random play with observation and mask, on one core", []string{"game", ">decisions/s"},
		func(e bench.Env) []any { return []any{e.Game, terminal.Short(e.DecisionsPerSecond)} })
	benchTable(w, r.Kernels, "Products of a 1024x128x128 layer, on one core", []string{"kernel", ">GFLOP/s", ">of peak"},
		func(k bench.Kernel) []any {
			return []any{k.Name, fmt.Sprintf("%.1f", k.GFLOPS), fmt.Sprintf("%.0f%%", 100*k.ShareOfPeak)}
		})
	benchTable(w, r.Inference, "From views to moves with a 128,128 policy, on one core", []string{"game", ">batch", ">decisions/s"},
		func(i bench.Inference) []any { return []any{i.Game, i.Batch, terminal.Short(i.DecisionsPerSecond)} })
	benchTable(w, r.Training, "Training a 128,128 policy: batch 16,384, minibatch 1,024, 4 epochs", []string{"game", ">threads", ">steps/s"},
		func(t bench.Training) []any { return []any{t.Game, t.Threads, terminal.Short(t.StepsPerSecond)} })
	benchTable(w, r.Learning, "Training with the game's own config, until it beats the best bot",
		[]string{"game", ">threads", ">steps", ">seconds", "against", ">result", ">95% interval", ">games", "passed"},
		func(l bench.Learning) []any {
			figure, ci := l.Figure(l.Points)
			return []any{
				l.Game, l.Threads, terminal.Short(float64(l.Steps)), fmt.Sprintf("%.1f", l.Seconds), l.Opponent,
				fmt.Sprintf("%.3f", figure), fmt.Sprintf("%.3f to %.3f", ci[0], ci[1]), terminal.Count(l.Games), l.Passed,
			}
		})
}

func benchTable[T any](w io.Writer, rows []T, title string, headings []string, cells func(T) []any) {
	if len(rows) == 0 {
		return
	}
	table := terminal.NewTable(headings...)
	for _, row := range rows {
		table.Add(cells(row)...)
	}
	fmt.Fprintf(w, "\n%s\n%s", title, table)
}
