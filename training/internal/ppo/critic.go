package ppo

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Critic is a second network, which values a position from what every seat sees. It knows the cards
// that the policy has to guess, so far less of their luck ends up in the advantages. It never
// chooses a move, and is no part of a policy.
type Critic struct {
	Net    *nn.Net
	passes sync.Pool
}

// CriticShape returns that of a critic with these widths, for a policy.
func CriticShape(policy nn.Shape, hidden []int) nn.Shape {
	return nn.Shape{Inputs: 2 * policy.Inputs, Hidden: hidden, Actions: 1} // a network has an action, but it is never asked for
}

// RandomCritic returns the weights to start from. Its values begin near 0, as the rewards' mean is.
func RandomCritic(s nn.Shape, rng *rand.Rand) *nn.Net {
	net := nn.Random(s, rng)
	nn.Scale(net.Head.W.Data, 0.1)
	return net
}

// NewCritic returns the critic with these weights.
func NewCritic(k *simd.Kernels, net *nn.Net) *Critic {
	return &Critic{Net: net, passes: sync.Pool{New: func() any { return &criticPass{Pass: nn.NewPass(k, net.Shape)} }}}
}

// criticPass is the memory that one goroutine needs.
type criticPass struct {
	*nn.Pass
	inputs []nn.Input
}

var valueOnly = []int32{1}

// forward runs the critic on n steps.
func (p *criticPass) forward(net *nn.Net, n int, step func(i int) *rollout.Step) {
	p.inputs = p.inputs[:0]
	for i := range n {
		p.inputs = append(p.inputs, nn.Input{Features: step(i).All, Outputs: valueOnly})
	}
	p.Forward(net, p.inputs)
}

// revalue replaces the policy's value of each move by the critic's.
func (c *Critic) revalue(moves []rollout.Move) {
	p := c.passes.Get().(*criticPass)
	defer c.passes.Put(p)
	for rows := range slices.Chunk(moves, nn.Rows) {
		p.forward(c.Net, len(rows), func(i int) *rollout.Step { return &rows[i].Step })
		for i := range rows {
			_, value := p.Output(i)
			rows[i].Value = *value
		}
	}
}

// addGradient adds scale times the gradient of the samples' summed (V - R)^2 / 2 to grad.
func (c *Critic) addGradient(grad *nn.Net, samples []sample, scale float32) {
	p := c.passes.Get().(*criticPass)
	defer c.passes.Put(p)
	p.Prepare(c.Net)
	for rows := range slices.Chunk(samples, nn.Rows) {
		p.forward(c.Net, len(rows), func(i int) *rollout.Step { return &rows[i].Step })
		for i, s := range rows {
			_, value := p.Output(i)
			*value = scale * (*value - s.Return)
		}
		p.Backward(grad, c.Net)
	}
}
