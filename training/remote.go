package training

import (
	"context"
	"encoding/json"

	"golang.org/x/sync/errgroup"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

const rolloutKind = "rollout"

// rolloutJob is a rollout.Job whose networks are attached as policy files.
type rolloutJob struct {
	env.Version
	Tables   *remote.Attachment `json:"tables"` // the rules of each, as JSON
	Net      *remote.Attachment `json:"net"`
	Past     *remote.Attachment `json:"past,omitempty"`
	Opponent arena.Packed       `json:"opponent,omitzero"`
	Seed     uint64             `json:"seed,string"`
	Games    int                `json:"games"`
	MaxSteps int                `json:"max_steps"`
	Targets  packedTargets      `json:"targets"`
}

// sender has the games of one run played by [Options.Remote].
type sender struct {
	remote.Runner
	spec      env.Spec
	tables    *remote.Attachment
	opponents map[string]arena.Packed
	snapshots map[*nn.Net]*remote.Attachment // they never change, and a run has few
	decoders  []rollout.Decoder              // by job
}

func (t *trainer) newSender(runner remote.Runner) (_ *sender, err error) {
	s := &sender{Runner: runner, spec: t.spec(), opponents: map[string]arena.Packed{}, snapshots: map[*nn.Net]*remote.Attachment{}}
	for name, ref := range t.agents.Refs() {
		if s.opponents[name], err = ref.Pack(s.spec.ID); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(t.mix.Rules())
	s.tables = remote.Attach(data)
	return s, err
}

// play overwrites the result of each job, and those are good until its next call. The jobs share one learner.
func (s *sender) play(ctx context.Context, jobs []rollout.Job, results []rollout.Result) error {
	learner, err := s.attach(jobs[0].Net)
	if err != nil {
		return err
	}
	defer s.Discard(learner) // the next batch has other weights
	targets, err := s.packTargets(jobs[0].Targets)
	if err != nil {
		return err
	}
	if targets.Critic != nil {
		defer s.Discard(targets.Critic)
	}
	for _, job := range jobs {
		if job.Past != nil && s.snapshots[job.Past] == nil {
			if s.snapshots[job.Past], err = s.attach(job.Past); err != nil {
				return err
			}
		}
	}
	s.decoders = append(s.decoders, make([]rollout.Decoder, max(0, len(jobs)-len(s.decoders)))...)

	group, ctx := errgroup.WithContext(ctx)
	for i, job := range jobs {
		group.Go(func() error {
			made, err := s.Run(ctx, s.pack(job, learner, targets))
			if err != nil {
				return err
			}
			return s.decoders[i].Decode(&results[i], made, job.Net.Shape, job.Targets.SeesAll())
		})
	}
	return group.Wait()
}

func (s *sender) attach(net *nn.Net) (*remote.Attachment, error) {
	data, err := (&policy.Model{Game: s.spec.ID, LayoutVersion: s.spec.LayoutVersion, Net: net}).Encode()
	return remote.Attach(data), err
}

func (s *sender) pack(job rollout.Job, learner *remote.Attachment, targets packedTargets) remote.Job {
	j := rolloutJob{
		Version: s.spec.Version(), Tables: s.tables, Net: learner, Past: s.snapshots[job.Past], Opponent: s.opponents[job.Opponent],
		Seed: job.Seed, Games: job.Games, MaxSteps: job.MaxSteps, Targets: targets,
	}
	return remote.Job{Kind: rolloutKind, Body: j, Attachments: []*remote.Attachment{j.Tables, j.Net, j.Past, j.Opponent.Policy, targets.Critic}}
}
