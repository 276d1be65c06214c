package training

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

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
	return remote.Handlers{
		rolloutKind: handle((*workerReplica).playRollout),
		roundKind:   handle((*workerReplica).playRound),
	}
}

// workerReplica is a replica on a worker's thread, which keeps it from job to job for its buffers.
type workerReplica struct {
	replica
	games  *gameCollector // the replica's
	run    *checkedRun
	change change
	made   int // instances of opponents, which it keeps

	// Of the present job:
	from      origin
	opponents map[string]func(env.Game) (arena.Entrant, error)
}

// checkedRun is a sentRun that has been checked.
type checkedRun struct {
	config Config
	mix    *rollout.Mix
	shape  nn.Shape
}

func handle(do func(*workerReplica, context.Context, plan) ([]byte, error)) remote.Handler {
	return remote.Handle(func(ctx context.Context, t *remote.Thread, j sentJob) ([]byte, error) {
		run, err := remote.Load(ctx, t, j.Run, fmt.Sprint(j.Version), j.parseRun)
		if err != nil {
			return nil, err
		}
		w, err := replicaFor(t, run)
		if err != nil {
			return nil, err
		}
		if err := w.unpack(ctx, t, &j); err != nil {
			return nil, err
		}
		made, err := do(w, ctx, j.Plan)
		if errors.Is(err, ErrNotFinite) {
			return nil, remote.Final(ErrNotFinite.Error())
		}
		return made, err
	})
}

func (w *workerReplica) playRollout(ctx context.Context, p plan) ([]byte, error) {
	nn.Unflatten(w.learner.weights(), w.from.weights)
	p.Jobs = p.Jobs[:1]
	results, err := w.games.playJobs(ctx, p, w.net, w.learner)
	if err != nil {
		return nil, err
	}
	return results[0].Encode(), nil
}

func (w *workerReplica) playRound(ctx context.Context, p plan) ([]byte, error) {
	if w.from.memory == nil || p.Most < 1 {
		return nil, errors.New("a round needs the learner's memory, and a step to learn from")
	}
	if err := w.roundFrom(ctx, &w.change, w.from, p); err != nil {
		return nil, err
	}
	return w.change.encode()
}

func (j sentJob) parseRun(data []byte) (_ *checkedRun, err error) {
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
	mix, err := rollout.NewMix(context.Background(), families, time.Time{}) // quick, as a worker plays only games in Go
	return &checkedRun{c, mix, c.shape(families[0].Example.Spec())}, err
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

// replicaFor returns the one that the thread has kept, if that fits, or else a new one.
func replicaFor(t *remote.Thread, run *checkedRun) (*workerReplica, error) {
	const mostOpponents = 256 // at each table
	kept, ok := t.Kept.(*workerReplica)
	if ok && kept.run == run && kept.intact() && kept.made <= mostOpponents*len(run.mix.Families) {
		return kept, nil
	}
	kernels, err := simd.Active()
	if err != nil {
		return nil, err
	}
	machine := optim.Machine{Kernels: kernels, Team: parallel.New(1)}
	net := nn.New(run.shape)
	l, err := newLearner(&run.config, machine, net)
	if err != nil {
		return nil, err
	}
	w := &workerReplica{run: run}
	w.games = newGameCollector(&run.config, newLocalPlayer(run.mix, machine, run.shape, w.newOpponent))
	w.replica = replica{net: net, learner: l, collector: w.games}
	t.Keep(w)
	return w, nil
}

func (w *workerReplica) newOpponent(name string, g env.Game) (env.Agent, error) {
	w.made++
	entrant, err := w.opponents[name](g)
	if err != nil {
		return nil, err
	}
	return entrant.New()
}

// unpack fetches what a job attaches, and puts its games into its plan.
func (w *workerReplica) unpack(ctx context.Context, t *remote.Thread, j *sentJob) (err error) {
	const mostJobs, mostGames = 1024, 1 << 27 // over what the largest batch of the shortest games asks for
	if len(j.Games) < 1 || len(j.Games) > mostJobs {
		return fmt.Errorf("a job has 1 to %d rollouts, not %d", mostJobs, len(j.Games))
	}
	w.from = origin{}
	w.opponents = map[string]func(env.Game) (arena.Entrant, error){}
	if w.from.weights, err = loadFloats(ctx, t, j.Weights, w.learner.weights()); err != nil {
		return err
	}
	if j.Memory != nil {
		if w.from.memory, err = loadFloats(ctx, t, j.Memory, w.learner.memory()); err != nil {
			return err
		}
	}
	expect := func(agent arena.Packed) (name string) {
		name = agent.Name
		if agent.Policy != nil { // instances are kept by name, and two runs may mean different files by one
			name += " " + agent.Policy.Digest
		}
		w.opponents[name] = func(g env.Game) (arena.Entrant, error) { return agents.Unpack(ctx, t, agent, g) }
		return name
	}
	for _, sent := range j.Games {
		if sent.Games < 1 || sent.Games > mostGames {
			return fmt.Errorf("a rollout has 1 to %d games, not %d", mostGames, sent.Games)
		}
		job := rollout.Job{
			Opponent: expect(sent.Opponent), Teacher: expect(sent.Teacher),
			Seed: sent.Seed, Games: sent.Games, MaxSteps: sent.MaxSteps,
		}
		if sent.Past != nil {
			if job.Past, err = loadNet(ctx, t, sent.Past, w.net.Shape); err != nil {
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
