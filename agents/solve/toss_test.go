package solve_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/toss"
)

// edge returns the expected reward of a player whose throws score with one list of chances,
// against one whose throws score with another.
func edge(own, other []float64, lead int) float64 {
	switch {
	case len(own) > 0:
		return own[0]*edge(own[1:], other, lead+1) + (1-own[0])*edge(own[1:], other, lead)
	case len(other) > 0:
		return other[0]*edge(nil, other[1:], lead-1) + (1-other[0])*edge(nil, other[1:], lead)
	}
	return float64(min(max(lead, -1), 1))
}

// The bots ignore the score, so the best reply to each throw can be worked out on paper.
func TestTossBots(t *testing.T) {
	tree := build(t, "toss")
	t.Logf("%+v", tree.Size())
	twice := func(paper, bottle, can float64) []float64 { return []float64{paper, paper, bottle, bottle, can, can} }
	for name, want := range map[string]float64{
		"expert": 0,
		// Aim at a side, which is never guarded, and guard the centre.
		"simple": edge(twice(0.45, 0.55, 0.60), twice(0.65*0.10, 0.75*0.25, 0.85*0.40), 0),
		// Aim at and guard the centre. A responder who saw the aim would do far better.
		"random": edge(
			twice(0.65*(1-0.90/3), 0.75*(1-0.75/3), 0.85*(1-0.60/3)),
			twice((2*0.45+0.65*0.10)/3, (2*0.55+0.75*0.25)/3, (2*0.60+0.85*0.40)/3), 0),
	} {
		r := exploit(t, tree, bot(t, "toss", name))
		t.Logf("%s: %+v", name, r)
		if !near(r.Exploitability, want, 1e-7) || r.NashConv < 0 {
			t.Errorf("%s is not exploitable by %g", name, want)
		}
	}
}

func TestTossExpertUnderOtherTables(t *testing.T) {
	rng, expert := rand.New(rand.NewPCG(1, 1)), bot(t, "toss", "expert")
	chance := func() float64 { return []float64{0, 0.5, 1, rng.Float64(), rng.Float64()}[rng.IntN(5)] }
	for range 40 {
		rules := []string{"paper.count=1", fmt.Sprint("bottle.count=", rng.IntN(2)), fmt.Sprint("can.count=", rng.IntN(3))}
		for _, piece := range []string{"paper", "bottle", "can"} {
			rules = append(rules, fmt.Sprintf("%s.on_target=%g,%g,%g", piece, chance(), chance(), chance()), fmt.Sprint(piece, ".batted=", chance()))
		}
		if r := exploit(t, build(t, "toss", rules...), expert); !(r.Exploitability >= 0 && r.Exploitability < 1e-6) {
			t.Errorf("%v: %+v", rules, r)
		}
	}
}

// moody plays differently in every view.
func moody(dst []float64, v env.View) {
	hash := fnv.New64()
	fmt.Fprint(hash, v)
	rng := rand.New(rand.NewPCG(hash.Sum64(), 0))
	for a := range v.Legal().All() {
		dst[a] = rng.Float64()
	}
	solve.Normalise(dst)
}

// bestAgainstMoody is a best response that works throw by throw, with no tree and no beliefs.
func bestAgainstMoody(rules toss.Rules, seats [2]toss.Seat, thrower, responder int) float64 {
	if seats[thrower].Pieces == (toss.ByPiece[int]{}) {
		return edge(nil, nil, seats[responder].Score-seats[1-responder].Score)
	}
	ask := func(d toss.Decision, p toss.Piece, seats [2]toss.Seat) []float64 {
		chances := make([]float64, 9)
		moody(chances, &toss.View{Rules: rules, Seat: 1 - responder, Decision: d, Thrower: thrower, Piece: p, Seats: seats[:]})
		return chances
	}
	best, mean := math.Inf(-1), 0.0
	for p := toss.Paper; p <= toss.Can; p++ {
		miss := seats
		if *miss[thrower].Pieces.Of(p)--; *miss[thrower].Pieces.Of(p) < 0 {
			continue
		}
		hit := miss
		hit[thrower].Score++
		ifHit, ifMiss := bestAgainstMoody(rules, hit, 1-thrower, responder), bestAgainstMoody(rules, miss, 1-thrower, responder)
		value := math.Inf(-1)
		for own := range toss.Lane(toss.NumLanes) {
			var scores float64
			for other := range toss.Lane(toss.NumLanes) {
				if thrower == responder {
					scores += ask(toss.DecideGuard, p, miss)[toss.Guard(other)] * rules.Pieces.Of(p).Scores(own, other)
				} else {
					scores += ask(toss.DecideAim, p, miss)[toss.Aim(other)] * rules.Pieces.Of(p).Scores(other, own)
				}
			}
			value = max(value, scores*ifHit+(1-scores)*ifMiss)
		}
		if best = max(best, value); thrower != responder {
			mean += ask(toss.DecidePiece, toss.NoPiece, seats)[toss.Pick(p)] * value
		}
	}
	if thrower == responder {
		return best
	}
	return mean
}

func TestTossStrategyThatMindsTheScore(t *testing.T) {
	tree := build(t, "toss", "paper.count=1", "bottle.count=0", "can.count=2")
	r, start := exploit(t, tree, stated(moody)), toss.Seat{Pieces: toss.ByPiece[int]{Paper: 1, Can: 2}}
	for seat, have := range r.BestResponse {
		if want := bestAgainstMoody(tree.CFRPlus(0)[0].View.(*toss.View).Rules, [2]toss.Seat{start, start}, 0, seat); !near(have, want, 1e-9) {
			t.Errorf("seat %d gets %g, want %g", seat, have, want)
		}
	}
}
