package server

import (
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// catalog is all that is served. A name in a request is only ever looked up here.
type catalog []*servedGame

type servedGame struct {
	env.Definition
	rules  env.Rules // only those that were set, so that a request's preset still changes the rest
	game   env.Game  // under those rules
	agents []*servedAgent
}

func newCatalog(c Config) (catalog, error) {
	var games catalog
	unfit := map[*agents.Ref]error{} // nil once the agent has a game
	for _, d := range env.Definitions() {
		if c.Game != "" && c.Game != d.ID {
			continue
		}
		refs := c.Agents
		rules := c.Rules
		if !c.WholeRules {
			_, rules = agents.InferGame(d.ID, rules, refs...)
		}
		game, err := env.New(d.ID, rules)
		if err == nil && refs == nil {
			refs, err = defaultAgents(d.ID)
		}
		if err != nil {
			return nil, err
		}
		g := &servedGame{Definition: d, rules: canonical(rules, game), game: game}
		for _, ref := range refs {
			a, err := newServedAgent(ref, game)
			if err == nil && !slices.Contains(g.agentNames(), ref.Name()) {
				g.agents = append(g.agents, a)
			}
			// Of the reasons for not playing a game, the one that matters comes from the agent's own.
			if before, tried := unfit[ref]; !tried || before != nil && (err == nil || isFor(ref, d.ID)) {
				unfit[ref] = err
			}
		}
		if g.agents != nil {
			games = append(games, g)
		}
	}
	for _, ref := range c.Agents {
		if unfit[ref] != nil {
			return nil, unfit[ref]
		}
	}
	return games, nil
}

// canonical returns the rules that were typed, as the game spells them.
func canonical(typed env.Rules, g env.Game) env.Rules {
	rules := env.Rules{}
	for name, value := range g.Spec().Rules {
		for key := range typed {
			if input.Fold(key) == input.Fold(name) {
				rules[name] = value
			}
		}
	}
	return rules
}

// isFor reports whether the agent is meant for the game, though it may have failed to play it.
func isFor(ref *agents.Ref, game string) bool {
	own, _ := agents.InferGame("", nil, ref)
	kind, _, _ := strings.Cut(ref.Name(), "@")
	return own == game || slices.Contains(agents.Names(game), kind)
}

func defaultAgents(game string) (refs []*agents.Ref, err error) {
	names := agents.Baselines(game)
	if slices.Contains(checkpoints.Games(), game) {
		names = append(names, "trained", "trained@level=easy", "trained@level=medium", "trained@level=hard")
	}
	refs = make([]*agents.Ref, len(names))
	for i, name := range names {
		if refs[i], err = agents.OpenSealed(name, nil); err != nil {
			return nil, err
		}
	}
	return refs, nil
}

// find returns the named game. The name may be left out if there is only one.
func (c catalog) find(name string) (*servedGame, error) {
	if name == "" && len(c) == 1 {
		return c[0], nil
	}
	d, _ := env.Lookup(name) // the error below lists only what is served
	ids := make([]string, len(c))
	for i, g := range c {
		if ids[i] = g.ID; g.ID == d.ID {
			return g, nil
		}
	}
	if name == "" {
		return nil, input.Errorf("game is missing; it must be one of %s", strings.Join(ids, ", "))
	}
	return nil, input.Errorf("game %s is not served%s", input.Quote(name), input.Suggest(name, ids))
}

func (c catalog) close() {
	for _, g := range c {
		for _, a := range g.agents {
			a.close()
		}
	}
}

// under returns the game with a request's rules laid over the server's.
func (g *servedGame) under(rules ruleValues) (env.Game, error) {
	if len(rules) == 0 {
		return g.game, nil
	}
	return env.New(g.ID, g.rules.With(rules.typed()))
}

func (g *servedGame) agentNames() (names []string) {
	for _, a := range g.agents {
		names = append(names, a.Name())
	}
	return names
}

// agent returns the agent with just this name, or the default one for "". A policy can be asked for at any strength.
func (g *servedGame) agent(name string) (*servedAgent, error) {
	if name == "" {
		return g.defaultAgent(), nil
	}
	names := g.agentNames()
	if i := slices.Index(names, name); i >= 0 {
		return g.agents[i], nil
	}
	if base, strength, ok := strings.Cut(name, strengthOption); ok && slices.Contains(g.scalable(), base) && !strings.ContainsAny(strength, `@/\`) {
		ref, err := agents.OpenSealed(name, g.agents[slices.Index(names, base)].policy)
		if err != nil {
			return nil, err
		}
		return newServedAgent(ref, g.game)
	}
	return nil, input.Errorf("agent %s is not served for %s%s", input.Quote(name), g.ID, input.Suggest(name, names))
}

const strengthOption = "@strength="

// scalable lists the agents whose names a strength may follow.
func (g *servedGame) scalable() (names []string) {
	for _, a := range g.agents {
		if a.isFullPolicy() && !strings.Contains(a.Name(), "@") {
			names = append(names, a.Name())
		}
	}
	return names
}

// defaultAgent is the first policy at full strength, or else the last agent: the strongest bot.
func (g *servedGame) defaultAgent() *servedAgent {
	for _, a := range g.agents {
		if a.isFullPolicy() {
			return a
		}
	}
	return g.agents[len(g.agents)-1]
}

type gameInfo struct {
	ID            string       `json:"id"`
	Title         string       `json:"title"`
	Summary       string       `json:"summary"`
	LayoutVersion int          `json:"layout_version"`
	Options       []env.Option `json:"options"`
	Rules         env.Rules    `json:"rules"`
	Teams         []int        `json:"teams,omitempty"`
	Actions       []string     `json:"actions"`
	Agents        []string     `json:"agents"`
	Scalable      []string     `json:"scalable,omitempty"`
	DefaultAgent  string       `json:"default_agent"`
}

func (c catalog) describe() (list []gameInfo) {
	for _, g := range c {
		spec := g.game.Spec()
		list = append(list, gameInfo{
			ID: g.ID, Title: g.Title, Summary: g.Summary, LayoutVersion: spec.LayoutVersion, Options: g.tableOptions(),
			Rules: g.rules, Teams: spec.Teams, Actions: spec.Actions, Agents: g.agentNames(), Scalable: g.scalable(), DefaultAgent: g.defaultAgent().Name(),
		})
	}
	return list
}

type agentInfo struct {
	Name  string   `json:"name"`
	Games []string `json:"games"`
}

func (c catalog) describeAgents() (list []agentInfo) {
	for _, g := range c {
		for _, name := range g.agentNames() {
			i := slices.IndexFunc(list, func(a agentInfo) bool { return a.Name == name })
			if i < 0 {
				i, list = len(list), append(list, agentInfo{Name: name})
			}
			list[i].Games = append(list[i].Games, g.ID)
		}
	}
	return list
}
