package policy

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// calibrate finds the policy's curve at a table. It depends on nothing but the weights and the rules.
func (p *Policy) calibrate(ctx context.Context, g env.Game) (*curve, error) {
	full := *p
	full.temperature, full.strength, full.weakening = 1, 1, nil
	t := newTrial(g, &full)

	random := &sampler{Policy: full}
	random.strength = 0
	if err := t.play(ctx, []contender{{random, topRung}}); err != nil {
		return nil, err
	}
	estimate, matters := guessCurve(random.sample())
	if !matters {
		return &estimate, nil
	}
	const fewestRounds = 3
	prior := drawPrior(estimate)
	for round := 1; ; round++ {
		if err := t.play(ctx, full.contenders(&estimate, round)); err != nil {
			return nil, err
		}
		var deviation float64
		estimate, deviation = t.losses.posterior(prior)
		if round >= fewestRounds && enough(deviation, max(t.moves, t.games)) {
			return &estimate, nil
		}
	}
}

// enough says when a calibration may stop, from the standard deviation of its curve's shares and its moves so far.
// Each further move buys less, so it asks for less as they mount up.
func enough(deviation float64, moves int) bool {
	const mostMoves, widestDeviation = 1_500_000, 0.085
	spent := float64(moves) / mostMoves
	return spent >= 1 || deviation <= widestDeviation*math.Sqrt(spent)
}

// contender is the policy at one rung of the ladder.
type contender struct {
	agent env.Agent
	rung  int
}

// contenders returns one from each half of the curve, at new places in each round, and the top one for the scale.
func (p *Policy) contenders(c *curve, round int) (all []contender) {
	_, offset := math.Modf(float64(round) * math.Phi)
	for _, rung := range []float64{math.Ceil(c.rung(offset / 2)), math.Ceil(c.rung((1 + offset) / 2)), topRung} {
		weak, slack := *p, c.slack(rung)
		weak.weakening = func(context.Context) (float64, error) { return slack, nil }
		all = append(all, contender{&weak, int(rung)})
	}
	return all
}

// sampler is a policy that keeps the logits of its batches.
type sampler struct {
	Policy
	logits [][]float32
	size   int // of them all
}

func (s *sampler) ActBatch(ctx context.Context, dst []env.Action, views []env.View, rngs []*rand.Rand) error {
	return s.run(ctx, views, func(i int, out output) {
		s.logits = append(s.logits, slices.Clone(out.logits))
		s.size += len(out.logits)
		dst[i] = out.draw(rngs[i])
	})
}

// sample returns the logits of some decisions from all through the games.
func (s *sampler) sample() (some [][]float32) {
	const enoughLogits = 5000
	for i := 0; i < len(s.logits); i += 1 + s.size/enoughLogits {
		some = append(some, s.logits[i])
	}
	return some
}
