package belief

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// Options says whose play the weights are to fit. The threads and the cache do not change them.
type Options struct {
	Game      env.Dealer
	Reference arena.Entrant
	Decisions float64 // about how many one of the reference's games has
	Pairs     int     // of tables to learn from; 0 is the usual number
	Threads   int     // 0 is one for each core
	Cache     string  // if set, a folder in which weights are kept for the next time
	// Progress, if set, hears how far the learning is. It hears nothing of weights from the cache.
	Progress func(done, total int)
}

const (
	pairsInAStep = 256
	learningRate = 3e-3 // at first; it falls to 0

	partsInARound    = 8    // which are played side by side
	decisionsInAPart = 2048 // or so
	fewestGames      = 32   // in a part, so that a network gets batches; longer games give only some of their tables
)

// The streams of chance. None depends on a user's seed, so that one set of weights serves every review.
const (
	netStream = iota
	playStream
	shuffleStream
	checkStream
)

// mostMissed is the largest share of a belief that may lie out of the dealer's reach.
const mostMissed = 0.1

// Learn returns the weights for a game and a reference, from the cache if they are there.
// Its error is [Untrusted] if the dealer's tables do not hold the real ones.
func Learn(ctx context.Context, o Options) (*Weights, error) {
	shape := shapeFor(o.Game.Spec())
	if err := shape.Validate(); err != nil {
		return nil, untrusted("its dealt tables cannot be weighed by their observations: %v", err)
	}
	kernels, err := simd.Active()
	if err != nil {
		return nil, err
	}
	o.Pairs = cmp.Or(o.Pairs, usualPairs(shape))
	l := learner{Options: o, kernels: kernels}
	w, err := l.cachedOrNew(ctx)
	if err != nil {
		return nil, err
	}
	if !(w.missed <= mostMissed) { // NaN too
		return nil, untrusted("its Deal hardly ever gives a table like the real one, at about %.0f%% of decisions. "+
			"Either it leaves out something that the other seats know, which envtest looks for, "+
			"or their play gives away more than dealing at random can meet", 100*w.missed)
	}
	return w, nil
}

// usualPairs is larger for a small game. Its pairs are cheap, and it needs them: one card can decide it, so
// that a belief which is off by a few percent makes a fair bluff look like a blunder.
func usualPairs(s nn.Shape) int {
	const numbers, least, most = 150_000_000, 400_000, 2_500_000
	return min(max(least, numbers/s.Inputs), most)
}

type learner struct {
	Options
	kernels *simd.Kernels
}

// pair is a real table, and one that is dealt from its mover's view.
type pair struct{ real, dealt nn.Input }

// learn trains a network to tell which of a pair is real. Every pair is new, and is used once.
func (l learner) learn(ctx context.Context) (*Weights, error) {
	d := newDescent(l.kernels, shapeFor(l.Game.Spec()), l.Pairs)
	var pairs []pair
	for round := 0; d.done < l.Pairs; round++ {
		var next []pair
		var playing errgroup.Group
		if d.done+len(pairs) < l.Pairs {
			playing.Go(func() (err error) {
				next, err = l.playRound(ctx, round)
				return err
			})
		}
		d.learn(pairs)
		if err := playing.Wait(); err != nil {
			return nil, err
		}
		pairs = next
		if l.Progress != nil {
			l.Progress(d.done, l.Pairs)
		}
	}
	if !nn.Finite(d.net.Params) {
		return nil, untrusted("its observations gave weights that are not finite")
	}
	missed, err := l.check(ctx, d.net)
	return &Weights{d.net, missed}, err
}

// playRound returns some thousands of pairs, in a random order.
func (l learner) playRound(ctx context.Context, round int) ([]pair, error) {
	pairs, err := inParts(ctx, l.Threads, func(ctx context.Context, part int) ([]pair, error) {
		return l.playPart(ctx, round, part)
	})
	if err != nil {
		return nil, err
	}
	if len(pairs) == 0 {
		return nil, untrusted("its games hold too few decisions to learn from")
	}
	var chance env.Rand
	chance.Seed(env.Derive(shuffleStream, uint64(round)))
	env.Shuffle(&chance, pairs)
	return pairs, nil
}

