package console

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/builtin"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestMatch(t *testing.T) {
	choices := menu{
		{number: 1, text: "Aim left"}, {number: 2, text: "Guard left"}, {number: 3, text: "Pass"},
		{number: 7, text: "Put it in slot 7"}, {number: 10, text: "Put it in slot 10"},
	}
	for line, want := range map[string]int{
		"2": 1, "2.": 1, "7": 3, "PASS": 2, "Slot  7": 3, "guard left": 1,
		"4": -1, "0": -1, "left": -1, "slot 1": -1, "ass": -1, "": -1,
	} {
		if have := choices.match(line); have != want {
			t.Errorf("%q gave %d, want %d", line, have, want)
		}
	}
}

func TestAMoveHasTheNumberThatItShows(t *testing.T) {
	for _, c := range []struct{ game, players, numbered string }{
		{"trash", "2", " in slot %d"}, {"war", "2", "Throw Trash %d"}, {"war", "2", "'s wall %d"},
		{"traders", "4", " on Seat %d"}, {"traders", "2", "Buy %d coin"}, {"traders", "2", "price to $%d"},
	} {
		g, err := env.New(c.game, env.Rules{"players": c.players})
		if err != nil {
			t.Fatal(err)
		}
		met := 0
		state, view := g.NewState(), g.NewView()
		var chance env.Rand
		for seed := range uint64(10) {
			for state.Reset(seed); state.Status() == env.Running; {
				state.Look(view, state.Seat())
				moves := menuOf(g.Spec(), view, state.Seat())
				for i, m := range moves {
					if moves.match(fmt.Sprint(m.number)) != i {
						t.Fatalf("two moves have one number: %v", moves)
					}
					for n := 10; n >= 0; n-- {
						if strings.Contains(m.text, fmt.Sprintf(c.numbered, n)) {
							met++
							if m.number != n {
								t.Fatalf("%q has the number %d", m.text, m.number)
							}
							break
						}
					}
				}
				if err := state.Step(moves[chance.IntN(len(moves))].action); err != nil {
					t.Fatal(err)
				}
			}
		}
		if met == 0 {
			t.Errorf("no move of %s says %q", c.game, c.numbered)
		}
	}
}

// hand is a view whose first four actions are legal.
type hand struct{ env.View }

func (hand) Legal() env.Mask { return env.MaskOfBits(0b1111, 0) }

func TestNoMoveHasTheNumberOfAnotherCard(t *testing.T) {
	moves := menuOf(env.Spec{Actions: []string{"pass", "8", "88", "T", "2", "3"}}, hand{}, 0)
	if have, want := fmt.Sprint(moves), "[{1 pass 0} {4 T 3} {8 8 1} {88 88 2}]"; have != want {
		t.Errorf("the menu is %s, want %s", have, want)
	}
}

func TestOnlyAScriptGetsTheFirstMoveForAnUnlistedOne(t *testing.T) {
	for piped, want := range map[bool]int{true: 0, false: 1} {
		c := New(strings.NewReader("1\n8\n"), io.Discard)
		c.piped = piped
		if have, err := c.choose(t.Context(), menu{{number: 3}, {number: 8}}, helper{}); have != want || err != nil {
			t.Errorf("with piped %v, the choice is %d: %v", piped, have, err)
		}
	}
}

func TestTheRulesTellOfJustTheCardsInPlay(t *testing.T) {
	for _, c := range []struct {
		game        string
		rules       env.Rules
		told, never []string
	}{
		{"war", nil, []string{"Shield", "Deflect", "Mace", "Burn", "Repair", "Catapult", "torch"}, nil},
		{"war", env.Rules{"deck": "trash_1, 20; repair, 2"}, []string{"Repair"},
			[]string{"Shield", "Deflect", "Mace", "Burn", "Catapult", "torch", "defend"}},
		{"traders", nil, []string{"Hodl: skip", "Meme: ", "Cancel Order: ", "Tax Raid: ", "Stop Loss"}, nil},
		{"traders", env.Rules{"memes": "no", "cards.shill": "0", "cards.cancel_order": "0", "cards.stop_loss": "0"},
			[]string{"FUD: "}, []string{"Meme", "Shill", "Cancel Order", "Stop Loss"}},
		{"trash", nil, []string{"Queens and Kings are always dead", "Jacks are wild"}, []string{"Joker", "ladder"}},
		{"trash", env.Rules{"wilds": "JQK", "jokers": "yes"}, []string{"Jacks, Queens, Kings and Jokers"}, []string{"always"}},
		{"toss", env.Rules{"can.count": "0"}, []string{"paper and bottles"}, []string{"cans"}},
		{"kuhn", nil, []string{"A bet is 1 chip"}, []string{"board"}},
		{"leduc", nil, []string{"pairs the board"}, nil},
	} {
		g, err := env.New(c.game, c.rules)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		New(nil, &out).teach(g)
		text := strings.Join(strings.Fields(out.String()), " ")
		for _, phrase := range c.told {
			if !strings.Contains(text, phrase) {
				t.Errorf("%s under %v does not tell of %q: %s", c.game, c.rules, phrase, text)
			}
		}
		for _, phrase := range c.never {
			if strings.Contains(text, phrase) {
				t.Errorf("%s under %v tells of %q: %s", c.game, c.rules, phrase, text)
			}
		}
	}
}

func TestAGameNeedNotExplainItself(t *testing.T) {
	var out strings.Builder
	New(nil, &out).teach(gametest.Patience.Game())
	if !strings.Contains(out.String(), "does not explain") {
		t.Error(out.String())
	}
}
