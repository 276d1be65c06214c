// Package rollout plays games for the trainer.
//
// A [Job] is a pure function from weights, opponents and a seed to whole games. Nothing carries over
// from one to the next, so a job can run anywhere, at any time, and more than once.
package rollout

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/engine"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// sideBySide is how many games of a job go on side by side, so that the network gets batches.
const sideBySide = 24

// Job is some games to play. With no opponent the learner has every seat, and learns from all;
// otherwise it has one at random.
type Job struct {
	Net      *nn.Net // the learner
	Past     *nn.Net // if set, the opponent
	Opponent string  // if set, the name of the fixed agent that is the opponent
	Teacher  string  // if set, the name of an agent that is asked at each of the learner's decisions
	Seed     uint64
	Games    int
	MaxSteps int // if set, the games that are going on are cut off once the learner has taken this many
	Targets  Targets
}

// SelfPlay reports whether the learner has every seat.
func (j *Job) SelfPlay() bool { return j.Past == nil && j.Opponent == "" }

// Result is the games of a job. Reusing one saves allocation.
type Result struct {
	Samples []Sample
	// Margin sums the learner's rewards in the games with an opponent.
	Margin float64
	// How many games reached their end, the game's own limit on their length, and the job's.
	Finished, Truncated, Cut int

	encoder policy.Encoder // holds the samples' inputs
}

// Games returns the number that were dealt.
func (r *Result) Games() int { return r.Finished + r.Truncated + r.Cut }

// NewAgent makes an instance of a fixed opponent or a teacher for a game.
type NewAgent func(name string, g env.Game) (env.Agent, error)

// Worker plays jobs, one at a time.
type Worker struct {
	mix      *Mix
	kernels  *simd.Kernels
	shape    nn.Shape
	newAgent NewAgent
	agents   map[seatedAgent]env.Agent

	episodes      []*episode
	learner, past queue
	scratch       policy.Encoder // for the inputs of a past opponent
	pass          *nn.Pass
	chances       []float64
	end           env.Result
	hosted        hosted
	lesson        lesson

	job   Job
	dealt int // games of the job so far
	steps int // and the learner's steps in them
	dst   *Result
}

type seatedAgent struct {
	name  string
	entry int // of the mix
}

// queue holds the episodes that wait for one network.
type queue struct {
	episodes []*episode
	inputs   []nn.Input
}

func (q *queue) add(e *episode, in nn.Input) {
	q.episodes, q.inputs = append(q.episodes, e), append(q.inputs, in)
}

// NewWorker returns a worker for networks of one shape. Close it when done.
func NewWorker(t *Mix, k *simd.Kernels, s nn.Shape, newAgent NewAgent) *Worker {
	w := &Worker{
		mix: t, kernels: k, shape: s, newAgent: newAgent, agents: map[seatedAgent]env.Agent{},
		scratch: policy.Encoder{Encoder: nn.NewEncoder(k, s, 0)}, pass: nn.NewPass(k, s),
	}
	episodes := sideBySide
	if engine.Of(t.Families[0].Example) != nil {
		episodes = hostedSideBySide
	}
	for place := range episodes {
		w.episodes = append(w.episodes, newEpisode(t, place))
	}
	return w
}

// Close closes the fixed agents.
func (w *Worker) Close() (err error) {
	for seated, a := range w.agents {
		if c, ok := a.(io.Closer); ok {
			if failure := c.Close(); failure != nil {
				err = errors.Join(err, fmt.Errorf("agent %s: %w", seated.name, failure))
			}
		}
	}
	return err
}

