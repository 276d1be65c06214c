package arena

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// swappers end with a mean card of 1.5, 1.875, 2 and 1.875 for 0 to 3.
func swappers(thresholds ...int) (entrants []Entrant) {
	for _, below := range thresholds {
		entrants = append(entrants, enter(fmt.Sprint("below ", below), gametest.Swapper(below)))
	}
	return entrants
}

func holds(t *testing.T, what string, r Rate, want, widest float64) {
	t.Helper()
	if r.Low > want || r.High < want || r.High-r.Low > widest {
		t.Errorf("%s is %v, want %g in an interval of at most %g", what, r, want, widest)
	}
}

func TestOneAgentFillsEverySeatOfTheOnlySide(t *testing.T) {
	r := mustPlay(t, Match{Game: gametest.Patience.Game(), Entrants: swappers(2), Games: 4000})
	holds(t, "the share of games won", r.Figure(0), 0.75, 0.03)
	if r.Payoff != env.Win || r.Games != 4000 || r.Played != 4000 || r.Margin != nil || r.Lead() != 0 || r.Ties != 0 {
		t.Errorf("%+v", r)
	}
	r = mustPlay(t, Match{Game: gametest.Together.Game(), Entrants: swappers(2), Games: 4000})
	holds(t, "the score", r.Figure(0), 4, 0.1)
	if r.Payoff != env.Scores || r.Ties != 0 {
		t.Errorf("%+v", r)
	}
}

func TestAgentsOfOneSideAreComparedOnTheSameDeals(t *testing.T) {
	m := Match{Game: gametest.Together.Game(), Entrants: swappers(1, 2, 0), Games: 4000}
	r := mustPlay(t, m)
	own := r.Figure(1)
	holds(t, "the paired gap", *r.Agents[1].Gap, 0.25, own.High-own.Low) // unpaired, it would be wider by half
	holds(t, "the other gap", *r.Agents[2].Gap, -0.75, 0.1)
	holds(t, "the margin", *r.Margin, 0.25, 0.1)
	if r.Games != 4000 || r.Played != 12000 || r.Lead() != 1 || r.Agents[0].Gap != nil {
		t.Errorf("%+v", r)
	}

	r = mustPlay(t, Match{Game: gametest.Patience.Game(), Entrants: swappers(0, 2), Games: 4000})
	holds(t, "the gap in win rates", *r.Agents[1].Gap, 0.25, 0.04)
	if r.Lead() != -1 {
		t.Errorf("the worse agent has the lead %d", r.Lead())
	}
}

func TestAnAgentsResultDoesNotDependOnWhoIsCompared(t *testing.T) {
	m := Match{Game: gametest.Together.Game(), Entrants: bidders(0.5), Games: 500}
	alone := mustPlay(t, m)
	m.Entrants = bidders(0.5, 0.9, 0.5)
	r := mustPlay(t, m)
	if r.Agents[0].MeanReward != alone.Agents[0].MeanReward || r.Agents[2].Gap.Value != 0 {
		t.Errorf("alone %v, and among others %+v", alone.Figure(0), r.Agents)
	}
}

func TestAGapCoversTheTruthInAnyUnit(t *testing.T) {
	const repeats = 300
	l := Match{Game: gametest.Together.Game(), Entrants: swappers(0, 0)}.layout()
	rng := rand.New(rand.NewPCG(1, 2))
	for _, unit := range []float64{0.001, 1000} {
		for _, deals := range []int{2, 10, 100} {
			covered := 0
			for range repeats {
				total := newSums(&l)
				total.Points = true
				for range deals {
					x := unit * (50 + 10*rng.NormFloat64())
					y := x + unit*math.Exp(rng.NormFloat64())
					total.addBlock(&l, []game{paying([]int{0, 0}, x, x), paying([]int{1, 1}, y, y)})
				}
				if gap, want := total.gap(1, 0), unit*math.Exp(0.5); gap.Low <= want && want <= gap.High {
					covered++
				}
			}
			if covered < 0.95*repeats {
				t.Errorf("%d deals in units of %g: %d of %d intervals cover the gap", deals, unit, covered, repeats)
			}
		}
	}
}

