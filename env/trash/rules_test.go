package trash

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func newTable(t *testing.T, rules string) *state {
	return gametest.New(t, id, strings.Fields(rules)...).NewState().(*state)
}

func parseCards(t *testing.T, text string) (cards []Card) {
	for name := range strings.FieldsSeq(text) {
		var c Card
		if err := c.UnmarshalText([]byte(strings.Trim(name, "()"))); err != nil {
			t.Fatal(err)
		}
		cards = append(cards, c)
	}
	return cards
}

// arrange lays out a table like "A (5) / J (Q) | 2 3 | K": the layouts, with face-down cards in
// brackets, then the stock and the discards from the top. Seat 0 is about to begin a turn.
func arrange(t *testing.T, rules, position string) *state {
	parts := strings.Split(position, "|")
	layouts := strings.Split(parts[0], "/")
	s := newTable(t, fmt.Sprintf("players=%d %s", len(layouts), rules))
	s.table, s.log = table{firstOut: env.NoSeat, round: 1}, new(env.Log)
	v := View{Rules: s.rules}
	for seat, text := range layouts {
		l, cards := &s.layouts[seat], parseCards(t, text)
		for i, name := range strings.Fields(text) {
			if name[0] == '(' {
				l.hidden[i] = cards[i]
			} else {
				l.shown[i] = cards[i]
			}
		}
		v.Layouts = append(v.Layouts, l.shown[:len(cards)])
		l.size, l.down, l.fits = len(cards), faceDown(v.Layouts[seat]), v.fits(seat)
	}
	for i, p := range []*pile{&s.stock, &s.discards} {
		p.set(parseCards(t, parts[1+i]))
		slices.Reverse(p.all())
	}
	return s
}

func (s *state) play(t *testing.T, actions string) {
	s.playOn()
	for name := range strings.FieldsSeq(actions) {
		if err := s.Step(env.Action(slices.Index(s.spec.Actions, name))); err != nil {
			t.Fatalf("%s: %v; the table is %s", name, err, s.summary())
		}
	}
}

// summary gives the layouts, the discards from the top, and what comes next.
func (s *state) summary() string {
	var layouts []string
	for _, l := range s.seats() {
		layouts = append(layouts, fmt.Sprintf("%v", l.shown[:l.size]))
	}
	discards := slices.Clone(s.discards.all())
	slices.Reverse(discards)
	next := fmt.Sprintf("seat %d %s", s.toPlay, s.decision)
	if s.status != env.Running {
		var r env.Result
		s.Result(&r)
		next = fmt.Sprintf("%s %v", s.status, r.Shares)
	}
	text := fmt.Sprintf("%s | %v | %s", strings.Join(layouts, " / "), discards, next)
	return strings.NewReplacer("[]", "-", "[", "", "]", "", "none", ".").Replace(text)
}

func (s *state) kinds() string {
	var kinds []string
	for _, e := range s.log.Seen(0, 0) {
		kinds = append(kinds, e.Kind)
	}
	return strings.Join(kinds, " ")
}

