package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/rollout"
	"github.com/trashgym/trashgym/internal/simd"
)

// rolloutJob is a rollout.Job whose networks are policy files in the store.
type rolloutJob struct {
	Tables   objectRef  `json:"tables"` // the rules of each, as JSON
	Net      objectRef  `json:"net"`
	Past     *objectRef `json:"past,omitempty"`
	Opponent *agentSpec `json:"opponent,omitempty"`
	Seed     uint64     `json:"seed,string"`
	Games    int        `json:"games"`
	MaxSteps int        `json:"max_steps"`
	Lambda   float32    `json:"lambda"`
}

// rollouts sends the jobs of one run.
type rollouts struct {
	*Client
	spec      env.Spec
	tables    *object
	opponents map[string]agentSpec
	policies  map[string][]*object // of the opponents
	snapshots map[*nn.Net]*object  // they never change, and a run has few
	decoders  []rollout.Decoder    // by job
}

// Rollouts returns a context under which a training run has the workers play its games.
func (c *Client) Rollouts(ctx context.Context) context.Context {
	r := &rollouts{Client: c, opponents: map[string]agentSpec{}, policies: map[string][]*object{}, snapshots: map[*nn.Net]*object{}}
	return rollout.WithRemote(ctx, r.play)
}

func (r *rollouts) play(ctx context.Context, tables *rollout.Tables, opponents map[string]*agents.Ref, jobs []rollout.Job, results []rollout.Result) error {
	if err := r.describe(tables, opponents); err != nil {
		return err
	}
	learner, err := r.packNet(jobs[0].Net)
	if err != nil {
		return err
	}
	defer r.discard(learner) // the next batch has other weights
	for _, job := range jobs {
		if job.Past != nil && r.snapshots[job.Past] == nil {
			if r.snapshots[job.Past], err = r.packNet(job.Past); err != nil {
				return err
			}
		}
	}
	r.decoders = append(r.decoders, make([]rollout.Decoder, max(0, len(jobs)-len(r.decoders)))...)

	group, ctx := errgroup.WithContext(ctx)
	for i, job := range jobs {
		group.Go(func() error {
			j, objects := r.packJob(job, learner)
			made, err := r.do(ctx, j, objects...)
			if err != nil {
				return err
			}
			return r.decoders[i].Decode(&results[i], made, job.Net.Shape)
		})
	}
	return group.Wait()
}

func (r *rollouts) describe(tables *rollout.Tables, opponents map[string]*agents.Ref) (err error) {
	if r.tables != nil {
		return nil
	}
	var rules []env.Rules
	for _, g := range tables.Games() {
		r.spec = g.Spec()
		rules = append(rules, r.spec.Rules)
	}
	for name, ref := range opponents {
		if r.opponents[name], r.policies[name], err = r.pack(ref, r.spec.ID); err != nil {
			return err
		}
	}
	data, err := json.Marshal(rules)
	r.tables = r.newObject(data)
	return err
}

func (r *rollouts) packNet(net *nn.Net) (*object, error) {
	data, err := (&policy.Model{Game: r.spec.ID, LayoutVersion: r.spec.LayoutVersion, Net: net}).Encode()
	return r.newObject(data), err
}

func (r *rollouts) packJob(from rollout.Job, learner *object) (job, []*object) {
	j, objects := newJob(r.spec), []*object{r.tables, learner}
	j.Rollout = &rolloutJob{Tables: r.tables.objectRef, Net: learner.objectRef, Seed: from.Seed, Games: from.Games, MaxSteps: from.MaxSteps, Lambda: from.Lambda}
	if past := r.snapshots[from.Past]; past != nil {
		j.Rollout.Past, objects = &past.objectRef, append(objects, past)
	}
	if opponent, ok := r.opponents[from.Opponent]; ok {
		j.Rollout.Opponent, objects = &opponent, append(objects, r.policies[from.Opponent]...)
	}
	return j, objects
}

