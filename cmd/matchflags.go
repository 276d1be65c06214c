package cmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
)

// matchFlags are the flags that eval and tournament share.
type matchFlags struct {
	gameFlags
	nats    natsFlags
	agents  []string
	partner string
	refs    []*agents.Ref // of names, once newMatch has opened them
	games   int
	seed    uint64
	threads int
	asJSON  bool
}

func (f *matchFlags) add(c *cobra.Command, gamesHelp string) {
	f.games, f.seed = 10_000, 1
	f.gameFlags.add(c)
	f.addAgents(c, &f.agents, "who plays: bots, trained, policy files, run folders or exec:COMMAND")
	countFlag(c, &f.games, "games", 1, arena.MaxGames, gamesHelp)
	seedFlag(c, &f.seed)
	threadsFlag(c, &f.threads)
	f.nats.add(c, "games")
	jsonFlag(c, &f.asJSON)
}

// addPartner adds --partner.
func (f *matchFlags) addPartner(c *cobra.Command) {
	c.Flags().StringVar(&f.partner, "partner", "",
		"in a co-operative game, the `AGENT` in all seats but one")
	completeFlag(c, "partner", f.completeAgents)
}

// newMatch is seatAgents for agents that are measured.
func (f *matchFlags) newMatch(c *cobra.Command, want sides) (arena.Match, error) {
	if len(f.agents) == 0 {
		return arena.Match{}, errOneAgent
	}
	return f.seatAgents(c, want)
}

// names returns those of the agents, and after them that of any partner.
func (f *matchFlags) names() []string {
	if f.partner == "" {
		return f.agents
	}
	return append(slices.Clip(f.agents), f.partner)
}

// seatAgents opens the agents, and seats them at a table that has the sides wanted.
func (f *matchFlags) seatAgents(c *cobra.Command, want sides) (m arena.Match, err error) {
	if f.refs, err = openAgents(f.names()); err != nil {
		return m, err
	}
	game, rules, err := f.typed()
	if err != nil {
		return m, err
	}
	m = arena.Match{Games: f.games, Seed: f.seed, Threads: f.threads}
	m.Game, err = want.table(rules, f.rules, func(rules env.Rules) (env.Game, error) {
		return env.New(f.infer(game, rules, f.refs...))
	})
	if err != nil {
		return m, err
	}
	m.Entrants, err = entrantsOf(m.Game, f.refs)
	if err != nil {
		return m, err
	}
	if n := len(f.agents); f.partner != "" {
		m.Entrants, m.Partner = m.Entrants[:n], &m.Entrants[n]
	}
	warnOfGame(c, m.Game)
	warnOfAgents(c, m.Game, f.refs...)
	return m, nil
}

// equip gives m a progress display and, with --nats, the cluster. The caller calls stop, even after an error.
func (f *matchFlags) equip(c *cobra.Command, m *arena.Match) (p *progress, stop func(), _ error) {
	p = newProgress(c, "games")
	m.Progress = func(done, total int) { p.update(int64(done), int64(total)) }
	client, err := f.nats.open(c, p.log)
	if client != nil {
		m.Remote, err = client, agents.CheckRemote(f.names()...)
	}
	return p, func() { client.Close(); p.close() }, err
}

// origin is what it takes to get a result again.
type origin struct {
	Version string    `json:"version"`
	Game    string    `json:"game"`
	Rules   env.Rules `json:"rules"`
	Seed    uint64    `json:"seed,string"`
}

func originOf(m arena.Match) origin {
	spec := m.Game.Spec()
	return origin{version.String(), spec.ID, spec.Rules, m.Seed}
}

// heading returns the lines above a result, whose size is like "100 games".
func (o origin) heading(size string) string {
	rules := cmp.Or(o.Rules.Brief(o.Game).String(), "default")
	return terminal.Lines(fmt.Sprintf("%s: %s, seed %d, trashgym %s\nRules: %s\n", o.Game, size, o.Seed, o.Version, rules))
}
