package price

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/analysis/internal/hand"
	"github.com/trashgym/trashgym/env"
)

func rankCards(t *testing.T, o Options, games int) Ranking {
	t.Helper()
	reader := must(hand.Find(t.Context(), o.Game, ""))
	if reader == nil {
		t.Fatal("no hand was found")
	}
	return must(o.Cards(t.Context(), *reader, games, func(string) {}))
}

func cardNames(cards []Card) (names []string) {
	for _, c := range cards {
		names = append(names, c.Name)
	}
	return names
}

// errorOf returns how many standard errors a card's worth lies from the truth.
func errorOf(c Card, truth float64) float64 {
	return math.Abs(c.Worth-truth) / math.Sqrt(FromCI95(c.Worth, c.CI95).Variance)
}

// The crown does nothing, though the reference loves it, and only the rich with their long games get it.
func TestCardsHaveTheirKnownWorths(t *testing.T) {
	values := []float64{2, 1, 0.5, 0, -1.5, -2}
	for name, g := range map[string]parlour{
		"dealt":             {players: 3, payoff: env.Scores, dealt: 3},
		"dealt late":        {players: 2, payoff: env.Scores, dealt: 3, late: true},
		"dealt to one":      {players: 1, payoff: env.Scores, dealt: 1},
		"dealt to partners": {players: 2, payoff: env.Scores, dealt: 1, teams: []int{0, 0}},
		"drafted":           {players: 2, payoff: env.Scores, picks: 2},
		"drafted, points":   {players: 2, payoff: env.Points, picks: 2},
		"dealt and drafted": {players: 2, payoff: env.Scores, dealt: 2, picks: 1},
	} {
		g.values = values
		r := rankCards(t, Options{Game: g, Reference: snobs, Seed: 1}, 1500)
		if (r.Deals > 0) != (g.dealt > 0) || (r.Picks > 0) != (g.picks > 0) || len(r.Cards) != len(values) {
			t.Fatalf("%s: %+v", name, r)
		}
		for _, c := range r.Cards {
			truth := values[slices.Index(parlourCards, c.Name)]
			if errorOf(c, truth) > 3.5 || c.CI95[1]-c.CI95[0] > 1.2 {
				t.Errorf("%s: %+v is worth %g", name, c, truth)
			}
		}
	}
}

func TestCardsOfAGameOfWinsComeInOrderOnAnyThreads(t *testing.T) {
	g := parlour{values: []float64{2, 1, 0, -1, -2, -3}, players: 2, payoff: env.Win, dealt: 2, picks: 1}
	o := Options{Game: g, Reference: snobs, Seed: 1, Threads: 1}
	r := rankCards(t, o, 3000)
	if !slices.Equal(cardNames(r.Cards), parlourCards) {
		t.Errorf("the cards are %+v", r.Cards)
	}
	o.Threads = 3
	if again := rankCards(t, o, 3000); !reflect.DeepEqual(r, again) {
		t.Errorf("one thread gives %+v, and three %+v", r, again)
	}
}

// Where two seats share the whole deck, the second hand tells nothing that the first did not.
func TestCardsThatDifferOnlyInNameAreWorthNothing(t *testing.T) {
	for name, g := range map[string]parlour{
		"the whole deck": {players: 2, payoff: env.Win, dealt: 12},
		"eight seats":    {players: 8, payoff: env.Win, dealt: 2},
	} {
		g.values = make([]float64, len(parlourCards))
		var cards, missed int
		for seed := range uint64(25) {
			for _, c := range rankCards(t, Options{Game: g, Reference: snobs, Seed: seed}, 100).Cards {
				cards++
				if errorOf(c, 0) > z95 {
					missed++
				}
			}
		}
		t.Logf("%s: %d of %d intervals miss 0", name, missed, cards)
		if cards != 150 || missed < 1 || missed > 14 {
			t.Errorf("%s: %d of %d intervals miss 0", name, missed, cards)
		}
	}
}

func TestTheBestCardsOfWarAreFoundInItsOwnView(t *testing.T) {
	r := rankCards(t, optionsOf(t, "war", "expert"), 1500)
	names := cardNames(r.Cards)
	if len(names) != 16 || r.Picks > 0 {
		t.Fatalf("the ranking is %+v", r)
	}
	if !slices.Contains(names[:4], "repair") || !slices.Contains(names[12:], "trash_1") {
		t.Errorf("the ranking is %+v", r)
	}
}

func TestTooFewGamesRankNoCard(t *testing.T) {
	g := parlour{values: make([]float64, len(parlourCards)), players: 2, payoff: env.Win, dealt: 2, picks: 1}
	for _, games := range []int{1, 4, 16} {
		if r := rankCards(t, Options{Game: g, Reference: snobs}, games); len(r.Cards) > 0 {
			t.Errorf("%d games give %+v", games, r)
		}
	}
}
