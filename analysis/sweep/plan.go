// Package sweep searches over config keys and seeds, and ranks the settings that it tried.
//
// [Read] turns a sweep file into a [Plan], checking all that can be checked without training.
// [Run] trains each setting with each seed, which is a trial, and can go on after any interruption.
package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/pinned"
	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// The limits on a sweep.
const (
	maxSettings  = 1000
	maxSeeds     = 100
	maxTrials    = 10_000
	maxKeys      = 32
	maxOpponents = 16
)

// What a sweep can rank by.
const (
	ByWinRate        = "win_rate"
	ByReward         = "reward"
	ByExploitability = "exploitability"
)

// The streams that the seed of a sweep feeds.
const (
	drawStream = iota
	dealStream
)

// Plan is a sweep, with every random draw made.
type Plan struct {
	keys     []string // that vary
	settings []setting
	seeds    []uint64 // each setting is trained with each
	seed     uint64   // fixes the draws and the deals

	shared    configs.Stack   // what the file says of all trials
	inherited training.Config // what it leaves out
	base      training.Config // the one over the other

	dir   string
	begun storedPlan // its Version is 0 if the sweep is new
	log   *slog.Logger

	by        string // "" for what the game pays
	games     int
	against   []string
	table     env.Game // where every trial is measured, whatever it trained on
	opponents []arena.Entrant
	agents    *pinned.Set    // every agent that the sweep names
	engine    *agents.Engine // nil unless the game is another program
}

// setting is one point of the search.
type setting struct {
	values []string // by key
	config training.Config
}

// Stop is [agents.Engine.Stop] for the plan's game.
func (p *Plan) Stop(err error) error { return p.engine.Stop(err) }

// Trials returns the number of runs that the sweep takes.
func (p *Plan) Trials() int { return len(p.settings) * len(p.seeds) }

// Steps returns the steps of all the trials together.
func (p *Plan) Steps() (steps int64) {
	for _, s := range p.settings {
		steps += s.config.Steps * int64(len(p.seeds))
	}
	return steps
}

func (p *Plan) label(values []string) string {
	pairs := make([]string, len(values))
	for i, value := range values {
		pairs[i] = p.keys[i] + "=" + value
	}
	return cmp.Or(strings.Join(pairs, " "), "the config")
}

// entrant opens an agent, once however many settings name it, and seats it at a table.
func (p *Plan) entrant(name string, table env.Game) (arena.Entrant, error) {
	ref, err := p.agents.Open(name)
	if err != nil {
		return arena.Entrant{}, err
	}
	return ref.Entrant(table)
}

// check finds now what would stop a config's trials later.
func (p *Plan) check(c training.Config) error {
	if err := c.Validate(); err != nil {
		return err
	}
	table, err := c.FirstTable()
	if err != nil {
		return err
	}
	for _, name := range c.Agents() {
		if _, err := p.entrant(name, table); err != nil {
			return err
		}
	}
	if c.Init != "" {
		_, err = p.agents.Refs()[c.Init].Weights(table.Spec())
	}
	return err
}

// checkEffects refuses a key that varies to no effect, since the sweep would rank identical runs, and
// warns of any other that is set to none. A sweep that has begun goes on.
func (p *Plan) checkEffects() error {
	var all []training.Config
	for _, s := range p.settings {
		all = append(all, s.config)
	}
	if err := p.shared.CheckTyped(all...); err != nil {
		return err
	}
	idle := p.settings[0].config.Idle()
	for _, s := range p.settings[1:] {
		here := s.config.Idle()
		maps.DeleteFunc(idle, func(key, _ string) bool { return here[key] == "" })
	}
	for _, key := range p.keys {
		reason := idle[key]
		switch {
		case key == "checkpoint_every" || key == "keep" || strings.HasPrefix(key, "eval."):
			reason = "the weights do not depend on it"
		case key == "net.hidden" && !slices.ContainsFunc(p.settings, func(s setting) bool { return s.config.Init == "" }):
			reason = "the network has the shape of the policy that init names"
		}
		if reason != "" && p.begun.Version == 0 {
			return input.Errorf("%s varies to no effect: %s", key, reason)
		}
	}
	for _, warning := range p.shared.Idle(p.base, p.inherited) {
		if key, _, _ := strings.Cut(warning, " "); idle[key] != "" {
			p.log.Warn(warning)
		}
	}
	if p.base.Seed != p.inherited.Seed {
		p.log.Warn("the config's seed has no effect: each trial has one of the list under seeds")
	}
	return nil
}

