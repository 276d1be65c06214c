// Package balance is a designer's report on a game's rules, and on what variants of them change.
// [Measure] makes the report, which can be read as data, as text or as a page.
package balance

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

const (
	// DefaultGames is the length of each match, unless [Options] give another.
	DefaultGames = 10_000
	// HostedGames takes its place for a game that another program runs, which is far slower.
	HostedGames = 2500
	// PracticeSteps is enough for the policy of a built-in game to adapt to a change of rules.
	PracticeSteps = 2_000_000
)

// Options says what to compare, and how closely to look. The zero value is ready to use.
type Options struct {
	Variants []Variant
	Games    int // for the seats, and as many for skill, and four times as many for the cards; 0 is the default
	Sample   int // games whose actions are counted and priced; 0 suits the number to the game
	// Cards is where in the view a seat's cards are, like "players.me.hand", or the last part of that.
	// With "" they are in a field named hand, if there is one.
	Cards string
	// Steps is how long a policy practises under each set of rules before it plays there. It starts from
	// the reference's weights, if that has any. With 0 the reference plays as it is.
	Steps   int64
	Seed    uint64
	Threads int           // 0 is one for each core
	Remote  remote.Runner // if set, workers play the games

	Stage    func(name string)     // if set, is told of each stage as it begins
	Progress func(done, total int) // if set, is told how far the stage is
	Log      *slog.Logger          // if set, gets the report's warnings as they come up, and those of training
}

// Report is the figures under a game's rules, and under each variant.
type Report struct {
	Table
	Variants []Comparison `json:"variants"`
}

// Comparison is the figures under a variant, and how they differ from those under the game's own rules.
type Comparison struct {
	Name  string    `json:"name"`
	Rules env.Rules `json:"rules"`
	Table
	Changes []Change `json:"changes"`
}

// Measure lets the reference play every seat of the game, and then of each variant.
func Measure(ctx context.Context, g env.Game, reference *agents.Ref, o Options) (Report, error) {
	o = o.withDefaults(g)
	base, err := o.measure(ctx, g, reference)
	if err != nil {
		return Report{}, err
	}
	base.Warnings = append(base.Warnings, idleRules(g)...)
	r := Report{Table: base, Variants: []Comparison{}}
	for _, v := range o.Variants {
		c, err := o.within(v).compare(ctx, base, v, reference)
		if err != nil {
			return Report{}, fmt.Errorf("variant %s: %w", input.Quote(v.Name), err)
		}
		r.Variants = append(r.Variants, c)
	}
	return r, nil
}

func (o Options) withDefaults(g env.Game) Options {
	if !env.Has(g, env.InProcess) {
		o.Games = cmp.Or(o.Games, HostedGames)
	}
	o.Games = cmp.Or(o.Games, DefaultGames)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if o.Stage == nil {
		o.Stage = func(string) {}
	}
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	return o
}

// within returns options whose stages and warnings name the variant.
func (o Options) within(v Variant) Options {
	stage := o.Stage
	o.Stage = func(name string) { stage(v.Name + ": " + name) }
	o.Log = o.Log.With("variant", v.Name)
	return o
}

func (o Options) compare(ctx context.Context, base Table, v Variant, reference *agents.Ref) (Comparison, error) {
	c := Comparison{Name: v.Name, Rules: v.Game.Spec().Rules}
	if c.repeats(base) {
		c.Table = base
		c.Warnings = nil
		o.warn(&c.Table, "the variant has the same rules as the game, so there is nothing to compare")
	} else {
		var err error
		c.Table, err = o.measure(ctx, v.Game, reference)
		if err != nil {
			return c, err
		}
		for _, warning := range idleRules(v.Game) {
			if !slices.Contains(base.Warnings, warning) {
				o.warn(&c.Table, warning)
			}
		}
	}
	c.Changes = changes(base, c.Table)
	return c, nil
}

func (o Options) warn(t *Table, warning string) {
	t.Warnings = append(t.Warnings, warning)
	o.Log.Warn(warning)
}

// idleRules returns a warning for each rule that is set to no effect.
func idleRules(g env.Game) []string {
	spec := g.Spec()
	return spec.Rules.Brief(spec.ID).Idle(spec.ID)
}
