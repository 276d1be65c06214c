package training

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Handlers returns a worker's side of [Options.Remote].
func Handlers() remote.Handlers {
	return remote.Handlers{rolloutKind: handle((*standIn).playRollout), roundKind: handle((*standIn).playRound)}
}

// standIn is a replica on a worker's thread, which keeps it from job to job for its buffers.
type standIn struct {
	*replica
	run    *workersRun
	change change
	made   int // instances of opponents, which it keeps

	// Of the present job:
	from      origin
	opponents map[string]func(env.Game) (arena.Entrant, error)
}

// workersRun is a sentRun that has been checked.
type workersRun struct {
	config Config
	mix    *rollout.Mix
	shape  nn.Shape
}

func handle(do func(*standIn, context.Context, plan) ([]byte, error)) remote.Handler {
	return remote.Handle(func(ctx context.Context, t *remote.Thread, j sentJob) ([]byte, error) {
		run, err := remote.Load(ctx, t, j.Run, fmt.Sprint(j.Version), j.parseRun)
		if err != nil {
			return nil, err
		}
		s, err := standInFor(t, run)
		if err != nil {
			return nil, err
		}
		if err := s.unpack(ctx, t, &j); err != nil {
			return nil, err
		}
		made, err := do(s, ctx, j.Plan)
		if errors.Is(err, ErrNotFinite) {
			return nil, remote.Final(ErrNotFinite.Error())
		}
		return made, err
	})
}

func (s *standIn) playRollout(ctx context.Context, p plan) ([]byte, error) {
	nn.Unflatten(s.learner.weights(), s.from.weights)
	results, err := s.play(ctx, p.Jobs[:1])
	if err != nil {
		return nil, err
	}
	return results[0].Encode(), nil
}

func (s *standIn) playRound(ctx context.Context, p plan) ([]byte, error) {
	if s.from.memory == nil || p.Most < 1 {
		return nil, errors.New("a round needs the learner's memory, and a step to learn from")
	}
	if err := s.roundFrom(ctx, &s.change, s.from, p); err != nil {
		return nil, err
	}
	return s.change.encode()
}

func (j sentJob) parseRun(data []byte) (_ *workersRun, err error) {
	var sent sentRun
	if err := json.Unmarshal(data, &sent); err != nil {
		return nil, fmt.Errorf("the run cannot be read: %.200w", err)
	}
	if err := sent.checkGame(j.Version); err != nil {
		return nil, err
	}
	c := DefaultConfig("")
	if err := c.setAll(sent.Settings); err != nil {
		return nil, err
	}
	c.Game, c.Tables, c.Init = j.Game, sent.Tables, ""
	if err := c.Validate(); err != nil {
		return nil, err
	}
	families, err := c.families()
	if err != nil {
		return nil, err
	}
	mix, err := rollout.NewMix(families)
	return &workersRun{c, mix, c.shape(families[0].Example.Spec())}, err
}

// checkGame refuses a run whose game this program has in another version, or with other names.
func (r sentRun) checkGame(version env.Version) error {
	version.Names = "" // the lists can say where they differ
	g, err := version.New(nil)
	if err != nil {
		return err
	}
	if err := r.Names.Check(g.Spec()); err != nil {
		return fmt.Errorf("this worker cannot take the run: %w", err)
	}
	return nil
}

// standInFor returns the one that the thread has kept, if that fits, or else a new one.
func standInFor(t *remote.Thread, run *workersRun) (*standIn, error) {
	const mostOpponents = 256 // at each table
	if s, ok := t.Kept.(*standIn); ok && s.run == run && !s.torn && s.made <= mostOpponents*len(run.mix.Families) {
		return s, nil
	}
	kernels, err := simd.Active()
	if err != nil {
		return nil, err
	}
	s, machine, net := &standIn{run: run}, optim.Machine{Kernels: kernels, Team: parallel.New(1)}, nn.New(run.shape)
	l, err := newLearner(&run.config, machine, net)
	if err != nil {
		return nil, err
	}
	s.replica = newReplica(&run.config, run.mix, machine, net, l, func(name string, g env.Game) (env.Agent, error) {
		s.made++
		entrant, err := s.opponents[name](g)
		if err != nil {
			return nil, err
		}
		return entrant.New()
	})
	t.Keep(s)
	return s, nil
}

// unpack fetches what a job attaches, and puts its games into its plan.
func (s *standIn) unpack(ctx context.Context, t *remote.Thread, j *sentJob) (err error) {
	const mostJobs, mostGames = 1024, 1 << 27 // over what the largest batch of the shortest games asks for
	if len(j.Games) < 1 || len(j.Games) > mostJobs {
		return fmt.Errorf("a job has 1 to %d rollouts, not %d", mostJobs, len(j.Games))
	}
	s.from, s.opponents = origin{}, map[string]func(env.Game) (arena.Entrant, error){}
	if s.from.weights, err = loadFloats(ctx, t, j.Weights, s.learner.weights()); err != nil {
		return err
	}
	if j.Memory != nil {
		if s.from.memory, err = loadFloats(ctx, t, j.Memory, s.learner.memory()); err != nil {
			return err
		}
	}
	expect := func(agent arena.Packed) (name string) {
		if name = agent.Name; agent.Policy != nil { // instances are kept by name, and two runs may mean different files by one
			name += " " + agent.Policy.Digest
		}
		s.opponents[name] = func(g env.Game) (arena.Entrant, error) { return agents.Unpack(ctx, t, agent, g) }
		return name
	}
	for _, sent := range j.Games {
		if sent.Games < 1 || sent.Games > mostGames {
			return fmt.Errorf("a rollout has 1 to %d games, not %d", mostGames, sent.Games)
		}
		job := rollout.Job{Opponent: expect(sent.Opponent), Teacher: expect(sent.Teacher), Seed: sent.Seed, Games: sent.Games, MaxSteps: sent.MaxSteps}
		if sent.Past != nil {
			if job.Past, err = loadNet(ctx, t, sent.Past, s.net.Shape); err != nil {
				return err
			}
		}
		j.Plan.Jobs = append(j.Plan.Jobs, job)
	}
	return nil
}

// loadFloats returns an attachment that has a number for each of those in some tensors.
func loadFloats(ctx context.Context, t *remote.Thread, a *remote.Attachment, like []nn.Tensor) ([]float32, error) {
	values, err := remote.Load(ctx, t, a, "", func(data []byte) (*[]float32, error) { return new(nn.FromBytes(data)), nil })
	if err != nil {
		return nil, err
	}
	if len(*values) != nn.Count(like...) {
		return nil, fmt.Errorf("an attachment has %d numbers, where the run's settings give %d", len(*values), nn.Count(like...))
	}
	return *values, nil
}

func loadNet(ctx context.Context, t *remote.Thread, a *remote.Attachment, shape nn.Shape) (*nn.Net, error) {
	return remote.Load(ctx, t, a, fmt.Sprint(shape), func(data []byte) (*nn.Net, error) {
		net := nn.New(shape)
		if len(data) != 4*nn.Count(net.Tensors()...) {
			return nil, errors.New("a snapshot does not have the learner's shape")
		}
		nn.Unflatten(net.Tensors(), nn.FromBytes(data))
		return net, nil
	})
}
