package arena

import (
	"math"
	"testing"
)

// With two bidders the toy game's true rates are known: see its rules.
func TestIntervalsCoverTheTrueRate(t *testing.T) {
	if testing.Short() {
		t.Skip("many matches on one thread")
	}
	const repeats = 1000
	for _, c := range []struct {
		name       string
		players    int
		luck, a, b float64
		games      int
		most       float64 // short or lopsided matches may cover more often than they must
	}{
		{"even", 2, 0, 0.5, 0.5, 200, 0.97},
		{"mostly the deal", 2, 0.7, 0.8, 0.3, 400, 0.975},
		{"four players", 4, 0.3, 0.9, 0, 400, 0.98},
		{"rare wins", 2, 0, 0.02, 0.99, 100, 1},
		{"agents that rarely differ", 2, 0.5, 0.02, 0, 100, 1},
		{"ten games", 2, 0.2, 0.9, 0.3, 10, 1},
		{"one block", 2, 0, 0.9, 0.1, 2, 1},
	} {
		n := float64(c.players)
		skill := 0.5 + (c.a-c.b)/2
		if c.players > 2 { // the others always bid low
			skill = c.a + (1-c.a)/n
		}
		agentRate, seatRate := c.luck/n+(1-c.luck)*skill, c.luck+(1-c.luck)/n
		var agent, seat float64
		for seed := range uint64(repeats) {
			r := mustPlay(t, Match{Game: toy{players: c.players, luck: c.luck}, Entrants: bidders(c.a, c.b), Games: c.games, Seed: seed, Threads: 1})
			if r.Agents[0].WinRate.Covers(agentRate) {
				agent += 1.0 / repeats
			}
			if r.Seats[0].Covers(seatRate) {
				seat += 1.0 / repeats
			}
		}
		t.Logf("%s: agent %.3f, seat %.3f", c.name, agent, seat)
		if min(agent, seat) < 0.93 || max(agent, seat) > c.most+1e-9 {
			t.Errorf("%s: the intervals covered the agent's rate %.3f of the time, and the seat's %.3f", c.name, agent, seat)
		}
	}
}

func TestIntervalsAtTheEdges(t *testing.T) {
	for _, blocks := range []int{1, 2, 5, 100, 1e6} {
		for _, p := range []float64{0, 1.0 / 6, 0.5, 1} {
			n := float64(blocks)
			r := moments{Sum: n * p, Squares: n * p * p}.rate(blocks) // every block alike
			// The share of other blocks that would go unseen in one match in twenty.
			unseen := 1 - math.Pow(0.05, 1/n)
			if !r.Covers(r.Value) || r.Low < 0 || r.High > 1 || r.High-r.Low < 0.8*unseen || r.High-r.Low > 5/n {
				t.Errorf("%d blocks of %g: %+v", blocks, p, r)
			}
		}
	}
}

func TestGamesForReachesThePrecision(t *testing.T) {
	for _, luck := range []float64{0, 0.8, 1} {
		m := Match{Game: toy{players: 2, luck: luck}, Entrants: bidders(0.7, 0.4), Seed: 1}
		var err error
		if m.Games, err = GamesFor(t.Context(), m, 0.005); err != nil {
			t.Fatal(err)
		}
		rate := mustPlay(t, m).Agents[0].WinRate
		if half := (rate.High - rate.Low) / 2; half > 0.005 || half < 0.0035 {
			t.Errorf("luck %g: %d games gave %v", luck, m.Games, rate)
		}
	}
	for _, precision := range []float64{0, -1, 1e-9, math.NaN()} {
		if _, err := GamesFor(t.Context(), Match{Game: toy{players: 2}, Entrants: bidders(0.5)}, precision); err == nil {
			t.Errorf("precision %g was taken", precision)
		}
	}
}

// Covers reports whether the interval holds p.
func (r Rate) Covers(p float64) bool { return r.Low <= p && p <= r.High }
