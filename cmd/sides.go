package cmd

import (
	"cmp"
	"strconv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// maxPlayers bounds what flags take. Each game has its own, lower limit.
const maxPlayers = 1000

var errOneAgent = input.Errorf("--agents needs two or more agents, as in --agents expert,simple")

// sides is how many a command has agents for. Each is a seat, or a team.
type sides struct {
	count  int
	orMore bool   // the last agent fills any that are left
	who    string // who needs them, like "these 3 agents"
}

func (s sides) fit(n int) bool { return n == s.count || s.orMore && n > s.count }

// table returns the game with the number of players that gives these sides. The number in a --rules
// file gives way, but one among the flagged rules that cannot be obeyed is a mistake.
// A table with one side stays as it is, since any number of agents can be compared at it.
func (s sides) table(rules, flagged env.Rules, newGame func(env.Rules) (env.Game, error)) (env.Game, error) {
	typed, err := playersIn(rules)
	if err != nil {
		return nil, err
	}
	insisted, _ := playersIn(flagged)
	asTyped, err := newGame(rules)
	var spec env.Spec
	if err == nil {
		spec = asTyped.Spec()
	}
	teams := len(spec.Teams) > 0
	switch {
	case err == nil && spec.Sides() == 1:
		return asTyped, nil
	case err == nil && s.fit(spec.Sides()) && (typed > 0 || teams):
		return asTyped, nil
	case err != nil && typed > 0 && (s.fit(typed) || typed == 1):
		return nil, err
	case err == nil && s.count == 1:
		return nil, errOneAgent
	case s.count == 1:
		return nil, err
	case insisted > 0 && teams:
		return nil, s.misfit(spec)
	case insisted > 0:
		return nil, input.Errorf("--rule players=%d does not fit: %s need %d seats", insisted, s.who, s.count)
	}

	const largestTeam = 4 // that is looked for
	var refusal error
	for players := s.count; players <= largestTeam*s.count; players++ {
		g, err := newGame(rules.With(env.Rules{"players": strconv.Itoa(players)}))
		if err == nil && g.Spec().Sides() == s.count {
			return g, nil
		}
		if err == nil && !teams {
			spec = g.Spec()
			teams = len(spec.Teams) > 0
		}
		refusal = cmp.Or(refusal, err)
	}
	switch {
	case err == nil && s.fit(asTyped.Spec().Sides()): // the game has no table as small
		return asTyped, nil
	case teams || refusal == nil:
		return nil, s.misfit(spec)
	}
	return nil, refusal
}

func (s sides) misfit(spec env.Spec) error {
	return input.Errorf("%s need %d teams, but %s for %d players has %d; one agent plays all the seats of a team",
		s.who, s.count, spec.ID, spec.Players, spec.Sides())
}

// playersIn returns the number of players that the rules ask for, or 0.
func playersIn(rules env.Rules) (int, error) {
	for key, value := range rules {
		if input.Fold(key) == "players" {
			n, err := input.Int(value, 1, maxPlayers)
			if err != nil {
				return 0, input.Errorf("rule players: %s is not a number of players, which is 1 or more",
					input.Quote(value))
			}
			return n, nil
		}
	}
	return 0, nil
}
