package rollout

import (
	"errors"
	"fmt"
	"io"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
)

// NewAgent makes an instance of a fixed opponent or a teacher for a game.
type NewAgent func(name string, g env.Game) (env.Agent, error)

// role is a fixed agent's part at one of the mix's rule sets.
type role struct {
	part  string // "opponent" or "teacher"
	name  string
	entry int
}

// fixedAgent is the instance that has a role.
type fixedAgent struct {
	agent  env.Agent
	player *env.Player
}

// player returns who has a role in a game of g, or nil if the role has no name. Under drawn rules each game
// gets its own, but for a policy or a program, which read the rules from their views and are slow to make.
func (w *Worker) player(r role, g env.Game) (*env.Player, error) {
	if r.name == "" {
		return nil, nil
	}
	fixed, known := w.agents[r]
	if !known {
		var err error
		if fixed, err = w.newFixedAgent(r, w.mix.Families[r.entry].Example); err != nil {
			return nil, err
		}
		w.agents[r] = fixed
	}
	switch fixed.agent.(type) {
	case *policy.Policy, io.Closer:
		return fixed.player, nil
	}
	if !w.mix.drawn[r.entry] {
		return fixed.player, nil
	}
	own, err := w.newFixedAgent(r, g)
	return own.player, err
}

func (w *Worker) newFixedAgent(r role, g env.Game) (fixedAgent, error) {
	agent, err := w.newAgent(r.name, g)
	if err != nil {
		return fixedAgent{}, err
	}
	player := w.driver.Player(r.part+" "+r.name, agent)
	// The samples come in the order in which games end, and in Go an opponent's kind has no say in that.
	player.Waits = player.Waits && w.mix.Hosted()
	return fixedAgent{agent, player}, nil
}

// Close closes the fixed agents.
func (w *Worker) Close() (err error) {
	for r, fixed := range w.agents {
		if c, ok := fixed.agent.(io.Closer); ok {
			if failure := c.Close(); failure != nil {
				err = errors.Join(err, fmt.Errorf("agent %s: %w", r.name, failure))
			}
		}
	}
	return err
}
