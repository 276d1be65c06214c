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
// that is "", and the rules that it trained on, if none but "players" is given.
// A policy never supplies the number of players. The game is an ID, and may still be "".
func InferGame(game string, rules env.Rules, agents ...*Ref) (string, env.Rules) {
	for _, r := range agents {
		if r.loaded == nil || !r.namesPath() {
			continue
		}
		own := r.loaded.Info().Game
		if game = cmp.Or(game, own); game == own && len(withoutPlayers(rules)) == 0 {
			return game, houseRules(r.loaded, rules).With(rules)
		}
	}
	return game, rules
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
	i := slices.IndexFunc(candidates, func(rules env.Rules) bool {
		g, err := env.New(info.Game, rules.With(size))
		return err == nil && p.TrainedOn(g.Spec())
	})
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
