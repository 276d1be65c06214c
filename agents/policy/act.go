package policy

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// Act draws a move from the policy's probabilities. The view is one of the policy's own game, and
// if it came from outside it has passed Validate.
func (p *Policy) Act(ctx context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	var dst [1]env.Action
	err := p.ActBatch(ctx, dst[:], []env.View{v}, []*rand.Rand{rng})
	return dst[0], err
}

// ActBatch is Act for many tables.
func (p *Policy) ActBatch(ctx context.Context, dst []env.Action, views []env.View, rngs []*rand.Rand) error {
	return p.run(ctx, views, func(i int, out output) { dst[i] = out.draw(rngs[i]) })
}

// Probabilities overwrites dst[i] with the chance of each action in views[i].
// An illegal action has exactly 0.
func (p *Policy) Probabilities(ctx context.Context, dst [][]float64, views []env.View) error {
	return p.run(ctx, views, func(i int, out output) { out.spread(dst[i]) })
}

// Evaluate overwrites probabilities, which has [env.Spec.ActionsAt] entries, as
// Probabilities does. It returns the final reward that the policy expects for the seat.
func (p *Policy) Evaluate(probabilities []float64, v env.View) (value float64, err error) {
	n := p.model.Net.Actions
	if lister, ok := v.(env.MoveLister); ok {
		n = len(lister.ListMoves())
	}
	if len(probabilities) != n {
		return 0, input.Errorf("there is room for %d probabilities, and %s has %d actions", len(probabilities), p.model.Game, n)
	}
	err = p.run(context.Background(), []env.View{v}, func(_ int, out output) {
		out.spread(probabilities)
		value = float64(out.value)
	})
	return value, err
}

// EvaluateBatch is Probabilities that also sets values[i] to what Evaluate returns for views[i].
func (p *Policy) EvaluateBatch(probabilities [][]float64, values []float64, views []env.View) error {
	return p.run(context.Background(), views, func(i int, out output) {
		out.spread(probabilities[i])
		values[i] = float64(out.value)
	})
}

// output is what the policy makes of a view. The logits and the chances go with the legal actions.
type output struct {
	legal   []int32
	logits  []float32
	chances []float64
	value   float32
}

func (o output) draw(rng *rand.Rand) env.Action {
	return env.Action(o.legal[nn.Sample(o.chances, rng.Float64())])
}

func (o output) spread(dst []float64) {
	clear(dst)
	for j, a := range o.legal {
		dst[a] = o.chances[j]
	}
}

// runner is the memory that one goroutine needs.
type runner struct {
	encoder Encoder
	pass    *nn.Pass
	inputs  []nn.Input
	chances []float64
}

func newRunner(k *simd.Kernels, m *Model) *runner {
	r := &runner{encoder: Encoder{Encoder: nn.NewEncoder(k, m.Net.Shape, 0)}, pass: nn.NewPass(k, m.Net.Shape)}
	if m.Facts != nil {
		r.encoder.Facts = facts.NewReader(m.Facts)
	}
	return r
}

// run gives use the output for each view, which lasts until use returns.
func (p *Policy) run(ctx context.Context, views []env.View, use func(i int, out output)) error {
	slack, err := p.slack(ctx)
	if err != nil {
		return err
	}
	r := p.runners.Get().(*runner)
	defer p.runners.Put(r)
	for from := 0; from < len(views); from += nn.Rows {
		if err := p.encode(r, views[from:min(from+nn.Rows, len(views))]); err != nil {
			return err
		}
		r.pass.Forward(p.model.Net, r.inputs)
		for i := range r.inputs {
			logits, value := r.pass.Output(i)
			temperature, finite := p.temperature, false
			if slack > 0 {
				loosen(logits, temperature, slack)
				temperature = 1
			}
			if r.chances, finite = nn.Softmax(r.chances[:0], logits, temperature); !finite || math.IsNaN(float64(*value*0)) {
				return errors.New("the policy's outputs are not finite")
			}
			for j := 0; j < len(logits) && p.strength == 0; j++ {
				r.chances[j] = 1 / float64(len(logits))
			}
			use(from+i, output{r.inputs[i].Legal(), logits, r.chances, *value})
		}
	}
	return nil
}

// sharedView is a view whose type serves several games, and so does not tell which it is of.
type sharedView interface{ GameID() string }

func (p *Policy) encode(r *runner, views []env.View) error {
	r.encoder.Reset()
	if r.encoder.Facts != nil {
		r.encoder.Facts.Forget()
	}
	r.inputs = r.inputs[:0]
	for _, v := range views {
		if reflect.TypeOf(v) != p.viewType {
			return input.Errorf("a policy for %s reads a %s, not a %T", p.model.Game, p.viewType, v)
		}
		if shared, ok := v.(sharedView); ok && shared.GameID() != p.model.Game {
			return input.Errorf("a policy for %s cannot read a view of %s", p.model.Game, shared.GameID())
		}
		in, err := r.encoder.Encode(v)
		if err != nil {
			return err
		}
		r.inputs = append(r.inputs, in)
	}
	return nil
}
