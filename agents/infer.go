package agents

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// InferGame fills in what a user left open from the first policy file among the agents: the game, if
// that is "", and the table that it trained on, with the given rules laid over it.
// The game is an ID, and may still be "".
func InferGame(game string, rules env.Rules, agents ...*Ref) (string, env.Rules) {
	for _, r := range agents {
		if r.loaded == nil || !r.namesPath() {
			continue
		}
		own := r.loaded.Info().Game
		game = cmp.Or(game, own)
		if game == own {
			return game, ownTable(r.loaded, onlyPlayers(rules)).With(rules)
		}
	}
	return game, rules
}

// ownTable is houseRules with a number of players, if none is given and the policy does not know the usual one.
func ownTable(p *policy.Policy, size env.Rules) env.Rules {
	rules := houseRules(p, size)
	if len(size) > 0 || trainedOn(p, rules) {
		return rules
	}
	for _, table := range p.Info().TypedTables() {
		if maps.Equal(withoutPlayers(table), rules) && !table.Drawn() {
			return table
		}
	}
	return rules
}

func trainedOn(p *policy.Policy, rules env.Rules) bool {
	g, err := env.New(p.Info().Game, rules)
	return err == nil && p.TrainedOn(g.Spec())
}

// houseRules returns the rules of the policy's table. Of a mix it takes the usual rules, if the policy
// knows them at a table of this size; or else the first that it knows there; or else the first.
func houseRules(p *policy.Policy, size env.Rules) env.Rules {
	info := p.Info()
	candidates := []env.Rules{{}}
	for _, table := range info.TypedTables() {
		if !table.Drawn() {
			candidates = append(candidates, withoutPlayers(table))
		}
	}
	if len(candidates) == 2 && len(info.DrawnTables) == 0 {
		return candidates[1]
	}
	i := slices.IndexFunc(candidates, func(rules env.Rules) bool { return trainedOn(p, rules.With(size)) })
	if i < 0 {
		i = min(1, len(candidates)-1)
	}
	return candidates[i]
}

func withoutPlayers(rules env.Rules) env.Rules {
	rest := maps.Clone(rules)
	maps.DeleteFunc(rest, func(key, _ string) bool { return input.Fold(key) == "players" })
	return rest
}

func onlyPlayers(rules env.Rules) env.Rules {
	size := maps.Clone(rules)
	maps.DeleteFunc(size, func(key, _ string) bool { return input.Fold(key) != "players" })
	return size
}
