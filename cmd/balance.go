package cmd

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/balance"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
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

func balanceCommand() *cobra.Command {
	var f balanceFlags
	c := &cobra.Command{
		Use:   "balance",
		Short: "Rank a game's cards, and report on its seats and on what other rules would change",
		Long: `Rank a game's cards, strongest first. Report on its seats, length and actions, and on what other
rules would change.

One agent plays every seat. With variants, a policy first practises under each set of rules, the
game's own too. So does a new one, in a game that has no policy or bot.`,
		Example: `  trashgym balance --game traders --out traders.html
  trashgym balance --game traders --variant cards.swap=0 --variant "preset=classic players=3"
  trashgym balance --reference runs/mine --variant house-rules.yaml`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.game.add(c)
	c.Flags().StringArrayVar(&f.variants, "variant", nil,
		"`RULES` to compare, like \"players=3 redraw=immediate\", or a config file of them; repeat it for more")
	countFlag(c, &f.Games, "games", 1, arena.MaxGames,
		"games for the seats; skill gets as many, and the cards four times as many (default 10000, or 2500 if hosted)")
	c.Flags().StringVar(&f.Cards, "cards", "",
		"the `PATH` in a seat's view of its cards, like players.me.tableau (default: a field named hand, at any depth)")
	countFlag(c, &f.Sample, "sample", 1, 10_000_000,
		"games in which other moves are tried (default 2000, or 100 if hosted; more of a short game)")
	const stepsHelp = "steps of practice under each set of rules (default 2M where there is practice)"
	parsedFlag(c, "steps", "N", "", stepsHelp, func(text string) (err error) {
		f.Steps, err = input.Int(text, 0, int64(1e15))
		return err
	})
	c.Flags().StringVar(&f.out, "out", "",
		"also write the report as a page, to this HTML `FILE`: a new one, or an earlier page")
	f.add(c, &f.game)
	return c
}

// notPages are the endings of files that other programs would fail to open, if they held HTML.
var notPages = strings.Fields(".png .svg .jpg .jpeg .gif .webp .pdf .json .jsonl .csv .yaml .yml .md .txt")

func (f *balanceFlags) run(c *cobra.Command) error {
	if slices.Contains(notPages, strings.ToLower(filepath.Ext(f.out))) {
		return input.Errorf("--out names an HTML page, and not %s: end the name with .html", input.Quote(f.out))
	}
	g, reference, err := f.open()
	if err != nil {
		return err
	}
	hasNoAgent := f.reference == "" && reference.Name() == "random"
	if !c.Flags().Changed("steps") && (len(f.Variants) > 0 || hasNoAgent) {
		f.Steps = balance.PracticeSteps
	}
	if f.out == "" {
		return f.report(c, g, reference, io.Discard)
	}
	// The work comes within the writing, so that a bad path is found first.
	return atomicfile.Renew(f.out, "a page of balance", balance.IsPage, func(page io.Writer) error {
		return f.report(c, g, reference, page)
	})
}

// open returns the game and the reference, and reads the variants.
func (f *balanceFlags) open() (env.Game, *agents.Ref, error) {
	var named []*agents.Ref
	if f.reference != "" {
		reference, err := agents.Open(f.reference)
		if err != nil {
			return nil, nil, err
		}
		named = append(named, reference)
	}
	game, rules, err := f.game.typed()
	if err != nil {
		return nil, nil, err
	}
	game, rules = f.game.infer(game, rules, named...)
	g, err := env.New(game, rules)
	if err != nil {
		return nil, nil, err
	}
	for _, text := range f.variants {
		v, err := balance.ParseVariant(text, game, rules)
		if err != nil {
			return nil, nil, fmt.Errorf("--variant %s: %w", input.Quote(text), err)
		}
		f.Variants = append(f.Variants, v)
	}
	reference, err := f.openReference(g.Spec().ID)
	return g, reference, err
}

// report prints the result before it writes the page, so that a full disk does not cost it.
func (f *balanceFlags) report(c *cobra.Command, g env.Game, reference *agents.Ref, page io.Writer) error {
	r, err := f.measure(c, g, reference)
	if err != nil {
		return err
	}
	o := origin{version.String(), g.Spec().ID, g.Spec().Rules, f.Seed}
	heading := o.heading(fmt.Sprint(r.Games, " games"))
	result := struct {
		origin
		balance.Report
	}{o, r}
	if err := printResult(c, f.asJSON, result, heading+r.Text()); err != nil {
		return err
	}
	return r.WritePage(page, heading)
}

func (f *balanceFlags) measure(c *cobra.Command, g env.Game, reference *agents.Ref) (balance.Report, error) {
	bar, stop, err := f.equip(c)
	defer stop()
	if err != nil {
		return balance.Report{}, err
	}
	f.Seed, f.Threads, f.Remote = f.options.Seed, f.options.Threads, f.options.Remote
	f.Progress, f.Log = f.options.Progress, bar.log
	f.Stage = func(stage string) {
		bar.annotate(stage)
		bar.startAt(0, 0)
	}
	return balance.Measure(c.Context(), g, reference, f.Options)
}