func (l learner) playPart(ctx context.Context, round, part int) ([]pair, error) {
	var pairs []pair
	r := newReader(l.kernels, l.Game)
	play := l.selfPlay(env.Derive(playStream, uint64(round), uint64(part)), decisionsInAPart)
	play.visit = func(t *env.Table, seed uint64) error {
		dealt, err := r.readDealt(t.Seat, t.View, seed)
		pairs = append(pairs, pair{r.read(t.State), dealt})
		return err
	}
	err := play.run(ctx, l.Game, l.Reference)
	return pairs, err
}

// selfPlay returns a script that shows about so many tables, less those that exploring spoils.
func (l learner) selfPlay(seed uint64, tables float64) *selfPlay {
	length := max(l.Decisions, 0.1)
	games := max(fewestGames, math.Ceil(tables/length))
	return &selfPlay{seed: seed, games: int(games), share: tables / (games * length)}
}

// check puts real tables in pools of dealt ones, and returns the mean share of the weight that they take.
// That is the part of a belief which a pool misses. Where the dealer reaches all real tables, it falls toward 0
// as the pool grows. A kind of table that it never deals takes all the weight, which no resampling can mend.
func (l learner) check(ctx context.Context, net *nn.Net) (float64, error) {
	const pairsToATable, mostTables = 250, 400
	tablesInAPart := float64(min(l.Pairs/pairsToATable, mostTables)) / partsInARound
	shares, err := inParts(ctx, l.Threads, func(ctx context.Context, part int) ([]float64, error) {
		var shares []float64
		s := newScorer(l.kernels, l.Game, net)
		play := l.selfPlay(env.Derive(checkStream, uint64(part)), tablesInAPart)
		play.visit = func(t *env.Table, seed uint64) error {
			share, err := s.shareOfReal(t, seed)
			shares = append(shares, share)
			return err
		}
		err := play.run(ctx, l.Game, l.Reference)
		return shares, err
	})
	return stat.Mean(shares, nil), err
}

// inParts does the parts of a round side by side, and joins their results in order.
func inParts[T any](ctx context.Context, threads int, do func(context.Context, int) ([]T, error)) ([]T, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(threads, runtime.GOMAXPROCS(0)))
	parts := make([][]T, partsInARound)
	for part := range parts {
		group.Go(func() (err error) {
			parts[part], err = do(ctx, part)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(parts...), err
}

// descent is Adam on the logistic loss of a real table's logit less the dealt one's. That is least where
// the logit is the logarithm of the ratio of their densities, plus any function of the view that they share.
type descent struct {
	kernels                 *simd.Kernels
	net, grad, mean, square *nn.Net
	pass                    *nn.Pass
	inputs                  []nn.Input
	steps                   int64
	done, total             int // pairs
}

func newDescent(k *simd.Kernels, s nn.Shape, total int) *descent {
	var chance env.Rand
	chance.Seed(netStream)
	return &descent{
		kernels: k, net: nn.Random(s, rand.New(&chance)), grad: nn.New(s), mean: nn.New(s), square: nn.New(s),
		pass: nn.NewPass(k, s), total: total,
	}
}

// learn takes as many of the pairs as are still wanted.
func (d *descent) learn(pairs []pair) {
	const beta1, beta2 = 0.9, 0.999
	for batch := range slices.Chunk(pairs[:min(len(pairs), d.total-d.done)], pairsInAStep) {
		d.pass.Prepare(d.net)
		for some := range slices.Chunk(batch, nn.Rows/2) {
			d.addGradient(some)
		}
		rate := learningRate * (1 - float64(d.done)/float64(d.total))
		d.steps++
		d.done += len(batch)
		step := simd.NewAdamStep(d.steps, rate, beta1, beta2, 1.0/pairsInAStep)
		d.kernels.Adam(d.net.Params, d.mean.Params, d.square.Params, d.grad.Params, &step)
	}
}

func (d *descent) addGradient(pairs []pair) {
	d.inputs = d.inputs[:0]
	for _, p := range pairs {
		d.inputs = append(d.inputs, p.real, p.dealt)
	}
	d.pass.Forward(d.net, d.inputs)
	for i := range pairs {
		_, ofReal := d.pass.Output(2 * i)
		_, ofDealt := d.pass.Output(2*i + 1)
		const surest = 30 // past which the gradient would be a denormal number, and slow
		lead := min(float64(*ofReal-*ofDealt), surest)
		wrong := float32(1 / (1 + math.Exp(lead))) // the chance that it takes the dealt table for the real one
		*ofReal, *ofDealt = -wrong, wrong
	}
	d.pass.Backward(d.grad, d.net)
}
