package arena

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
)

func mustRank(t *testing.T, m Match) Standings {
	t.Helper()
	s, err := Tournament(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFitRecoversStrengths(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		n, scale := 2+rng.IntN(8), 8*rng.Float64()
		want, have := make([]float64, n), make([]float64, n)
		var pairings []pairing
		var rates []float64
		var mean float64
		for b := range n {
			want[b] = scale * (2*rng.Float64() - 1)
			mean += want[b] / float64(n)
			for a := range b {
				pairings, rates = append(pairings, pairing{a: a, b: b}), append(rates, 1/(1+math.Exp(want[b]-want[a])))
			}
		}
		if err := fit(have, pairings, rates); err != nil {
			t.Fatal(want, err)
		}
		for i := range n {
			if math.Abs(have[i]+mean-want[i]) > 1e-5 {
				t.Fatalf("fitted %v, want %v less their mean", have, want)
			}
		}
	}
}

func TestRatingIntervalsCoverTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("many matches on one thread")
	}
	const repeats = 150
	truth, covered := 200*math.Log10(0.6/0.4), 0 // luck decides half the games, and bids win 0.7 of the rest
	for seed := range uint64(repeats) {
		r := mustRank(t, Match{Game: toy{players: 2, luck: 0.5}, Entrants: bidders(0.7, 0.3), Games: 300, Seed: seed, Threads: 1}).Ratings[0]
		if r.Low <= truth && truth <= r.High {
			covered++
		}
	}
	t.Logf("covered %d of %d", covered, repeats)
	if covered < 135 || covered == repeats {
		t.Errorf("%d of %d intervals covered the true rating", covered, repeats)
	}
}

func TestTournamentWithAnUnbeatenAgent(t *testing.T) {
	for _, games := range []int{2, 20_000} {
		var done, total int
		s := mustRank(t, Match{
			Game: toy{players: 2}, Entrants: bidders(0, 1, 0), Games: games,
			Progress: func(d, of int) { done, total = d, of },
		})
		if s.WinRates[1][0].Value != 1 || s.WinRates[2][1].Value != 0 || s.WinRates[0][2].Value != 0.5 || done != 3*games || total != done {
			t.Errorf("%+v after %d of %d games", s, done, total)
		}
		for i, r := range s.Ratings {
			if !(r.Low < r.Elo && r.Elo < r.High && r.High < 5000) || (r.Elo > 0) != (i == 1) {
				t.Errorf("%d games: %+v", games, r)
			}
		}
		if best := s.Ratings[1]; (best.Low > 0) != (games > 2) {
			t.Errorf("%d games: the winner has %+v", games, best)
		}
	}
}

func TestTournamentRefusals(t *testing.T) {
	for _, m := range []Match{
		{Game: toy{players: 3}, Entrants: bidders(0, 1, 0), Games: 2},
		{Game: toy{players: 2}, Entrants: bidders(0), Games: 2},
	} {
		if _, err := Tournament(t.Context(), m); !input.IsBad(err) {
			t.Errorf("%+v: %v", m, err)
		}
	}
}
