// Package rollout plays games for the trainer.
//
// A [Job] is a pure function from weights, opponents and a seed to whole games. Nothing carries over
// from one to the next, so a job can run anywhere, at any time, and more than once.
package rollout

import (
	"context"
	"math"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// So many games of a job go on side by side, so that the network gets batches. A hosted game has more,
// since a request costs as much as many moves.
const sideBySide, hostedSideBySide = 24, nn.Rows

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
	Center   bool              // whether to take the mean of the seats' rewards off each
	Facts    *facts.Vocabulary // of both networks, if the game has no encoder
}

// SelfPlay reports whether the learner has every seat.
func (j *Job) SelfPlay() bool { return j.Past == nil && j.Opponent == "" }

// Result is the games of a job. Reusing one saves allocation.
type Result struct {
	Samples []Sample
	// Margin sums the learner's leads in the games with an opponent.
	Margin float64
	// How many games reached their end, the game's own limit on their length, and the job's.
	Finished, Truncated, Cut int
	News                     facts.News // if the job has a vocabulary

	encoder policy.Encoder // holds the samples' inputs
}

// Games returns the number that were dealt.
func (r *Result) Games() int { return r.Finished + r.Truncated + r.Cut }

// Worker plays jobs, one at a time. It is the [env.Script] of its own driver.
type Worker struct {
	// Progress, if set, is told now and then of the learner's steps since it was last told.
	Progress func(steps int)

	mix      *Mix
	kernels  *simd.Kernels
	shape    nn.Shape
	newAgent NewAgent
	agents   map[role]fixedAgent

	driver        *env.Driver
	episodes      []episode // by table
	learner, past env.Queue
	scratch       policy.Encoder // for the inputs of a past opponent
	inputs        []nn.Input
	pass          *nn.Pass
	chances       []float64

	job   Job
	dealt int // games of the job so far
	steps int // and the learner's steps in them
	dst   *Result
}

// NewWorker returns a worker for networks of one shape. Close it when done.
func NewWorker(t *Mix, k *simd.Kernels, s nn.Shape, newAgent NewAgent) *Worker {
	g, tables := t.Families[0].Example, sideBySide
	if t.Hosted() {
		tables = hostedSideBySide
	}
	w := &Worker{
		mix: t, kernels: k, shape: s, newAgent: newAgent, agents: map[role]fixedAgent{},
		driver:  env.NewDriver(g, tables),
		scratch: policy.Encoder{Encoder: nn.NewEncoder(k, s, 0)}, pass: nn.NewPass(k, s),
	}
	w.learner.Move, w.past.Move = w.moveLearner, w.movePast
	for range tables {
		w.episodes = append(w.episodes, episode{other: g.NewView()})
	}
	return w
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
	w.scratch.Reset()
	w.driver.SeesAll = job.Targets.SeesAll()
	if job.Facts == nil {
		return w.driver.Run(ctx, w)
	}
	if w.scratch.Facts == nil || w.scratch.Facts.Vocabulary != job.Facts {
		w.scratch.Facts = facts.NewReader(job.Facts)
	}
	dst.encoder.Facts = w.scratch.Facts
	err := w.driver.Run(ctx, w)
	dst.News = w.scratch.Facts.News()
	return err
}

// full reports whether the learner has taken as many steps as the job allows.
func (w *Worker) full() bool { return w.job.MaxSteps > 0 && w.steps >= w.job.MaxSteps }

// Deal draws the rules and the learner's side of the job's next game.
func (w *Worker) Deal(t *env.Table) error {
	if w.full() || w.dealt == w.job.Games {
		return nil
	}
	seed := env.Derive(w.job.Seed, uint64(w.dealt))
	w.dealt++
	t.Chance.Seed(env.Derive(seed, 0)) // apart from the cards' own stream
	entry := nn.Sample(w.mix.odds, t.Chance.Float64())
	g, err := w.mix.Families[entry].Draw(&t.Chance)
	if err != nil {
		return err
	}
	e := &w.episodes[t.Place]
	if entry != e.entry || w.mix.drawn[entry] {
		t.SetGame(g)
	}
	e.Table, e.entry, e.seat, e.taught = t, entry, env.NoSeat, notTaught
	e.played.Moves = e.played.Moves[:0]
	if e.opponent, err = w.player(role{"opponent", w.job.Opponent, entry}, g); err != nil {
		return err
	}
	if e.teacher, err = w.player(role{"teacher", w.job.Teacher, entry}, g); err != nil {
		return err
	}
	if !w.job.SelfPlay() {
		e.seat = t.Chance.IntN(t.Spec.Players)
	}
	t.Reset(seed)
	return nil
}

