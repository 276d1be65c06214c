// Package climb is a climbing game for two pairs. README.md has its rules.
package climb

import (
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// ID is the name that commands know the game by.
const ID = "climb"

const (
	seats   = 4
	maxHand = ranks * suits / seats
)

func partner(seat int) int { return (seat + 2) % seats }

func init() {
	env.Register(env.Definition{ID: ID, Title: "Climb", Summary: "Two pairs race to shed their cards", New: newGame})
}

type game struct {
	spec  env.Spec
	dealt int
}

func newGame(o *env.Options) (env.Game, error) {
	players := o.Int("players", seats, seats, seats, "the number of seats")
	dealt := o.Int("cards", maxHand, 5, maxHand, "the cards dealt to each seat; the rest stay hidden")
	return &game{dealt: dealt, spec: env.Spec{
		ID: ID, Players: players, Teams: []int{0, 1, 0, 1}, Rules: o.Resolved(), RulesVersion: 1, LayoutVersion: 1,
		Segments: segments, Actions: actionNames(),
	}}, nil
}

func (g *game) Spec() env.Spec      { return g.spec }
func (g *game) NewState() env.State { return &table{dealt: g.dealt} }
func (g *game) NewView() env.View   { return &View{} }

// table is plain values but for its log, so that play allocates nothing and a copy is an assignment.
type table struct {
	dealt    int
	hands    [seats]Cards
	unplayed Cards      // in the hands, or never dealt
	top      env.Action // the move to beat, or Pass for a free lead
	owner    int        // who made that move, or has the lead
	turn     int        // NoSeat once the game is over
	turns    int
	log      *env.Log
}

func (t *table) Reset(seed uint64) {
	var chance env.Rand
	chance.Seed(seed)
	leader := chance.IntN(seats)
	*t = table{dealt: t.dealt, unplayed: run(0, ranks, suits), owner: leader, turn: leader, log: t.log}
	t.deal(t.unplayed, [seats]int{t.dealt, t.dealt, t.dealt, t.dealt}, &chance)
}

// deal adds so many cards of a pile to each hand.
func (t *table) deal(pile Cards, sizes [seats]int, chance *env.Rand) {
	deck := make([]int, 0, ranks*suits)
	for rank, copies := range pile {
		for range copies {
			deck = append(deck, rank)
		}
	}
	env.Shuffle(chance, deck)
	for seat, size := range sizes {
		for _, rank := range deck[:size] {
			t.hands[seat][rank]++
		}
		deck = deck[size:]
	}
}

func (t *table) Step(a env.Action) error {
	if t.turn == env.NoSeat || !slices.Contains(answers[t.top], a) || !t.hands[t.turn].Has(Moves[a].Cards) {
		return fmt.Errorf("%w: %d", env.ErrIllegal, a)
	}
	// A table rests only where there is a choice.
	for forced := true; forced; a, forced = t.onlyAction() {
		t.play(a)
	}
	return nil
}

// onlyAction returns the action of a seat that has no other.
func (t *table) onlyAction() (only env.Action, forced bool) {
	if t.turn != env.NoSeat {
		for a := range legal(t.hands[t.turn], t.top) {
			if forced {
				return 0, false
			}
			only, forced = a, true
		}
	}
	return only, forced
}

func (t *table) play(a env.Action) {
	seat, cards := t.turn, Moves[a].Cards
	t.turns++
	if a != Pass {
		t.hands[seat], t.unplayed = t.hands[seat].Without(cards), t.unplayed.Without(cards)
		t.top, t.owner = a, seat
	}
	t.narrate(seat, a)
	if t.won(seat) {
		t.turn = env.NoSeat
		return
	}
	t.turn = (seat + 1) % seats
	for t.isOut(t.turn) && t.turn != t.owner {
		t.turn = (t.turn + 1) % seats
	}
	if t.turn == t.owner { // nobody beat the move, so its owner leads, or else the owner's partner
		if t.isOut(t.owner) {
			t.owner = partner(t.owner)
		}
		t.top, t.turn = Pass, t.owner
	}
}

func (t *table) isOut(seat int) bool { return t.hands[seat] == Cards{} }
func (t *table) won(seat int) bool   { return t.isOut(seat) && t.isOut(partner(seat)) }

func (t *table) Seat() int { return t.turn }

func (t *table) Status() env.Status {
	if t.turn == env.NoSeat {
		return env.Finished
	}
	return env.Running
}

func (t *table) Result(dst *env.Result) {
	dst.SetWinners(seats, t.won)
	dst.Turns = t.turns
}

func (t *table) Look(dst env.View, seat int) {
	v := dst.(*View)
	*v = View{
		ToMove: seat == t.turn, Hand: t.hands[seat], Unseen: t.unplayed.Without(t.hands[seat]),
		Top: t.top, Owner: (t.owner - seat + seats) % seats,
	}
	for place := range seats {
		v.Held[place] = t.hands[(seat+place)%seats].Count()
	}
}

func (t *table) CopyFrom(src env.State) {
	log := t.log
	*t = *src.(*table)
	t.log = log
}

// SetLog makes the table an env.Narrator, so that people can follow a game and replay it.
func (t *table) SetLog(log *env.Log) { t.log = log }

func (t *table) narrate(seat int, a env.Action) {
	switch {
	case t.log == nil:
	case a == Pass:
		t.log.Add("pass", seat, fmt.Sprintf("Seat %d passed.", seat))
	case t.isOut(seat):
		t.log.Add("out", seat, fmt.Sprintf("Seat %d went out with %s.", seat, Moves[a].Cards))
	default:
		t.log.Add("play", seat, fmt.Sprintf("Seat %d played %s.", seat, Moves[a].Cards))
	}
}