func TestAPartnerTakesTheOtherSeats(t *testing.T) {
	var games []Transcript
	m := Match{Game: gametest.Together.Game(), Entrants: swappers(2, 1), Partner: &swappers(0)[0], Games: 4000}
	m.Record = func(g Transcript) error { games = append(games, g); return nil }
	r := mustPlay(t, m)
	holds(t, "the best agent's score beside one that keeps all", r.Figure(0), 3.5, 0.15)
	for i, want := range [][]int{{0, 2}, {2, 0}, {1, 2}, {2, 1}} {
		if !slices.Equal(games[i].Seating, want) || games[i].Seed != games[0].Seed {
			t.Errorf("game %d is %+v, want the seating %v", i+1, games[i], want)
		}
	}
	roles := r.Agents[0].Roles
	if len(games) != 8000 || r.Games != 4000 || len(r.Agents) != 2 || m.Names()[2] != "below 0" ||
		len(roles) != 2 || !slices.Equal(roles[1].Seats, []int{1}) {
		t.Errorf("%d games recorded: %+v", len(games), r)
	}

	m.Record = nil
	far := m
	sendTo(&far, func(ctx context.Context, job remote.Job) ([]byte, error) {
		j := job.Body.(matchJob)
		if !j.Partner || len(j.Agents) != 3 {
			t.Errorf("the job is %+v", j)
		}
		return m.playSent(ctx, j.First, j.Jobs)
	})
	far.Partner = &far.Entrants[0]
	if sent := mustPlay(t, far); !reflect.DeepEqual(sent, r) {
		t.Errorf("workers gave %+v", sent)
	}
}

func TestAPartnerNeedsASeat(t *testing.T) {
	for game, want := range map[*gametest.Swap]string{&gametest.Patience: "for one player", &gametest.Scoring: "2 sides"} {
		_, err := Play(t.Context(), Match{Game: game.Game(), Entrants: swappers(2), Partner: &swappers(0)[0], Games: 1})
		if !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", game.ID, err)
		}
	}
}

func TestUnderScoresAheadDoesNotMeanAboveZero(t *testing.T) {
	for lead, entrants := range map[int][]Entrant{-1: swappers(0, 2), 0: swappers(2, 2), 1: swappers(2, 0)} {
		r := mustPlay(t, Match{Game: gametest.Scoring.Game(), Entrants: entrants, Games: 4000})
		holds(t, "the margin", *r.Margin, 0.5*float64(lead), 0.15)
		if r.Lead() != lead || r.Figure(0).Low < 1 || r.Payoff != env.Scores {
			t.Errorf("the lead is %d, want %d: %+v", r.Lead(), lead, r)
		}
	}
}

func TestEachRoleHasItsOwnResult(t *testing.T) {
	r := mustPlay(t, Match{Game: gametest.Lopsided.Game(), Entrants: swappers(2, 0), Games: 4000})
	best, keeper := r.Agents[0].Roles, r.Agents[1].Roles
	if !slices.Equal(best[1].Seats, []int{1, 2}) || math.Abs(best[0].WinRate.Value+keeper[1].WinRate.Value-1) > 1e-9 ||
		math.Abs(best[0].WinRate.Value+best[1].WinRate.Value-2*r.Agents[0].WinRate.Value) > 1e-9 {
		t.Errorf("the roles are %+v and %+v", best, keeper)
	}

	// Seat 0 wins unasked in half of the deals, and the higher bidder in the rest.
	r = mustPlay(t, Match{Game: toy{players: 2, luck: 0.5}, Entrants: bidders(1, 0), Games: 4000})
	holds(t, "the bidder in seat 0", r.Agents[0].Roles[0].WinRate, 1, 0.01)
	holds(t, "the bidder in seat 1", r.Agents[0].Roles[1].WinRate, 0.5, 0.05)

	uneven := gametest.Lopsided
	uneven.Payoff = env.Scores
	r = mustPlay(t, Match{Game: uneven.Game(), Entrants: swappers(2, 0), Games: 4000})
	holds(t, "the score of one seat", r.Agents[0].Roles[0].Reward, 2, 0.1)
	holds(t, "the score of a pair", r.Agents[0].Roles[1].Reward, 4, 0.2)
}

func TestATournamentOfScoresRanksByReward(t *testing.T) {
	for game, means := range map[*gametest.Swap][]float64{
		&gametest.Scoring: {1.5, 2, 1.875}, &gametest.Together: {3, 4, 3.75}, &gametest.Patience: {0.5, 0.75, 0.625},
	} {
		s, err := Tournament(t.Context(), Match{Game: game.Game(), Entrants: swappers(0, 2, 1), Games: 4000})
		if err != nil || !slices.Equal(s.Ranking(), []int{1, 2, 0}) || s.Names[2] != "below 1" || s.Played != 12000 {
			t.Fatalf("%s: %+v, %v", game.ID, s, err)
		}
		for i, want := range means {
			holds(t, game.ID, s.Means[i], want, 0.11)
		}
		if s.Gaps != nil {
			holds(t, game.ID, s.Pairs()[2][1], means[2]-means[1], 0.1)
		}
	}
}

func TestPrecisionIsOfTheScoreInAGameOfScores(t *testing.T) {
	m := Match{Game: gametest.Together.Game(), Entrants: swappers(2)}
	var err error
	if m.Games, err = GamesFor(t.Context(), m, 0.05); err != nil {
		t.Fatal(err)
	}
	if score := mustPlay(t, m).Figure(0); score.High-score.Low > 0.1 || score.High-score.Low < 0.06 {
		t.Errorf("%d games gave %v", m.Games, score)
	}
}
