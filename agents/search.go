package agents

import (
	"fmt"

	"github.com/trashgym/trashgym/agents/internal/search"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

const simulationsKey = "simulations"

func init() {
	Register(Definition{
		Name: "search", Options: []string{simulationsKey, policyKey}, Plays: canDeal, New: newSearch,
		needs: ", which does not implement env.Dealer, so the hidden cards cannot be dealt anew",
	})
}

func canDeal(game string) bool {
	g, _ := env.New(game, nil) // nil if it is not known
	_, ok := g.(env.Dealer)
	return ok
}

func newSearch(s Setup) (_ env.Agent, err error) {
	simulations := search.DefaultSimulations
	if text, given := s.Options[simulationsKey]; given {
		if simulations, err = input.Int(text, 1, search.MaxSimulations); err != nil {
			return nil, fmt.Errorf("option %s: %w", simulationsKey, err)
		}
	}
	agent, err := search.New(s.Game, s.Policy, simulations)
	if err != nil {
		return nil, err
	}
	return agent, nil
}
