package ppo

import (
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// simdBackend has the derivatives of the loss written out.
type simdBackend struct {
	kernels *simd.Kernels
	pass    *nn.Pass
	inputs  []nn.Input
	p, logP []float32 // of the legal actions of the steps in the pass, one after another
}

func newSIMDBackend(k *simd.Kernels, s nn.Shape) *simdBackend {
	return &simdBackend{kernels: k, pass: nn.NewPass(k, s)}
}

func (b *simdBackend) addGradient(grad, net *nn.Net, steps []sample, loss Loss, scale float32) (t lossSums, _ error) {
	b.pass.Prepare(net)
	for rows := range slices.Chunk(steps, nn.Rows) {
		b.forward(net, rows)
		p, logP := b.p, b.logP
		for i, s := range rows {
			logits, value := b.pass.Output(i)
			n := len(logits)
			t.add(loss.differentiate(logits, value, s, p[:n], logP[:n], scale))
			p, logP = p[n:], logP[n:]
		}
		b.pass.Backward(grad, net)
	}
	return t, nil
}

// forward runs the network and the softmax.
func (b *simdBackend) forward(net *nn.Net, rows []sample) {
	b.inputs, b.logP = b.inputs[:0], b.logP[:0]
	for _, s := range rows {
		b.inputs = append(b.inputs, s.Input)
	}
	b.pass.Forward(net, b.inputs)
	for i := range rows {
		logits, _ := b.pass.Output(i)
		top := slices.Max(logits)
		for _, z := range logits {
			b.logP = append(b.logP, z-top)
		}
	}
	// Whole vectors only, so that a number's rounding does not depend on where it falls.
	size := simd.Padded(len(b.logP))
	b.logP = append(b.logP, make([]float32, size-len(b.logP))...)
	b.p = slices.Grow(b.p[:0], size)[:size]
	b.kernels.Exp(b.p, b.logP)

	p, logP := b.p, b.logP
	for _, s := range rows {
		n, sum := len(s.Legal()), float32(0)
		for _, e := range p[:n] {
			sum += e
		}
		inverse, logSum := 1/sum, float32(math.Log(float64(sum)))
		for j := range n {
			p[j], logP[j] = p[j]*inverse, logP[j]-logSum
		}
		p, logP = p[n:], logP[n:]
	}
}

// differentiate overwrites the logits and the value with scale times the derivative of the loss by each.
func (w Loss) differentiate(logits []float32, value *float32, s sample, p, logP []float32, scale float32) lossSums {
	var entropy, fromMagnet float32
	for j := range p {
		entropy -= p[j] * logP[j]
	}
	for j, logMagnet := range s.magnet {
		fromMagnet += p[j] * (logP[j] - logMagnet)
	}

	ratio := p[s.Choice] / s.Probability
	clipped := min(max(ratio, 1-w.Clip), 1+w.Clip)
	objective := min(ratio*s.Advantage, clipped*s.Advantage)
	push := float32(0) // the derivative of the objective by the log-probability of the choice
	if objective == ratio*s.Advantage {
		push = objective
	}

	evenly := w.Barrier / float32(len(p))
	for j := range logits {
		logits[j] = scale * (p[j]*(push+w.Entropy*(logP[j]+entropy)+w.Barrier) - evenly)
	}
	for j, logMagnet := range s.magnet {
		logits[j] += scale * w.Magnet * p[j] * (logP[j] - logMagnet - fromMagnet)
	}
	logits[s.Choice] -= scale * push

	miss := *value - s.Return
	*value = scale * w.Value * miss

	t := lossSums{
		policy: float64(-objective), value: float64(miss * miss / 2), entropy: float64(entropy),
		kl: float64(ratio - 1 - (logP[s.Choice] - s.LogProbability)),
	}
	if clipped != ratio {
		t.clipped = 1
	}
	return t
}
