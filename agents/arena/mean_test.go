package arena

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/env"
)

// distribution is a kind of reward whose mean and standard deviation are known.
type distribution struct {
	name            string
	mean, deviation float64
	draw            func(*rand.Rand) float64
	least           float64 // coverage
	jackpot         float64 // the chance of an outcome that no other hints at
}

func either(chance, rare, usual float64) func(*rand.Rand) float64 {
	return func(rng *rand.Rand) float64 {
		if rng.Float64() < chance {
			return rare
		}
		return usual
	}
}

var chips = []float64{-5, -1, -1, 0, 1, 1, 3, 4}

var distributions = []distribution{
	{"normal, about 1000", 1000, 5, func(r *rand.Rand) float64 { return 1000 + 5*r.NormFloat64() }, 0.935, 0},
	{"chips", 0.25, 2.586, func(r *rand.Rand) float64 { return chips[r.IntN(8)] }, 0.935, 0},
	{"tiny losses", -1e-6, 1e-6, func(r *rand.Rand) float64 { return -1e-6 * r.ExpFloat64() }, 0.9, 0},
	{"lognormal", math.Exp(0.5), 2.161, func(r *rand.Rand) float64 { return math.Exp(r.NormFloat64()) }, 0.88, 0},
	{"20 in one game of ten, or else -1", 1.1, 6.3, either(0.1, 20, -1), 0.935, 0.1},
}

func TestMeanOfCoversTheTrueMean(t *testing.T) {
	const repeats = 1000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, d := range distributions {
		for _, n := range []int{2, 4, 10, 30, 100, 1000} {
			var coverage, width float64
			for range repeats {
				var m moments
				var seen Range
				for range n {
					x := d.draw(rng)
					m.add(x)
					seen.Add(x)
				}
				r := MeanOf(n, m.Sum, m.Squares, seen)
				width += (r.High - r.Low) / repeats
				if r.Covers(d.mean) {
					coverage += 1.0 / repeats
				}
			}
			width /= 2 * z95 * d.deviation / math.Sqrt(float64(n))
			t.Logf("%s, %d games: covers %.3f, at %.2f times the width for a known spread", d.name, n, coverage, width)
			least := d.least
			if d.jackpot > 0 { // a sample without it cannot be expected to cover
				least *= 1 - math.Pow(1-d.jackpot, float64(n))
			}
			if coverage < least || n == 1000 && width > 1.15 {
				t.Errorf("%s, %d games: the coverage is %.3f, and the relative width %.2f", d.name, n, coverage, width)
			}
		}
	}
}

func TestMeanOfValuesThatAreAlikeOrFarFromZero(t *testing.T) {
	for _, pair := range [][2]float64{{0, 0}, {-7, -7}, {1e12, 1e12 + 1}, {-1e50, 1e50}} {
		var m moments
		var seen Range
		for i := range 100 {
			m.add(pair[i%2])
			seen.Add(pair[i%2])
		}
		r := MeanOf(100, m.Sum, m.Squares, seen)
		least := 2 * z95 * (pair[1] - pair[0]) / 2 / 10
		if !(r.Low < r.Value && r.Value < r.High && r.High-r.Low >= 0.97*least) || math.IsInf(r.High-r.Low, 0) {
			t.Errorf("%v: %+v", pair, r)
		}
	}
}

// In this game the first agent wins a lognormal number of chips from the other, whichever seat it has.
func TestAShortMatchInPointsCoversTheTrueMean(t *testing.T) {
	const repeats = 1000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, games := range []int{2, 4, 10, 30, 100} {
		covered := 0
		for range repeats {
			total := newSums(&duel)
			total.Points = true
			for range games / 2 {
				x, y := math.Exp(rng.NormFloat64()), math.Exp(rng.NormFloat64())
				total.addBlock(&duel, []game{paying([]int{0, 1}, x, -x), paying([]int{1, 0}, -y, y)})
			}
			if ci := total.score(&duel, 0, "").RewardCI95; ci[0] <= math.Exp(0.5) && math.Exp(0.5) <= ci[1] {
				covered++
			}
		}
		t.Logf("%d games: %d of %d", games, covered, repeats)
		if covered < 0.95*repeats {
			t.Errorf("%d games: %d of %d intervals cover the mean", games, covered, repeats)
		}
	}
}

func TestASeatsRewardIsThatOfWhoeverSatThere(t *testing.T) {
	total := newSums(&duel)
	total.addBlock(&duel, []game{paying([]int{0, 1}, 5, -5), paying([]int{1, 0}, 1, -1)})
	if seat, agent := total.Seats[0].Rewards.Sum, total.Agents[0].Rewards.Sum; seat != 3 || agent != 2 {
		t.Errorf("seat 0 earns %g, and agent 0 %g", seat, agent)
	}
}

var duel = Match{Game: toy{players: 2}}.layout()

func paying(seating []int, rewards ...float64) game {
	end := env.Result{Rewards: rewards, Shares: []float64{0.5, 0.5}}
	return game{Transcript: Transcript{Seating: seating, Result: end}}
}
