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
	keep    float32 // the share of the velocity that is left after a round
	from    origin
	changes []change // by plan

	sender *sender        // which has the rounds done elsewhere; or else
	team   *parallel.Team // whose members each have one of
	local  []*replica
}

func (t *trainer) newMerger() (*merger, error) {
	c := &t.config
	n := c.replicas()
	// The mean of n changes has 1/n of their noise, which leaves room for steps about that much longer.
	keep := t.learner.momentum() * (1 - 1/float64(n))
	m := &merger{state: t.state, keep: float32(keep), changes: make([]change, n), sender: t.sender}
	m.from = origin{nn.Flatten(nil, t.learner.weights()), nn.Flatten(nil, t.learner.memory())}
	if m.sender != nil {
		return m, nil
	}
	m.team = parallel.New(c.localReplicas())
	for range m.team.Size() {
		machine, net := optim.Machine{Kernels: t.machine.Kernels, Team: parallel.New(c.threads() / m.team.Size())}, nn.New(t.Net.Shape)
		l, err := newLearner(c, machine, net)
		if m.local = append(m.local, newReplica(c, t.mix, machine, net, l, t.newOpponent)); err != nil {
			return nil, errors.Join(err, m.close())
		}
	}
	return m, nil
}

// localReplicas returns how many replicas learn on this machine at a time.
func (c *Config) localReplicas() int { return min(c.replicas(), c.threads()) }

func (m *merger) close() (err error) {
	if m.team != nil {
		m.team.Close()
	}
	for _, r := range m.local {
		r.team.Close()
		err = errors.Join(err, r.Close())
	}
	return err
}

// round carries out the plans and merges their changes. After an error the state is as it was.
func (m *merger) round(ctx context.Context, plans []plan) (outcomes []outcome, _ error) {
	changes, errs := m.changes[:len(plans)], make([]error, len(plans))
	if m.sender != nil {
		errs[0] = m.sender.rounds(ctx, changes, m.from, plans)
	} else {
		m.team.Each(len(plans), func(member, i int) { errs[i] = m.local[member].roundFrom(ctx, &changes[i], m.from, plans[i]) })
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	steps := 0
	for _, c := range changes {
		outcomes, steps = append(outcomes, c.outcome), steps+c.Steps
	}
	if steps > 0 {
		m.merge(changes, steps)
	}
	return outcomes, nil
}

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
	if first := &changes[0]; len(first.memory) > 0 {
		m.from.memory, first.memory = first.memory, nil
		nn.Unflatten(m.learner.memory(), m.from.memory)
	}
}
