package training

import (
	"context"
	"encoding/json"

	"golang.org/x/sync/errgroup"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// The kinds of job. Both are a sentJob.
const (
	rolloutKind = "rollout" // is played, and its steps come back
	roundKind   = "round"   // is a replica's round, and its change comes back
)

// sentJob has all that a worker needs to do a replica's work. Tensors are attached flattened.
type sentJob struct {
	env.Version
	Run     *remote.Attachment `json:"run"` // a sentRun as JSON
	Weights *remote.Attachment `json:"weights"`
	Memory  *remote.Attachment `json:"memory,omitempty"`
	Games   []sentGames        `json:"games"`
	Plan    plan               `json:"plan,omitzero"`
}

// sentRun is what all the jobs of a run share.
type sentRun struct {
	Settings map[string]string `json:"settings"`
	Tables   []env.Rules       `json:"tables"`
	Names    env.Names         `json:"names"`
}

// sentGames is a rollout.Job, but for the learner.
type sentGames struct {
	Past     *remote.Attachment `json:"past,omitempty"`
	Opponent arena.Packed       `json:"opponent,omitzero"`
	Teacher  arena.Packed       `json:"teacher,omitzero"`
	Seed     uint64             `json:"seed,string"`
	Games    int                `json:"games"`
	MaxSteps int                `json:"max_steps"`
}

// sender has the jobs of one run done by [Options.Remote]. It is a player and a pool.
type sender struct {
	remote.Runner
	version   env.Version
	run       *remote.Attachment
	agents    map[string]arena.Packed
	snapshots map[*nn.Net]*remote.Attachment // they never change, and a run has few
	decoders  []rollout.Decoder              // by job

	memory     *remote.Attachment // which serves for several rounds
	remembered *float32           // the first number of what it was made of
}

func (t *trainer) newSender(runner remote.Runner) (_ *sender, err error) {
	s := &sender{
		Runner: runner, version: t.spec().Version(),
		agents: map[string]arena.Packed{}, snapshots: map[*nn.Net]*remote.Attachment{},
	}
	for name, ref := range t.agents.Refs() {
		if s.agents[name], err = ref.Pack(t.config.Game); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// describe must come before the first job, once the config has the network's true shape.
func (s *sender) describe(c Config, tables []env.Rules, names env.Names) error {
	c.Init, c.League.Opponents, c.Threads = "", nil, 1 // the weights and the opponents come with each job
	data, err := json.Marshal(sentRun{c.settings(), tables, names})
	s.run = remote.Attach(data)
	return err
}

// Close does nothing, since the runner is the caller's.
func (*sender) Close() error { return nil }

func (s *sender) play(ctx context.Context, l learner, p plan, results []rollout.Result) error {
	jobs := p.Jobs
	shared := sentJob{Weights: attachFloats(nn.Flatten(nil, l.weights()))}
	defer s.Discard(shared.Weights)
	s.decoders = append(s.decoders, make([]rollout.Decoder, max(0, len(jobs)-len(s.decoders)))...)
	group, ctx := errgroup.WithContext(ctx)
	for i, job := range jobs {
		packed := s.pack(rolloutKind, shared, job)
		group.Go(func() error {
			made, err := s.Run(ctx, packed)
			if err != nil {
				return err
			}
			err = s.decoders[i].Decode(&results[i], made, job.Net.Shape, job.Targets.SeesAll())
			p.played(len(results[i].Samples))
			return err
		})
	}
	return group.Wait()
}

func (s *sender) rounds(ctx context.Context, changes []change, from origin, plans []plan) error {
	if s.remembered != &from.memory[0] {
		s.Discard(s.memory)
		s.memory, s.remembered = attachFloats(from.memory), &from.memory[0]
	}
	shared := sentJob{Weights: attachFloats(from.weights), Memory: s.memory}
	defer s.Discard(shared.Weights)
	group, ctx := errgroup.WithContext(ctx)
	for i, p := range plans {
		shared.Plan = p
		packed := s.pack(roundKind, shared, p.Jobs...)
		group.Go(func() error {
			made, err := s.Run(ctx, packed)
			if err != nil {
				return err
			}
			err = changes[i].decode(made, from, p)
			p.played(changes[i].Steps)
			return err
		})
	}
	return group.Wait()
}

// pack completes j with the run and some games.
func (s *sender) pack(kind string, j sentJob, jobs ...rollout.Job) remote.Job {
	j.Version, j.Run = s.version, s.run
	attachments := []*remote.Attachment{j.Run, j.Weights, j.Memory}
	for _, job := range jobs {
		if job.Past != nil && s.snapshots[job.Past] == nil {
			s.snapshots[job.Past] = attachFloats(nn.Flatten(nil, job.Past.Tensors()))
		}
		games := sentGames{s.snapshots[job.Past], s.agents[job.Opponent], s.agents[job.Teacher], job.Seed, job.Games, job.MaxSteps}
		j.Games = append(j.Games, games)
		attachments = append(attachments, games.Past, games.Opponent.Policy, games.Teacher.Policy)
	}
	return remote.Job{Kind: kind, Body: j, Attachments: attachments}
}

func attachFloats(values []float32) *remote.Attachment {
	return remote.Attach(nn.AppendBytes(nil, values))
}
