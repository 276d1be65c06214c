package agents

import (
	"context"
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env"
)

// Warning says in words why the agent's policy may play g badly, or returns "".
func (r *Ref) Warning(g env.Game) string {
	spec := g.Spec()
	p, err := r.policy(spec.ID)
	if err != nil || p == nil {
		return ""
	}
	var warnings []string
	if !p.TrainedOn(spec) {
		warning := r.name + " was not trained on these rules, so it may play below its strength"
		if cause := novelty(spec, p.Info().Tables); cause != "" {
			warning += ": " + cause
		}
		warnings = append(warnings, warning)
	}
	if known := p.Model().Facts; known != nil && spec.SendsJSON() {
		doubt, _ := known.Doubt(context.Background(), g) // play meets any error too
		if doubt != "" {
			warnings = append(warnings, r.name+" may play below its strength: "+doubt)
		}
	}
	if unfinished := r.Unfinished(); unfinished != "" {
		warnings = append(warnings, unfinished)
	}
	return strings.Join(warnings, "; ")
}

// novelty names the rules in which spec differs from the most similar of the tables.
func novelty(spec env.Spec, tables []env.Rules) string {
	var nearest []string
	for _, table := range tables {
		found := differences(spec, table)
		sameSeats := table["players"] == spec.Rules["players"]
		if found != nil && (nearest == nil || len(found) < len(nearest) || len(found) == len(nearest) && sameSeats) {
			nearest = found
		}
	}
	if nearest != nil && len(tables) > 1 {
		return strings.Join(nearest, "; ") + " at the most similar table"
	}
	return strings.Join(nearest, "; ")
}

// differences says how spec's rules differ from a table's. It leaves out a default that only
// follows an earlier difference, as the decks follow the players.
func differences(spec env.Spec, table env.Rules) (found []string) {
	definition, _ := env.Lookup(spec.ID) // a game that is not registered lists no options
	trained := resolve(spec.ID, table)
	if trained == nil {
		return nil
	}
	here, there := env.Rules{}, env.Rules{}
	for _, option := range definition.Options() {
		name := option.Name
		is, was := spec.Rules[name], trained[name]
		if is != was && (resolve(spec.ID, here)[name] != is || resolve(spec.ID, there)[name] != was) {
			found = append(found, fmt.Sprintf("the rule %s is %s here, and was %s in training", name, is, was))
		}
		here[name], there[name] = is, was
	}
	return found
}

// resolve returns every option of the game under these rules, or nil if it refuses them.
func resolve(game string, rules env.Rules) env.Rules {
	g, err := env.New(game, rules)
	if err != nil {
		return nil
	}
	return g.Spec().Rules
}