// suitsExploitability reports whether the game pays in points and can be solved. The reward against
// the best opponent is then at hand, and says more than that against a bot, which a bad player may fleece.
func (p *Plan) suitsExploitability() bool {
	if p.begun.Version > 0 {
		return p.begun.Facts["rank.by"] == ByExploitability
	}
	tree, err := solve.New(context.Background(), p.table)
	return err == nil && tree.InPoints
}

// seatOpponents readies those whom the trials are ranked against: by default, the strongest bot.
func (p *Plan) seatOpponents() error {
	if p.by == ByExploitability {
		return nil
	}
	if len(p.against) == 0 {
		p.against = []string{agents.StrongestBaseline(p.base.Game)}
		if was := p.begun.Facts["rank.opponents"]; slices.Contains(agents.Baselines(p.base.Game), was) { // the game may have gained a bot since
			p.against[0] = was
		}
	}
	for _, name := range p.against {
		opponent, err := p.entrant(name, p.table)
		if err != nil {
			return err
		}
		if warning := p.agents.Refs()[name].Warning(p.table); warning != "" {
			p.log.Warn(warning)
		}
		p.opponents = append(p.opponents, opponent)
	}
	return nil
}

// facts returns, by name, all that the results depend on. Spelling and comments play no part.
func (p *Plan) facts() (_ map[string]string, err error) {
	measured := ByWinRate // the same games give the rewards
	if p.by == ByExploitability {
		measured = p.by
	}
	facts := map[string]string{
		"seed": fmt.Sprint(p.seed), "seeds": fmt.Sprint(p.seeds), "the number of settings": fmt.Sprint(len(p.settings)),
		"rank.by": measured, "rank.games": fmt.Sprint(p.games), "rank.opponents": strings.Join(p.against, ", "),
		"config.rules": p.table.Spec().Rules.String(), "config.tables": fmt.Sprint(max(1, len(p.base.Tables)), " tables"),
	}
	for i, rules := range p.base.Tables {
		if table, err := env.New(p.base.Game, rules); err == nil { // or else it has draws
			rules = table.Spec().Rules
		}
		facts[fmt.Sprint("config.tables, entry ", i+1)] = rules.String()
	}
	if spec := p.table.Spec(); p.engine != nil {
		facts["the game's layout and rules version"] = fmt.Sprint(spec.LayoutVersion, " and ", spec.RulesVersion)
	}
	if p.base.Rules.Drawn() {
		facts["config.rules"] = p.base.Rules.String()
	}
	for _, k := range p.base.Keys() {
		if !slices.Contains([]string{"seed", "threads", "checkpoint_every", "keep"}, k.Name) && !slices.Contains(p.keys, k.Name) {
			facts["config."+k.Name] = k.Value
		}
	}
	for i, s := range p.settings {
		facts[fmt.Sprint("setting ", i+1)] = p.label(s.values)
	}
	paths := map[string]string{} // by name
	for _, ref := range p.agents.Refs() {
		paths[ref.Name()] = ref.Path()
	}
	for _, s := range p.settings {
		paths[s.config.DecisionFile()] = s.config.DecisionFile()
	}
	for name, path := range paths {
		if path != "" {
			if facts["the checksum of "+name], err = checksum(path); err != nil {
				return nil, err
			}
		}
	}
	return facts, nil
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", input.Errorf("%w", err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%.8x", sum.Sum(nil)), err
}