func TestTurn(t *testing.T) {
	// A Jack on the stock stops the play at the next decision.
	for _, c := range []struct{ name, rules, position, actions, want string }{
		{"numbers chain until a card does not fit", "", "(3) (Q) (2) (5) / (Q) (Q) | A J |", "", "A 2 3 . / . . | Q | seat 1 slot"},
		{"a number already up is discarded", "", "A (Q) / A (Q) (Q) | A J |", "", "A . / A . . | A | seat 1 slot"},
		{"a number above the layout is discarded", "", "(Q) (Q) / (Q) (Q) | 3 J |", "", ". . / . . | 3 | seat 1 slot"},
		{"a King is dead", "", "(Q) (Q) / (Q) (Q) | K J |", "", ". . / . . | K | seat 1 slot"},
		{"a discard that fits is offered", "", "(Q) (Q) / (Q) (Q) | J | 2", "", ". . / . . | 2 | seat 0 draw"},
		{"and can be taken", "", "(Q) (K) / (Q) (Q) | J | 2 9", "discard", ". 2 / . . | K 9 | seat 1 slot"},
		{"or left", "", "(Q) (K) / (Q) (Q) | 9 J | 2", "stock", ". . / . . | 9 2 | seat 1 slot"},
		{"a wild discard is offered", "", "(Q) (Q) / (Q) (Q) | 2 | J", "discard", ". . / . . | - | seat 0 slot"},
		{"a wild goes where it is sent", "", "(Q) (K) / (Q) (Q) | J J |", "slot_2", ". J / . . | K | seat 1 slot"},
		{"an uncovered wild is played", "preset=locked", "(J) (Q) (Q) / (Q) (Q) | A |", "", "A . . / . . | - | seat 0 slot"},
		{"a wild takes the last slot unasked", "", "A (Q) / (Q) (Q) | J |", "", "A J / . . | - | finished 1 0"},
		{"a number frees a wild", "", "J (Q) (K) / (Q) (Q) | A J |", "slot_3", "A . J / . . | K | seat 1 slot"},
		{"a discard that frees a wild is offered", "", "J (Q) / (Q) (Q) | 2 | A", "discard", "A J / . . | - | finished 1 0"},
		{"a locked wild stays", "preset=locked", "J (Q) / A (Q) (Q) | A J |", "", "J . / A . . | A | seat 1 slot"},
		{"a wild just placed is locked", "preset=locked", "(A) (Q) / A (Q) (Q) | J J |", "slot_1", "J . / A . . | A | seat 1 slot"},
		{"Queens can be wild and Jacks dead", "wilds=Q", "(J) (K) / (K) (K) | Q Q |", "slot_1", "Q . / . . | J | seat 1 slot"},
		{"Jokers are wild with no other wild", "wilds=none jokers=true", "(K) (K) / (K) (K) | J Joker |", "", ". . / . . | J | seat 1 slot"},
		{"drawn and uncovered Kings redraw", "preset=king-redraw", "(K) (Q) / (Q) (Q) | K A 9 J |", "", "A . / . . | 9 K K | seat 1 slot"},
		{"a wild King does not redraw", "preset=king-redraw wilds=K", "(Q) (Q) / (Q) (Q) | K |", "", ". . / . . | - | seat 0 slot"},
		{"a King on the discards is not offered", "preset=king-redraw", "(Q) (Q) / (Q) (Q) | J | K", "", ". . / . . | K | seat 0 slot"},
		{"a passed King does not redraw", "preset=king-redraw allow_pass=true", "(Q) (Q) / (Q) (Q) | A | K", "discard", ". . / . . | K | seat 1 draw"},
		{"there is no pass without a discard", "allow_pass=true", "(Q) (Q) / (Q) (Q) | J |", "", ". . / . . | - | seat 0 slot"},
		{"the reshuffle leaves the top discard", "", "(Q) (Q) / (Q) (Q) | | 9 J", "", ". . / . . | 9 | seat 0 slot"},
		{"the round ends with the last slot", "", "A (J) / (Q) (Q) | 2 |", "", "A 2 / . . | - | finished 1 0"},
		{"a last turn can fail", "last_turn=true", "(9) / (Q) (Q) | A 2 |", "", "A / . 2 | Q 9 | finished 1 0"},
		{"a last turn can use the finisher's discard", "last_turn=true", "(2) / A (Q) | A 5 |", "discard", "A / A 2 | Q | finished 0.5 0.5"},
		{"last turns go round to the finisher", "last_turn=true", "(Q) (Q) / (K) / (Q) | 9 A 8 7 A |", "", ". . / A / . | 7 8 K 9 | finished 0 1 0"},
		{"a finisher's King does not redraw", "last_turn=true preset=king-redraw", "(K) / (Q) (Q) | A J |", "", "A / . . | K | seat 1 slot"},
		{"a won round is not dealt again", "last_turn=true", "(Q) / (Q) | A K |", "", "A / . | K Q | finished 1 0"},
		{"a round that is too long is cut off", "max_turns=2", "(Q) / (Q) | K K A |", "", ". / . | K K | truncated 0.5 0.5"},
		{"the last turn allowed can win", "max_turns=2", "(Q) / (Q) | K A |", "", ". / A | K | finished 0 1"},
		{"one slot wins the ladder", "match=ladder", "(Q) / (Q) (Q) | A |", "", "A / . . | - | finished 1 0"},
		{"and wins before the hands are over", "hands=9", "(Q) / (Q) | A |", "", "A / . | - | finished 1 0"},
		{"the smallest layout wins the hands", "hands=1", "A 2 (Q) / (Q) | 3 |", "", "A 2 3 / . | - | finished 0 1"},
		{"equal layouts share the hands", "hands=1", "A (Q) / (Q) | 2 |", "", "A 2 / . | - | finished 0.5 0.5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := arrange(t, c.rules, c.position)
			if s.play(t, c.actions); s.summary() != c.want {
				t.Errorf("the table is %s, want %s", s.summary(), c.want)
			}
		})
	}
}

