package war

import (
	"math"
	"slices"
	"testing"
)

// dealt returns a table dealt from v, and a function that has a seat draw a card there.
func dealt(t *testing.T, g *game, v *View, seed uint64) (*state, func(seat int) Card) {
	s := g.NewState().(*state)
	if err := g.Deal(s, v, seed); err != nil {
		t.Fatal(err)
	}
	return s, func(seat int) Card {
		s.active, s.hands[seat] = seat, stack{}
		c, _ := s.draw()
		return c
	}
}

func TestTheViewersDrawsDoNotShiftTheOthersCards(t *testing.T) {
	g, v := newScene(t, "players=3").game, defending(t)
	othersGet := func(seed uint64, ownDraws int) (cards []Card) {
		_, draw := dealt(t, g, v, seed)
		for range 5 {
			for range ownDraws {
				draw(v.Seat)
			}
			cards = append(cards, draw(0), draw(2))
		}
		return cards
	}
	for seed := range uint64(20) {
		if few, many := othersGet(seed, 1), othersGet(seed, 3); !slices.Equal(few, many) {
			t.Fatalf("seed %d: the others drew %v, and then %v", seed, few, many)
		}
	}
}

func TestBothEndsOfADealtPileAreFair(t *testing.T) {
	const deals = 4000
	g, v := newScene(t, "players=3").game, defending(t)
	for _, reshuffled := range []bool{false, true} {
		for _, seat := range []int{v.Seat, 0} {
			var drawn, expected [NumKinds]float64
			for seed := range uint64(deals) {
				s, draw := dealt(t, g, v, seed)
				for _, c := range s.drawPile.cards[:s.drawPile.n] {
					expected[c.Kind] += 1 / float64(s.drawPile.n)
				}
				for reshuffled && s.drawPile.n > 0 {
					s.recycle[s.rowOf[s.drawPile.pick(&s.chance).id()]]++
				}
				drawn[draw(seat).Kind]++
			}
			for k, want := range expected {
				if math.Abs(drawn[k]-want) > 4*math.Sqrt(want) {
					t.Errorf("reshuffled %v: seat %d drew %s %.0f times, want about %.0f", reshuffled, seat, Kind(k), drawn[k], want)
				}
			}
		}
	}
}
