package env

import "testing"

func spell(s *Seating) (agents string) {
	for seat := range s.sides {
		agents += string(rune('a' + s.Agent(seat)))
	}
	return agents
}

func TestSeatingMovesWholeSides(t *testing.T) {
	alone, pairs := NewSeating(Spec{Players: 3}), NewSeating(Spec{Players: 3})
	pairs.sides = []int{0, 1, 2, 0, 1, 2}
	var chance Rand
	drawn := map[string]bool{}
	for _, c := range []struct {
		move func(*Seating)
		want string
	}{
		{func(*Seating) {}, "abc"},
		{(*Seating).Rotate, "bca"},
		{func(s *Seating) { s.Place(1) }, "cab"},
	} {
		c.move(alone)
		c.move(pairs)
		if spell(alone) != c.want || spell(pairs) != c.want+c.want {
			t.Errorf("the seatings are %s and %s, want %s once and twice", spell(alone), spell(pairs), c.want)
		}
	}
	for range 100 {
		pairs.Shuffle(&chance)
		drawn[spell(pairs)] = true
	}
	if len(drawn) != 6 || !drawn["cbacba"] {
		t.Errorf("three pairs are shuffled into %v", drawn)
	}
}