// Play overwrites dst with the games of the job.
func (w *Worker) Play(ctx context.Context, dst *Result, job Job) error {
	unseen := 0
	if job.Targets.SeesAll() {
		unseen = w.shape.Inputs
	}
	if dst.encoder.Encoder == nil || len(dst.encoder.Unseen) != unseen {
		dst.encoder.Encoder = nn.NewEncoder(w.kernels, w.shape, unseen)
	}
	dst.encoder.Reset()
	*dst = Result{Samples: dst.Samples[:0], encoder: dst.encoder}
	w.job, w.dealt, w.steps, w.dst = job, 0, 0, dst
	batch := w.hosted.open(ctx, w.mix, job.Targets.SeesAll())
	if batch != nil {
		defer batch.Close()
	}
	for _, e := range w.episodes {
		e.table, e.batch = nil, batch
	}
	for ctx.Err() == nil {
		w.scratch.Reset()
		w.learner, w.past = queue{w.learner.episodes[:0], w.learner.inputs[:0]}, queue{w.past.episodes[:0], w.past.inputs[:0]}
		for _, e := range w.episodes {
			if err := w.advance(ctx, e); err != nil {
				return err
			}
		}
		if len(w.learner.episodes)+len(w.past.episodes) == 0 && !w.hosted.moved {
			return nil
		}
		w.steps += len(w.learner.episodes)
		if err := w.askTeacher(ctx); err != nil {
			return fmt.Errorf("teacher %s: %w", job.Teacher, err)
		}
		if err := errors.Join(w.decide(job.Net, &w.learner), w.decide(job.Past, &w.past)); err != nil {
			return err
		}
		if batch != nil {
			if err := w.hosted.sync(ctx, batch); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// advance plays on in an episode until a network has to decide, and queues it; or until the job has
// no game left for it. A table of another program takes only one order, and then waits for the others.
func (w *Worker) advance(ctx context.Context, e *episode) error {
	for full := w.job.MaxSteps > 0 && w.steps >= w.job.MaxSteps; ; {
		if e.table == nil {
			if full || w.dealt == w.job.Games {
				return nil
			}
			if err := w.deal(e); err != nil || w.hosted.waits(e) {
				return err
			}
		}
		seat := e.table.Seat()
		if full || seat == env.NoSeat {
			if err := w.finish(e); err != nil {
				return err
			}
			continue
		}
		e.table.Look(e.view, seat)
		switch {
		case e.learns(seat):
			in, err := w.observe(e, seat)
			w.learner.add(e, in)
			return err
		case w.job.Past != nil:
			in, err := w.scratch.Encode(e.view)
			w.past.add(e, in)
			return err
		case w.hosted.leaveToBot(e):
			return nil
		}
		if err := e.playOpponent(ctx, seat); err != nil {
			return fmt.Errorf("opponent %s: %w", w.job.Opponent, err)
		}
		if w.hosted.waits(e) {
			return nil
		}
	}
}

// observe encodes the learner's decision. It leaves what the other seats see in e.all, and out of the input.
func (w *Worker) observe(e *episode, seat int) (nn.Input, error) {
	encoder := &w.dst.encoder
	if len(encoder.Unseen) == 0 {
		e.all = simd.Sparse{}
		return encoder.Encode(e.view)
	}
	e.encodeOthers(encoder.Unseen, w.scratch.Observation, seat)
	in, err := encoder.Encode(e.view)
	e.all, in.Features = in.Features, in.Features.Below(w.shape.Inputs)
	return in, err
}

func (w *Worker) deal(e *episode) error {
	seed := env.Derive(w.job.Seed, uint64(w.dealt))
	w.dealt++
	e.chance.Seed(env.Derive(seed, 0)) // apart from the cards' own stream
	entry := nn.Sample(w.mix.odds, e.chance.Float64())
	g, err := w.mix.Families[entry].Draw(&e.chance)
	if err != nil {
		return err
	}
	if e.opponent, err = w.agent(w.job.Opponent, entry, g); err != nil {
		return err
	}
	if e.teacher, err = w.agent(w.job.Teacher, entry, g); err == nil {
		e.deal(entry, g, w.mix.drawn[entry], seed, w.job.SelfPlay())
	}
	return err
}

// agent returns a fixed agent, or nil for no name. Under drawn rules each game gets its own,
// but for a policy or a program, which read the rules from their views and are slow to make.
func (w *Worker) agent(name string, entry int, g env.Game) (a env.Agent, err error) {
	key := seatedAgent{name, entry}
	if key.name == "" {
		return nil, nil
	}
	if a = w.agents[key]; a == nil {
		if a, err = w.newAgent(key.name, w.mix.Families[entry].Example); err != nil {
			return nil, err
		}
		w.agents[key] = a
	}
	switch a.(type) {
	case *policy.Policy, io.Closer:
	default:
		if w.mix.drawn[entry] {
			return w.newAgent(key.name, g)
		}
	}
	return a, nil
}

// decide runs a network for the episodes that wait for it, and takes the actions that it samples.
func (w *Worker) decide(net *nn.Net, q *queue) error {
	if len(q.episodes) == 0 {
		return nil
	}
	w.pass.Forward(net, q.inputs)
	for i, e := range q.episodes {
		logits, value := w.pass.Output(i)
		var finite bool
		if w.chances, finite = w.job.Targets.Chances(w.chances[:0], logits); !finite {
			return nn.ErrNotFinite
		}
		choice := nn.Sample(w.chances, e.chance.Float64())
		if e.taught != notTaught {
			choice, e.taught = e.taught, notTaught
			w.chances[choice] = 1
		}
		if seat := e.table.Seat(); e.learns(seat) {
			p := w.chances[choice]
			step := Step{Input: q.inputs[i], All: e.all, Choice: int32(choice), Probability: float32(p), LogProbability: float32(math.Log(p)), Value: *value}
			e.played.Moves = append(e.played.Moves, Move{step, seat, e.luck(seat)})
		}
		if err := e.table.Step(env.Action(q.inputs[i].Outputs[choice])); err != nil {
			return err
		}
	}
	return nil
}

// finish turns a game into samples, cutting it off if it is still going on, and frees its place.
func (w *Worker) finish(e *episode) error {
	switch e.table.Status() {
	case env.Finished:
		w.dst.Finished++
	case env.Truncated:
		w.dst.Truncated++
	case env.Running:
		w.dst.Cut++
	}
	if err := e.end(&w.end); err != nil {
		return err
	}
	w.dst.Samples = w.job.Targets.Append(w.dst.Samples, &e.played)
	if e.seat != env.NoSeat {
		w.dst.Margin += w.end.Rewards[e.seat]
	}
	e.table = nil
	return nil
}