func TestWinnersClimbTheLadder(t *testing.T) {
	for _, c := range []struct {
		rules string
		sizes []int
	}{{"match=ladder", []int{3, 8, 9}}, {"hands=2", []int{3, 8, 9}}, {"match=ladder last_turn=true", []int{3, 8, 8}}} {
		s := arrange(t, "allow_pass=true initial_discard=true "+c.rules, "(Q) (Q) (Q) / A 2 3 4 5 6 7 8 (Q) / A 2 3 4 5 6 7 8 (K) | K 9 9 Q | K")
		for s.playOn(); s.round == 1 && s.status == env.Running; {
			s.play(t, "stock")
		}
		sizes := []int{s.layouts[0].size, s.layouts[1].size, s.layouts[2].size}
		if !slices.Equal(sizes, c.sizes) || s.round != 2 || s.Seat() != 1 || s.roundTurns != 1 || s.turns < 3 {
			t.Errorf("%s: round %d, turn %d of %d, at %s", c.rules, s.round, s.roundTurns, s.turns, s.summary())
		}
		checkCards(t, s)
	}
}

func TestBlockedRoundIsDealtAgain(t *testing.T) {
	s := arrange(t, "preset=locked allow_pass=true", "(9) (2) / A (J) | A Q | K")
	s.starter, s.turns, s.roundTurns = 1, 6, 6
	s.play(t, "stock")
	if want := "draw place discard blocked deal turn_up"; s.kinds() != want {
		t.Errorf("the events are %q, want %q", s.kinds(), want)
	}
	if s.Seat() != 1 || s.round != 1 || s.turns != 8 || s.roundTurns != 8 {
		t.Errorf("seat %d plays turn %d (%d in all) of round %d", s.Seat(), s.roundTurns, s.turns, s.round)
	}
	checkCards(t, s)

	s = arrange(t, "preset=locked allow_pass=true", "A (J) / (J) (J) | Q Q Q Q K K K | K A")
	if s.play(t, ""); s.kinds() != "" {
		t.Errorf("a buried card that another seat needs keeps the round alive, but: %s", s.kinds())
	}
}

// A public simulator of locked Trash, github.com/adamgillfillan/trash-sim, wins on the first turn
// in 56 of 100,000 games.
func TestFirstTurnWins(t *testing.T) {
	const games = 400_000
	s, wins := newTable(t, "preset=locked max_turns=1"), 0
	for seed := range uint64(games) {
		for s.Reset(seed); s.status == env.Running; {
			a := TakeDiscard
			if s.decision == DecidePlace {
				a = PlaceWild(int(s.layouts[0].down.lowest()))
			}
			if err := s.Step(a); err != nil {
				t.Fatal(err)
			}
		}
		if s.status == env.Finished {
			wins++
		}
	}
	t.Logf("%d wins in %d games", wins, games)
	// The 224 expected have a standard error of 15, if the published rate is taken as exact.
	if wins < 224-4*15 || wins > 224+4*15 {
		t.Error("that is not 56 in 100,000")
	}
}