// player is a rollout.Worker, with what it was made for.
type player struct {
	*rollout.Worker
	tables    *rollout.Tables
	shape     nn.Shape
	opponents map[string]*agents.Ref
	result    rollout.Result
}

// playerFor returns the thread's player if that fits, or else a new one.
func (t *task) playerFor(tables *rollout.Tables, shape nn.Shape, opponent *agents.Ref, name string) (*player, error) {
	const mostOpponents = 256
	p := t.player
	if p == nil || p.tables != tables || !p.shape.Equal(shape) || len(p.opponents) > mostOpponents {
		kernels, err := simd.Active()
		if err != nil {
			return nil, err
		}
		t.close()
		p = &player{tables: tables, shape: shape, opponents: map[string]*agents.Ref{}}
		p.Worker, t.player = rollout.NewWorker(tables, kernels, shape, p.newOpponent), p
	}
	p.opponents[name] = opponent
	return p, nil
}

func (p *player) newOpponent(name string, g env.Game) (env.Agent, error) {
	entrant, err := p.opponents[name].Entrant(g)
	if err != nil {
		return nil, err
	}
	return entrant.New()
}

func (t *task) close() {
	if t.player != nil {
		_ = t.player.Close() // its results have been sent
	}
}

func (j *rolloutJob) play(ctx context.Context, t *task, game string) ([]byte, error) {
	const mostGames = 1 << 27 // over what the largest batch of the shortest games asks for
	if j.Games < 1 || j.Games > mostGames {
		return nil, fmt.Errorf("a rollout has 1 to %d games, not %d", mostGames, j.Games)
	}
	tables, err := load(ctx, t, j.Tables, game, func(data []byte) (*rollout.Tables, error) { return parseTables(game, data) })
	if err != nil {
		return nil, err
	}
	loadNet := func(ref objectRef) (*nn.Net, error) {
		return load(ctx, t, ref, game, func(data []byte) (*nn.Net, error) {
			m, err := policy.DecodeModel(data)
			if err != nil {
				return nil, err
			}
			return m.Net, m.Fits(tables.Games()[0].Spec())
		})
	}
	job := rollout.Job{Seed: j.Seed, Games: j.Games, MaxSteps: j.MaxSteps, Lambda: j.Lambda}
	if job.Net, err = loadNet(j.Net); err != nil {
		return nil, err
	}
	if j.Past != nil {
		if job.Past, err = loadNet(*j.Past); err != nil {
			return nil, err
		}
		if !job.Past.Equal(job.Net.Shape) {
			return nil, fmt.Errorf("the snapshot has layers of %v, and the learner of %v", job.Past.Hidden, job.Net.Hidden)
		}
	}
	var opponent *agents.Ref
	if j.Opponent != nil {
		if opponent, err = j.Opponent.open(ctx, t, game); err != nil {
			return nil, err
		}
		// The player keeps instances by name, and two commands may mean different files by one.
		if job.Opponent = opponent.Name(); j.Opponent.Policy != nil {
			job.Opponent += " " + j.Opponent.Policy.Digest
		}
	}
	p, err := t.playerFor(tables, job.Net.Shape, opponent, job.Opponent)
	if err != nil {
		return nil, err
	}
	if err := p.Play(ctx, &p.result, job); err != nil {
		return nil, err
	}
	return p.result.Encode(), nil
}

func parseTables(game string, data []byte) (_ *rollout.Tables, err error) {
	const mostTables = 256
	var rules []env.Rules
	if err := json.Unmarshal(data, &rules); err != nil || len(rules) < 1 || len(rules) > mostTables {
		return nil, fmt.Errorf("the tables are not a list of 1 to %d sets of rules", mostTables)
	}
	games := make([]env.Game, len(rules))
	for i := range rules {
		if games[i], err = env.New(game, rules[i]); err != nil {
			return nil, err
		}
	}
	return rollout.NewTables(games)
}
