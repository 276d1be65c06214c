package cmd

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/balance"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupMeasure, balanceCommand) }

type balanceFlags struct {
	game gameFlags
	priceFlags
	balance.Options
	variants []string
	out      string
}

const adaptingSteps = 2_000_000

func balanceCommand() *cobra.Command {
	f := balanceFlags{Options: balance.Options{Games: 10_000, Sample: 2000}}
	c := &cobra.Command{
		Use:   "balance",
		Short: "Report on a game's seats, length and actions, and on what other rules would change",
		Long: `Report on a game's seats, length and actions, and on what other rules would change.

One agent plays every seat. With variants, a policy first practises under each set of rules, the
game's own too. So does a new one, in a game that has no policy or bot.`,
		Example: `  trashgym balance --game traders --out traders.html
  trashgym balance --game traders --variant cards.swap=0 --variant "preset=classic players=3"
  trashgym balance --reference runs/mine --variant house-rules.yaml`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.game.add(c)
	c.Flags().StringArrayVar(&f.variants, "variant", nil, "`RULES` to compare, like \"players=3 redraw=immediate\", or a config file of them; repeat it for more")
	countFlag(c, &f.Games, "games", 1, arena.MaxGames, "games for the seats, and as many for skill")
	countFlag(c, &f.Sample, "sample", 1, 10_000_000, "games whose actions are counted and priced")
	parsedFlag(c, "steps", "N", "", "steps of practice under each set of rules (default 2M where there is practice)", func(text string) (err error) {
		f.Steps, err = input.Int(text, 0, int64(1e15))
		return err
	})
	c.Flags().StringVar(&f.out, "out", "", "also write the report as a page, to this new HTML `FILE`")
	f.add(c, &f.game)
	return c
}

func (f *balanceFlags) run(c *cobra.Command) error {
	g, agent, variants, err := f.open()
	if err != nil {
		return err
	}
	if !c.Flags().Changed("steps") && (len(variants) > 0 || f.reference == "" && agent.Name() == "random") {
		f.Steps = adaptingSteps
	}
	if f.Steps == 0 {
		warnOfAgents(c, g, agent)
	}
	spec := g.Spec()
	o := origin{version.String(), spec.ID, spec.Rules, f.options.Seed}
	var report balance.Report
	heading := func() string { return o.heading(fmt.Sprint(report.Games, " games")) }
	return thenWrite(f.out, func() (err error) {
		if report, err = f.measure(c, g, agent, variants); err != nil {
			return err
		}
		return printResult(c, f.asJSON, struct {
			origin
			balance.Report
		}{o, report}, heading()+report.Text())
	}, func(w io.Writer) error { return report.WritePage(w, spec.ID, heading()) })
}

func (f *balanceFlags) open() (g env.Game, agent *agents.Ref, variants []balance.Variant, err error) {
	var named []*agents.Ref
	if f.reference != "" {
		if named, err = openAgents([]string{f.reference}); err != nil {
			return nil, nil, nil, err
		}
	}
	game, rules, err := f.game.typed()
	if err != nil {
		return nil, nil, nil, err
	}
	game, rules = f.game.infer(game, rules, named...)
	if g, err = env.New(game, rules); err != nil {
		return nil, nil, nil, err
	}
	for _, text := range f.variants {
		v := balance.Variant{Name: text}
		changes, err := variantRules(text, game)
		if err == nil {
			v.Game, err = env.New(game, rules.With(changes))
		}
		if err != nil {
			return nil, nil, nil, fmt.Errorf("--variant %s: %w", input.Quote(text), err)
		}
		variants = append(variants, v)
	}
	agent, err = f.openReference(g.Spec().ID)
	return g, agent, variants, err
}

// variantRules reads options like "a=1 b=2", or else the rules in a file.
func variantRules(text, game string) (rules env.Rules, _ error) {
	if !strings.Contains(text, "=") {
		file, err := configs.ReadFile(text)
		if err != nil {
			return nil, err
		}
		table, _ := file.Table()
		named, rules, err := configs.Stack{Files: []configs.Layer{table}}.Table()
		if err == nil && named != "" && named != game {
			err = input.Errorf("it is for %s, not %s", named, game)
		}
		return rules, err
	}
	words, err := input.Words(text)
	for i := 0; i < len(words) && err == nil; i++ {
		var key, value string
		key, value, err = cutPair(words[i])
		rules = rules.With(env.Rules{key: value})
	}
	return rules, err
}

func (f *balanceFlags) measure(c *cobra.Command, g env.Game, agent *agents.Ref, variants []balance.Variant) (balance.Report, error) {
	bar, stop, err := f.equip(c)
	defer stop()
	if err != nil {
		return balance.Report{}, err
	}
	f.Options.Options, f.Log = f.options, bar.log
	f.Stage = func(stage string) {
		bar.annotate(stage)
		bar.startAt(0, 0)
	}
	return balance.Measure(c.Context(), g, agent, variants, f.Options)
}
