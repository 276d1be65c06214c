package belief

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// Weights tell how much likelier a table is in the reference's play than its dealer makes it.
// They are immutable and safe to share.
type Weights struct {
	// net reads every seat's observation, and its value is the logarithm of that ratio, but for a
	// term that is the same for all tables with one mover's view.
	net *nn.Net
	// missed is the share of a belief that lies outside a pool of dealt tables; see [learner.check].
	missed float64
}

func shapeFor(spec env.Spec) nn.Shape {
	return nn.Shape{Inputs: spec.Players * spec.ObservationSize(), Hidden: []int{64, 64}, Actions: 1}
}

// reader turns whole tables into the network's inputs. It belongs to one goroutine.
type reader struct {
	*nn.Encoder
	game    env.Dealer
	players int
	view    env.View
	dealt   env.State
}

func newReader(k *simd.Kernels, g env.Dealer) *reader {
	spec := g.Spec()
	return &reader{
		Encoder: nn.NewEncoder(k, shapeFor(spec), 0),
		game:    g, players: spec.Players, view: g.NewView(), dealt: g.NewState(),
	}
}

// read returns the observations of all seats, from the mover's on. They are good until the next Reset.
func (r *reader) read(table env.State) nn.Input {
	mover, size := table.Seat(), len(r.Observation)/r.players
	for i := range r.players {
		table.Look(r.view, (mover+i)%r.players)
		r.view.Encode(r.Observation[i*size : (i+1)*size])
	}
	return r.Keep()
}

// readDealt is read for a table that is dealt from a seat's view.
func (r *reader) readDealt(seat int, v env.View, seed uint64) (nn.Input, error) {
	if err := r.game.Deal(r.dealt, v, seed); err != nil {
		return nn.Input{}, untrusted("its Deal fails on a view from play: %v", err)
	}
	if r.dealt.Seat() != seat {
		return nn.Input{}, untrusted("its Deal gives a table at which the view's seat does not decide")
	}
	return r.read(r.dealt), nil
}

// scorer gives tables their logits. It belongs to one goroutine.
type scorer struct {
	*reader
	net    *nn.Net
	pass   *nn.Pass
	inputs []nn.Input
}

func newScorer(k *simd.Kernels, g env.Dealer, net *nn.Net) *scorer {
	return &scorer{reader: newReader(k, g), net: net, pass: nn.NewPass(k, net.Shape)}
}

// appendLogits appends the logit of each of 1 to [nn.Rows] inputs, and frees them.
func (s *scorer) appendLogits(dst []float64, inputs ...nn.Input) []float64 {
	s.pass.Forward(s.net, inputs)
	for i := range inputs {
		_, logit := s.pass.Output(i)
		dst = append(dst, float64(*logit))
	}
	s.Reset()
	return dst
}

// poolSeed is that of one table in a pool.
func poolSeed(pool uint64, i int) uint64 { return env.Derive(pool, uint64(i)) }

// appendPool appends the logits of n tables that are dealt from a seat's view.
func (s *scorer) appendPool(dst []float64, seat int, v env.View, n int, pool uint64) ([]float64, error) {
	for from := 0; from < n; from += nn.Rows {
		s.inputs = s.inputs[:0]
		for i := from; i < min(from+nn.Rows, n); i++ {
			in, err := s.readDealt(seat, v, poolSeed(pool, i))
			if err != nil {
				return nil, err
			}
			s.inputs = append(s.inputs, in)
		}
		dst = s.appendLogits(dst, s.inputs...)
	}
	return dst, nil
}

// shareOfReal returns the share of the weight that a real table takes in a pool of dealt ones.
// The pool grows until that is small, or to about the size that a usual verdict begins with.
func (s *scorer) shareOfReal(t *env.Table, seed uint64) (float64, error) {
	const small, largestPool = 0.01, 1500
	logits := s.appendLogits(nil, s.read(t.State))
	share := 1.0
	for share > small && len(logits) < largestPool {
		var err error
		logits, err = s.appendPool(logits, t.Seat, t.View, 2*nn.Rows, env.Derive(seed, uint64(len(logits))))
		if err != nil {
			return 0, err
		}
		share = math.Exp(logits[0] - floats.LogSumExp(logits))
	}
	return share, nil
}

// exponentiate turns logits into weights, of which the largest is 1.
func exponentiate(logits []float64) []float64 {
	largest := slices.Max(logits)
	for i, z := range logits {
		logits[i] = math.Exp(z - largest)
	}
	return logits
}

// weighted deals a pool of tables, and keeps some of them by their weights.
type weighted struct {
	*scorer
	seat int
	seen env.View
}

// NewWeighted returns the belief that the weights give. They were learned for this game.
func NewWeighted(g env.Dealer, w *Weights) (Belief, error) {
	kernels, err := simd.Active()
	if err != nil {
		return nil, err
	}
	return &weighted{scorer: newScorer(kernels, g, w.net)}, nil
}

func (w *weighted) Game() env.Game { return w.game }

// Uncertainty was measured in Leduc poker. There the weights miss the exact chance of a card by about 0.016,
// as a count in 1,000 worlds would.
func (*weighted) Uncertainty() float64 { return 1.0 / 1000 }

func (w *weighted) Observe(_ context.Context, seat int, v env.View, _ env.Action) error {
	w.seat, w.seen = seat, v
	return nil
}

func (w *weighted) Draw(n int, seed uint64) ([]World, error) {
	const leastPool, poolPerWorld = 64, 8
	logits, err := w.appendPool(nil, w.seat, w.seen, max(leastPool, poolPerWorld*n), seed)
	if err != nil {
		return nil, err
	}
	picks := resample(exponentiate(logits), n, seed)
	worlds := make([]World, n)
	for i, pick := range picks {
		worlds[i] = World{
			Open:    func(dst env.State) error { return w.game.Deal(dst, w.seen, poolSeed(seed, pick)) },
			Repeats: i > 0 && pick == picks[i-1],
		}
	}
	return worlds, nil
}
