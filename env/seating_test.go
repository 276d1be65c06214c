package env

import (
	"fmt"
	"strings"
	"testing"
)

func spell(s *Seating) (agents string) {
	for seat := range s.sides {
		agents += string(rune('a' + s.Agent(seat)))
	}
	return agents
}

func TestSeatingMovesWholeSides(t *testing.T) {
	alone, pairs := NewSeating(Spec{Players: 3}), NewSeating(Spec{Players: 6, Teams: []int{0, 1, 2, 0, 1, 2}})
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

func TestTheOthersSitToTheLeftWhateverTheirTeamsNumbers(t *testing.T) {
	s := NewSeating(Spec{Players: 5, Teams: []int{2, 2, 1, 0, 1}})
	if s.Place(1); spell(s) != "aabcb" {
		t.Errorf("the seating is %s, want aabcb", spell(s))
	}
}

func TestBadTeamsAreNamed(t *testing.T) {
	for want, teams := range map[string][]int{
		"<nil>": {1, 0, 0, 0}, "each of the 4 seats": {0, 1},
		"numbered 0 to 1": {1, 2, 1, 2}, "numbered 0 to 2": {0, 1, 3, 1}, "has [-1 1 1 1]": {-1, 1, 1, 1},
	} {
		if err := (Spec{Players: 4, Teams: teams}).CheckSeats(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v, want %q", teams, err, want)
		}
	}
}
