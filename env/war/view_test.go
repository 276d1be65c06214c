package war

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// defending returns a view that owns all its lists. Seat 1 of 3 defends against a volley from seat 0.
func defending(t *testing.T) *View {
	s := newScene(t, "players=3")
	s.hold(1, Trash3, Trash1, Trash1, Shield2, MaceAny)
	s.litter(1, 0, Trash1, Trash1)
	s.litter(2, 1, Trash2)
	s.fell(0, 2)
	s.throw(0, Trash2, Trash1)
	s.drawPile.n = 97 - 10
	data, err := json.Marshal(s.view(1))
	v := new(View)
	if err != nil || json.Unmarshal(data, v) != nil || v.Validate() != nil {
		t.Fatal(err, v.Validate())
	}
	return v
}

func TestValidateNamesTheField(t *testing.T) {
	for want, spoil := range map[string]func(v *View){
		"rules.players is 6":              func(v *View) { v.Rules.Players = 6 },
		"rules.deck has 0 cards":          func(v *View) { v.Rules.Deck = nil },
		"rules.deck[1] has the same":      func(v *View) { v.Rules.Deck[1] = v.Rules.Deck[0] },
		"rules.deck[2].torches is 9":      func(v *View) { v.Rules.Deck[2].Torches = 9 },
		"seat is 3":                       func(v *View) { v.Seat = 3 },
		"seats has 2 entries":             func(v *View) { v.Seats = v.Seats[:2] },
		"recycle has 0 entries":           func(v *View) { v.Recycle = nil },
		"hand[0] is Shield 2 with":        func(v *View) { v.Hand[0].Torches = 1 },
		"hand has 4 cards":                func(v *View) { v.Hand = v.Hand[1:] },
		"seats[1].walls[0].damage is 3":   func(v *View) { v.Seats[1].Walls[0].Damage = 3 },
		"seats[2].walls[1].pieces must":   func(v *View) { v.Seats[2].Walls[1].Fallen = true },
		"seats[1].tells[2] is 9":          func(v *View) { v.Seats[1].Tells[Took3] = 9 },
		"attacks[0].target is 2":          func(v *View) { v.Attacks[0].Target = 2 },
		"attacks[0].pieces must be in":    func(v *View) { slices.Reverse(v.Attacks[0].Pieces) },
		"attacks[0].pieces[0] is Repair":  func(v *View) { v.Attacks[0].Pieces[0] = card(Repair) },
		"torched[9] must be 0":            func(v *View) { v.Torched[Shield3] = 1 },
		"hold 5 of Shield 2":              func(v *View) { v.Recycle[Shield2] = 4 },
		"draw_pile is 86":                 func(v *View) { v.DrawPile-- },
		"reach is 2":                      func(v *View) { v.Reach = 2 },
		"burn_left and burnt must":        func(v *View) { v.BurnLeft = 2 },
		`decision is "none"`:              func(v *View) { v.Decision = NoDecision },
		`decision "mend" needs no attack`: func(v *View) { v.Decision = DecideMend },
	} {
		v := defending(t)
		spoil(v)
		if err := v.Validate(); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("have %v, want %q", err, want)
		}
	}
}

func TestObservation(t *testing.T) {
	x := make([]float32, numInputs)
	v := defending(t)
	v.Seats[v.Seat].Tells[Took1] = 8 // one's own is left out
	v.Seats[(v.Seat+2)%3].Tells = Tells{Took2: 8, NoTrash: 4}
	v.Encode(x)
	want := map[string][]float32{ // how each segment starts; zeros follow
		"decision":  {1},
		"hand":      {0: 1, 1: 1, 3 * Trash3: 1, 3 * MaceAny: 1, 3 * Shield2: 1},
		"trash":     {2: 1},
		"volley":    {4: 1},
		"walls":     {2: 1, 4: 1, 5: 1, 10: 1, 15: 1, 22: 1, 25: 1, 30: 1, 35: 1},
		"seats":     {0, 0, 1, 10.0 / 12, 0, 0, 0, 1, 10.0 / 12, 1.25, 0, 1, 0, 8.0 / 12, 1.25},
		"tells":     {NumTells + Took2: 1, NumTells + NoTrash: 0.125},
		"players":   {1},
		"living":    {1},
		"right":     {1},
		"piece":     {1: 1},
		"following": {1},
		"aimed":     {0: 1, 5: 1},
		"sender":    {2: 1},
		"danger":    {1, 0, 0, 1, 1, 0},
		"fells":     {1: 1},
		"need":      {1: 1},
		"piles":     {0.87},
	}
	for _, n := range []float32{13, 16, 11, 4, 4, 4, 2, 3, 3, 4, 6, 5, 2, 3, 3, 4} {
		want["unseen"] = append(want["unseen"], 4*n/87)
	}
	for _, segment := range segments {
		padded := append(want[segment.Name], make([]float32, segment.Size)...)[:segment.Size]
		if !slices.EqualFunc(x[:segment.Size], padded, func(a, b float32) bool { return max(a-b, b-a) < 1e-6 }) {
			t.Errorf("%s is %v, want %v", segment.Name, x[:segment.Size], padded)
		}
		x = x[segment.Size:]
	}
}

// A front end may list the deck's rows in any order.
func TestDeckOrderIsFree(t *testing.T) {
	g, v := gametest.New(t, "war", "players=3"), defending(t)
	v.Recycle[Repair], v.DrawPile = 2, v.DrawPile-2
	want, have := make([]float32, numInputs), make([]float32, numInputs)
	v.Encode(want)
	slices.Reverse(v.Rules.Deck)
	slices.Reverse(v.Recycle)
	table, dealt := g.NewState(), g.NewView()
	if err := g.(env.Dealer).Deal(table, v, 1); err != nil {
		t.Fatal(err)
	}
	table.Look(dealt, v.Seat)
	for _, view := range []env.View{v, dealt} {
		if view.Encode(have); !slices.Equal(have, want) {
			t.Errorf("the observation is\n%v, want\n%v", have, want)
		}
	}
	if other := gametest.New(t, "war"); other.(env.Dealer).Deal(other.NewState(), v, 1) == nil {
		t.Error("a game for two deals from a view of three")
	}
}
