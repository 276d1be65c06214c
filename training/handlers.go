package training

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Handlers returns a worker's side of [Options.Remote].
func Handlers() remote.Handlers { return remote.Handlers{rolloutKind: remote.Handle(playRollout)} }

func playRollout(ctx context.Context, t *remote.Thread, j rolloutJob) ([]byte, error) {
	tables, err := remote.Load(ctx, t, j.Tables, fmt.Sprint(j.Version), j.parseTables)
	if err != nil {
		return nil, err
	}
	job, err := j.unpack(ctx, t, tables.Families[0].Example.Spec())
	if err != nil {
		return nil, err
	}
	p, err := playerFor(t, tables, job.Net.Shape)
	if err != nil {
		return nil, err
	}
	p.opponent = func(g env.Game) (env.Agent, error) {
		entrant, err := agents.Unpack(ctx, t, j.Opponent, g)
		if err != nil {
			return nil, err
		}
		return entrant.New()
	}
	switch err := p.Play(ctx, &p.result, job); {
	case errors.Is(err, ErrNotFinite):
		return nil, remote.Final(ErrNotFinite.Error())
	case err != nil:
		return nil, err
	}
	return p.result.Encode(), nil
}

func (j rolloutJob) parseTables(data []byte) (_ *rollout.Mix, err error) {
	var rules []env.Rules
	if err := json.Unmarshal(data, &rules); err != nil || len(rules) < 1 || len(rules) > maxTables {
		return nil, fmt.Errorf("the tables are not a list of 1 to %d sets of rules", maxTables)
	}
	if _, err := j.New(nil); err != nil { // which checks the game's version
		return nil, err
	}
	families := make([]*env.Family, len(rules))
	for i := range rules {
		if families[i], err = env.NewFamily(j.Game, rules[i]); err != nil {
			return nil, err
		}
	}
	return rollout.NewMix(families)
}

func (j rolloutJob) unpack(ctx context.Context, t *remote.Thread, spec env.Spec) (_ rollout.Job, err error) {
	const mostGames = 1 << 27 // over what the largest batch of the shortest games asks for
	job := rollout.Job{Opponent: j.Opponent.Name, Seed: j.Seed, Games: j.Games, MaxSteps: j.MaxSteps}
	if j.Games < 1 || j.Games > mostGames {
		return job, fmt.Errorf("a rollout has 1 to %d games, not %d", mostGames, j.Games)
	}
	if j.Opponent.Policy != nil { // the player keeps instances by name, and two runs may mean different files by one
		job.Opponent += " " + j.Opponent.Policy.Digest
	}
	if job.Net, err = loadNet(ctx, t, j.Net, spec); err != nil {
		return job, err
	}
	if job.Targets, err = j.Targets.unpack(ctx, t, job.Net.Shape); err != nil || j.Past == nil {
		return job, err
	}
	if job.Past, err = loadNet(ctx, t, j.Past, spec); err == nil && !job.Past.Equal(job.Net.Shape) {
		err = fmt.Errorf("the snapshot has layers of %v, and the learner of %v", job.Past.Hidden, job.Net.Hidden)
	}
	return job, err
}

func loadNet(ctx context.Context, t *remote.Thread, file *remote.Attachment, spec env.Spec) (*nn.Net, error) {
	return remote.Load(ctx, t, file, spec.ID, func(data []byte) (*nn.Net, error) {
		m, err := policy.DecodeModel(data)
		if err != nil {
			return nil, err
		}
		return m.Net, m.Fits(spec)
	})
}

// player is a rollout.Worker that a thread keeps for its buffers, with what it was made for.
type player struct {
	*rollout.Worker
	tables   *rollout.Mix
	shape    nn.Shape
	opponent func(env.Game) (env.Agent, error) // of the present job
	made     int                               // instances of opponents, which it keeps
	result   rollout.Result
}

// playerFor returns the thread's player if that fits, or else a new one.
func playerFor(t *remote.Thread, tables *rollout.Mix, shape nn.Shape) (*player, error) {
	const mostOpponents = 256 // at each table
	if p, ok := t.Kept.(*player); ok && p.tables == tables && p.shape.Equal(shape) && p.made <= mostOpponents*len(tables.Families) {
		return p, nil
	}
	kernels, err := simd.Active()
	if err != nil {
		return nil, err
	}
	p := &player{tables: tables, shape: shape}
	p.Worker = rollout.NewWorker(tables, kernels, shape, func(_ string, g env.Game) (env.Agent, error) {
		p.made++
		return p.opponent(g)
	})
	t.Keep(p)
	return p, nil
}
