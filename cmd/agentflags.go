package cmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// addAgents adds --agents, whose names go to dst.
func (f *gameFlags) addAgents(c *cobra.Command, dst *[]string, help string) {
	c.Flags().Var(&parsed{kind: "A,B", parse: appendList(dst)}, "agents", help+"; repeat it for more")
	completeFlag(c, "agents", f.completeAgents)
}

func openAgents(names []string) (refs []*agents.Ref, _ error) {
	for _, name := range names {
		ref, err := agents.Open(name)
		if err != nil {
			return nil, err
		}
		refs = append(refs, ref)
	}
	return refs, nil
}

// infer fills in what [gameFlags.typed] left open: from the agents' policy files, or else with the default game.
func (f *gameFlags) infer(game string, rules env.Rules, refs ...*agents.Ref) (string, env.Rules) {
	game, inferred := agents.InferGame(game, rules, refs...)
	if !f.wholeTable {
		rules = inferred
	}
	return cmp.Or(game, defaultGame), rules
}

func entrantsOf(g env.Game, refs []*agents.Ref) (entrants []arena.Entrant, _ error) {
	for _, ref := range refs {
		e, err := ref.Entrant(g)
		if err != nil {
			return nil, err
		}
		entrants = append(entrants, e)
	}
	return entrants, nil
}

// warnOfGame logs the doubts about a game in Go. Those about another program were logged when it started.
func warnOfGame(c *cobra.Command, g env.Game) {
	if env.Has(g, env.InProcess) {
		_ = agents.WarnOfDoubts(c.Context(), g, newLogger(c)) // the command meets any error itself, and says more of it
	}
}

// warnOfAgents logs what a user should know of these agents in this game.
func warnOfAgents(c *cobra.Command, g env.Game, refs ...*agents.Ref) {
	for _, ref := range refs {
		if warning := ref.Warning(g); warning != "" {
			newLogger(c).Warn(warning)
		}
	}
}
