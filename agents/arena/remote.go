package arena

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
)

const matchKind = "match"

// Packed is an agent as a job names it. Its policy comes along, since a worker opens no path.
type Packed struct {
	Name   string             `json:"name"`
	Policy *remote.Attachment `json:"policy,omitempty"`
}

// matchJob is some blocks of a match. Its result is a tally as JSON.
type matchJob struct {
	env.Version
	Rules  env.Rules `json:"rules"`
	Agents []Packed  `json:"agents"`
	Games  int       `json:"games"`
	Seed   uint64    `json:"seed,string"`
	Record bool      `json:"record"`
	Index  int       `json:"index"`
}

// send has one job of the match played by m.Remote.
func (m Match) send(ctx context.Context, index int) (sums, error) {
	spec := m.Game.Spec()
	body := matchJob{Version: spec.Version(), Rules: spec.Rules, Games: m.Games, Seed: m.Seed, Record: m.Record != nil, Index: index}
	var policies []*remote.Attachment
	for _, e := range m.Entrants {
		packed, err := e.Pack()
		if err != nil {
			return sums{}, err
		}
		body.Agents, policies = append(body.Agents, packed), append(policies, packed.Policy)
	}
	tally, err := remote.RunJSON[Tally](ctx, m.Remote, remote.Job{Kind: matchKind, Body: body, Attachments: policies})
	return tally.sums, err
}

// Handlers returns a worker's side of [Match.Remote]. Unpack undoes [Entrant.Pack].
func Handlers(unpack func(context.Context, *remote.Thread, Packed, env.Game) (Entrant, error)) remote.Handlers {
	return remote.Handlers{matchKind: remote.Handle(func(ctx context.Context, t *remote.Thread, j matchJob) (_ []byte, err error) {
		m := Match{Games: j.Games, Seed: j.Seed}
		if m.Game, err = j.New(j.Rules); err != nil {
			return nil, err
		}
		if players := m.Game.Spec().Players; len(j.Agents) > players {
			return nil, fmt.Errorf("the job has %d agents for a table of %d", len(j.Agents), players)
		}
		if j.Record {
			m.Record = func(Transcript) error { return nil } // so that the tally holds them
		}
		m.Entrants = make([]Entrant, len(j.Agents))
		for i, packed := range j.Agents {
			if m.Entrants[i], err = unpack(ctx, t, packed, m.Game); err != nil {
				return nil, err
			}
		}
		tally, err := playJob(ctx, m, j.Index)
		if err != nil {
			return nil, err
		}
		return json.Marshal(tally)
	})}
}