// Decide hands a decision to a network or to the fixed opponent.
func (w *Worker) Decide(ctx context.Context, t *env.Table) (err error) {
	e := &w.episodes[t.Place]
	switch {
	case w.full():
		t.Leave()
		t.Result.SetWinners(t.Spec.Players, func(int) bool { return true })
		return w.End(t)
	case e.learns(t.Seat):
		t.Wait(&w.learner)
		return w.observe(e)
	case w.job.Past != nil:
		t.Wait(&w.past)
		e.input, err = w.scratch.Encode(t.View)
		return err
	}
	return t.Ask(ctx, e.opponent)
}

// observe encodes the learner's decision. It leaves what the other seats see in e.all, and out of the input.
func (w *Worker) observe(e *episode) (err error) {
	encoder := &w.dst.encoder
	if len(encoder.Unseen) == 0 {
		e.all = simd.Sparse{}
		e.input, err = encoder.Encode(e.View)
		return err
	}
	if err := e.encodeOthers(encoder.Unseen, &w.scratch); err != nil {
		return err
	}
	e.input, err = encoder.Encode(e.View)
	e.all = e.input.Features
	e.input.Features = e.all.Below(w.shape.Inputs)
	return err
}

func (w *Worker) moveLearner(ctx context.Context, tables []*env.Table) error {
	w.steps += len(tables)
	if w.Progress != nil {
		w.Progress(len(tables))
	}
	if w.job.Teacher != "" {
		if err := w.askTeacher(ctx, tables); err != nil {
			return err
		}
	}
	return w.move(w.job.Net, tables)
}

func (w *Worker) movePast(_ context.Context, tables []*env.Table) error {
	defer w.scratch.Reset()
	return w.move(w.job.Past, tables)
}

// move runs a network for the tables that wait for it, and takes the actions that it samples.
func (w *Worker) move(net *nn.Net, tables []*env.Table) error {
	w.inputs = w.inputs[:0]
	for _, t := range tables {
		w.inputs = append(w.inputs, w.episodes[t.Place].input)
	}
	w.pass.Forward(net, w.inputs)
	for i, t := range tables {
		e := &w.episodes[t.Place]
		logits, value := w.pass.Output(i)
		var finite bool
		w.chances, finite = w.job.Targets.Chances(w.chances[:0], logits)
		if !finite {
			return nn.ErrNotFinite
		}
		choice := nn.Sample(w.chances, t.Chance.Float64())
		if e.taught != notTaught {
			choice, e.taught = e.taught, notTaught
			w.chances[choice] = 1
		}
		if e.learns(t.Seat) {
			p := w.chances[choice]
			step := Step{
				Input: e.input, All: e.all, Choice: int32(choice),
				Probability: float32(p), LogProbability: float32(math.Log(p)), Value: *value,
			}
			e.played.Moves = append(e.played.Moves, Move{step, t.Seat, e.luck(t.Seat)})
		}
		if err := t.Step(env.Action(e.input.Legal()[choice])); err != nil {
			return err
		}
	}
	return nil
}

// End turns a game into samples. One that the job has cut off counts as a draw.
func (w *Worker) End(t *env.Table) error {
	switch t.State.Status() {
	case env.Finished:
		w.dst.Finished++
	case env.Truncated:
		w.dst.Truncated++
	default:
		w.dst.Cut++
	}
	e := &w.episodes[t.Place]
	e.end(w.job.Center)
	w.dst.Samples = w.job.Targets.Append(w.dst.Samples, &e.played)
	if e.seat != env.NoSeat {
		w.dst.Margin += e.lead()
	}
	return nil
}
