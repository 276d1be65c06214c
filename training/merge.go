package training

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/training/internal/optim"
)

// Several replicas start each round from the same weights and memory. Each learns from a batch of its
// own, and the weights move by the mean of their changes, with momentum. A replica keeps nothing, so
// its round is a job that can run anywhere, and more than once.
//
// The optimiser's memory is many times the size of the weights and changes slowly. So it is that of
// the first replica, and is renewed only in some rounds.

// remembers reports whether the memory is renewed in a round. At first it changes fast.
func remembers(round int) bool { return round < 16 || round%4 == 0 }

// merger trains the state's learner through replicas.
type merger struct {
	*state
	pool
	keep    float32 // the share of the velocity that is left after a round
	from    origin
	changes []change // by plan
}

// pool has the rounds of replicas done, on this machine or on others.
type pool interface {
	// rounds overwrites each change with that of a plan.
	rounds(ctx context.Context, changes []change, from origin, plans []plan) error
	Close() error
}

func (t *trainer) newMerger() (replicas, error) {
	pool, err := t.newPool()
	if err != nil {
		return nil, err
	}
	n := t.config.replicas()
	// The mean of n changes has 1/n of their noise, which leaves room for steps about that much longer.
	keep := t.learner.momentum() * (1 - 1/float64(n))
	from := origin{nn.Flatten(nil, t.learner.weights()), nn.Flatten(nil, t.learner.memory())}
	return &merger{state: t.state, pool: pool, keep: float32(keep), from: from, changes: make([]change, n)}, nil
}

// round carries out the plans and merges their changes. After an error the state is as it was.
func (m *merger) round(ctx context.Context, plans []plan) (outcomes []outcome, _ error) {
	changes := m.changes[:len(plans)]
	if err := m.rounds(ctx, changes, m.from, plans); err != nil {
		return nil, err
	}
	steps := 0
	for _, c := range changes {
		outcomes = append(outcomes, c.outcome)
		steps += c.Steps
	}
	if steps > 0 {
		m.merge(changes, steps)
	}
	return outcomes, nil
}

func (*merger) intact() bool { return true }

// merge takes a step with Nesterov's momentum, in the order of the plans whoever finished first.
func (m *merger) merge(changes []change, steps int) {
	mean := make([]float32, len(m.velocity))
	for _, c := range changes {
		share := float32(c.Steps) / float32(steps)
		for i, move := range c.moves {
			mean[i] += share * math.Float32frombits(uint32(move)<<16)
		}
	}
	nn.Scale(m.velocity, m.keep)
	for i, move := range mean {
		m.velocity[i] += move
		m.from.weights[i] += move + m.keep*m.velocity[i]
	}
	nn.Unflatten(m.learner.weights(), m.from.weights)
	first := &changes[0]
	if len(first.memory) > 0 {
		m.from.memory = first.memory
		first.memory = nil
		nn.Unflatten(m.learner.memory(), m.from.memory)
	}
}

// localPool has a replica for each member of a team. They share the run's threads.
type localPool struct {
	team     *parallel.Team
	replicas []*replica
	teams    []*parallel.Team // of each replica
}

// localReplicas returns how many replicas learn on this machine at a time.
func (c *Config) localReplicas() int { return min(c.replicas(), c.threads()) }

func (t *trainer) newPool() (pool, error) {
	if t.sender != nil {
		return t.sender, nil
	}
	c := &t.config
	p := &localPool{team: parallel.New(c.localReplicas())}
	for range p.team.Size() {
		machine := optim.Machine{Kernels: t.machine.Kernels, Team: parallel.New(c.threads() / p.team.Size())}
		p.teams = append(p.teams, machine.Team)
		net := nn.New(t.Net.Shape)
		l, err := newLearner(c, machine, net)
		if err != nil {
			return nil, errors.Join(err, p.Close())
		}
		r := &replica{net: net, learner: l, collector: t.source.newCollector(machine, net.Shape)}
		p.replicas = append(p.replicas, r)
	}
	return p, nil
}

func (p *localPool) rounds(ctx context.Context, changes []change, from origin, plans []plan) error {
	errs := make([]error, len(plans))
	p.team.Each(len(plans), func(member, i int) {
		errs[i] = p.replicas[member].roundFrom(ctx, &changes[i], from, plans[i])
	})
	return cmp.Or(errs...)
}

func (p *localPool) Close() (err error) {
	p.team.Close()
	for _, team := range p.teams {
		team.Close()
	}
	for _, r := range p.replicas {
		err = errors.Join(err, r.Close())
	}
	return err
}
