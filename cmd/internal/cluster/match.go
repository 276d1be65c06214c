package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// matchJob is some blocks of a match. Its result is an arena.Tally as JSON.
type matchJob struct {
	Rules  env.Rules   `json:"rules"`
	Agents []agentSpec `json:"agents"`
	Games  int         `json:"games"`
	Seed   uint64      `json:"seed,string"`
	Record bool        `json:"record"`
	Index  int         `json:"index"`
}

// Dispatch sends the jobs of m, and of any match among its entrants, to the workers.
// The refs are those that the entrants were made from.
func (c *Client) Dispatch(m *arena.Match, refs []*agents.Ref) (err error) {
	game := m.Game.Spec()
	specs, policies := map[string]agentSpec{}, map[string][]*object{}
	for _, ref := range refs {
		if specs[ref.Name()], policies[ref.Name()], err = c.pack(ref, game.ID); err != nil {
			return err
		}
	}
	m.Threads = width
	m.Dispatch = func(ctx context.Context, m arena.Match, index int) (arena.Tally, error) {
		j := newJob(game)
		j.Match = &matchJob{Rules: game.Rules, Games: m.Games, Seed: m.Seed, Record: m.Record != nil, Index: index}
		var objects []*object
		for _, e := range m.Entrants {
			j.Match.Agents, objects = append(j.Match.Agents, specs[e.Name]), append(objects, policies[e.Name]...)
		}
		made, err := c.do(ctx, j, objects...)
		if err != nil {
			return arena.Tally{}, err
		}
		return parseTally(made)
	}
	return nil
}

func parseTally(data []byte) (t arena.Tally, _ error) {
	if err := json.Unmarshal(data, &t); err != nil {
		return t, fmt.Errorf("a worker's tally cannot be read: %.200w", err)
	}
	return t, nil
}

func (j *matchJob) play(ctx context.Context, t *task, game string) (_ []byte, err error) {
	m := arena.Match{Games: j.Games, Seed: j.Seed}
	if m.Game, err = env.New(game, j.Rules); err != nil {
		return nil, err
	}
	if players := m.Game.Spec().Players; len(j.Agents) > players {
		return nil, fmt.Errorf("the job has %d agents for a table of %d", len(j.Agents), players)
	}
	if j.Record {
		m.Record = func(arena.Transcript) error { return nil }
	}
	for _, a := range j.Agents {
		ref, err := a.open(ctx, t, game)
		if err != nil {
			return nil, err
		}
		entrant, err := ref.Entrant(m.Game)
		if err != nil {
			return nil, err
		}
		m.Entrants = append(m.Entrants, entrant)
	}
	tally, err := arena.PlayJob(ctx, m, j.Index)
	if err != nil {
		return nil, err
	}
	return json.Marshal(tally)
}
