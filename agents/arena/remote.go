package arena

import (
	"context"
	"encoding/json"
	"errors"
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

// matchJob is some blocks of a match. Its result is their sums as JSON.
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
	tally, err := remote.RunJSON[sums](ctx, m.Remote, remote.Job{Kind: matchKind, Body: body, Attachments: policies})
	if err == nil && !tally.possible() {
		err = errors.New("a worker's tally does not add up")
	}
	return tally, err
}

// Handlers returns a worker's side of [Match.Remote]. Unpack undoes [Entrant.Pack].
func Handlers(unpack func(context.Context, *remote.Thread, Packed, env.Game) (Entrant, error)) remote.Handlers {
	return remote.Handlers{matchKind: remote.Handle(func(ctx context.Context, t *remote.Thread, j matchJob) (_ []byte, err error) {
		m := Match{Games: j.Games, Seed: j.Seed}
		if m.Game, err = j.New(j.Rules); err != nil {
			return nil, err
		}
		if sides := m.sides(); len(j.Agents) > sides {
			return nil, fmt.Errorf("the job has %d agents for a table of %d", len(j.Agents), sides)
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
		return m.playSent(ctx, j.Index)
	})}
}

// playSent plays one job of a match that came from elsewhere.
func (m Match) playSent(ctx context.Context, job int) ([]byte, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	if job < 0 || job >= m.jobs() {
		return nil, fmt.Errorf("the match has jobs 0 to %d, and no job %d", m.jobs()-1, job)
	}
	r := runner{match: m}
	tally, err := r.play(ctx, job)
	if err = errors.Join(err, r.close()); err != nil {
		return nil, err
	}
	return json.Marshal(tally)
}
