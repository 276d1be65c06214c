package sweep

import (
	"cmp"
	"context"
	"log/slog"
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

// plan is a sweep, with every random draw made.
type plan struct {
	keys     []string // that vary
	settings []setting
	seeds    []uint64 // each setting is trained with each
	seed     uint64   // fixes the draws and the deals

	shared    configs.Stack   // what the file says of all trials
	inherited training.Config // what it leaves out
	base      training.Config // the one over the other

	dir    string
	stored storedPlan // its Version is 0 if the sweep is new
	log    *slog.Logger

	by            string // "" for what the game pays
	games         int
	opponentNames []string
	table         env.Game   // where every trial is measured, whatever it trained on
	payoff        env.Payoff // of that table
	opponents     []arena.Entrant
	agents        *pinned.Set    // every agent that the sweep names
	engine        *agents.Engine // nil unless the game is another program
}

// setting is one point of the search.
type setting struct {
	values []string // by key
	config training.Config
}

// trials returns the number of runs that the sweep takes.
func (p *plan) trials() int { return len(p.settings) * len(p.seeds) }

// steps returns the steps of all the trials together.
func (p *plan) steps() (steps int64) {
	for _, s := range p.settings {
		steps += s.config.Steps * int64(len(p.seeds))
	}
	return steps
}

func (p *plan) label(values []string) string {
	pairs := make([]string, len(values))
	for i, value := range values {
		pairs[i] = p.keys[i] + "=" + value
	}
	return cmp.Or(strings.Join(pairs, " "), "the config")
}

// entrant opens an agent, once however many settings name it, and seats it at a table.
func (p *plan) entrant(name string, table env.Game) (arena.Entrant, error) {
	ref, err := p.agents.Open(name)
	if err != nil {
		return arena.Entrant{}, err
	}
	return ref.Entrant(table)
}

// suitsExploitability reports whether the game can be solved. The result against the best opponent is then
// at hand, and says more than that against a bot: a bad player may fleece one, and all tie with an equilibrium.
func (p *plan) suitsExploitability(ctx context.Context) bool {
	if p.stored.Version > 0 {
		return p.stored.Facts["rank.by"] == ByExploitability
	}
	_, err := solve.New(ctx, p.table)
	return err == nil
}

// seatOpponents readies those whom the trials are ranked against.
func (p *plan) seatOpponents() error {
	if p.by == ByExploitability {
		return nil
	}
	if spec := p.table.Spec(); spec.Sides() == 1 {
		if len(p.opponentNames) > 0 {
			return input.Errorf("%s has one side, so each trial plays by itself; leave them out", spec.ID)
		}
		return nil
	}
	if len(p.opponentNames) == 0 {
		p.opponentNames = []string{p.defaultOpponent()}
	}
	for _, name := range p.opponentNames {
		opponent, err := p.entrant(name, p.table)
		if err != nil {
			return err
		}
		warning := p.agents.Refs()[name].Warning(p.table)
		if warning != "" {
			p.log.Warn(warning)
		}
		p.opponents = append(p.opponents, opponent)
	}
	return nil
}

// defaultOpponent names the strongest bot, as of when the sweep began. The game may have gained one since.
func (p *plan) defaultOpponent() string {
	was := p.stored.Facts["rank.opponents"]
	if slices.Contains(agents.Baselines(p.base.Game), was) {
		return was
	}
	return agents.StrongestBaseline(p.base.Game)
}
