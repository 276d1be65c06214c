package trash

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

func TestOptionsResolve(t *testing.T) {
	for _, c := range []struct{ typed, want env.Rules }{
		{nil, env.Rules{"wilds": "J", "swap_wilds": "true", "king_redraw": "false", "initial_discard": "false", "match": "round", "slots": "10", "max_turns": "2000"}},
		{env.Rules{"preset": "King_Redraw"}, env.Rules{"swap_wilds": "true", "king_redraw": "true", "initial_discard": "false"}},
		{env.Rules{"preset": "locked"}, env.Rules{"swap_wilds": "false", "king_redraw": "false", "initial_discard": "true"}},
		{env.Rules{"preset": "locked", "swap_wilds": "yes", "decks": "3"}, env.Rules{"swap_wilds": "true", "decks": "3"}},
		{env.Rules{"preset": "king-redraw", "wilds": "JK"}, env.Rules{"king_redraw": "false"}},
		{env.Rules{"wilds": "qj"}, env.Rules{"wilds": "J,Q"}},
		{env.Rules{"wilds": "J,Q,K"}, env.Rules{"wilds": "J,Q,K"}},
		{env.Rules{"wilds": "[J, Q]"}, env.Rules{"wilds": "J,Q"}},
		{env.Rules{"wilds": "Jack, QUEEN"}, env.Rules{"wilds": "J,Q"}},
		{env.Rules{"wilds": "jacks kings"}, env.Rules{"wilds": "J,K"}},
		{env.Rules{"wilds": "None"}, env.Rules{"wilds": "none"}},
		{env.Rules{"wilds": "[]"}, env.Rules{"wilds": "none"}},
		{env.Rules{"slots": "[10, 8]"}, env.Rules{"slots": "10,8"}},
		{env.Rules{"slots": "4,4"}, env.Rules{"slots": "4"}},
		{env.Rules{"hands": "3"}, env.Rules{"match": "hands", "hands": "3"}},
		{env.Rules{"hands": "3", "match": "Ladder"}, env.Rules{"match": "ladder"}},
		{env.Rules{"players": "5", "decks": "1", "slots": "8"}, env.Rules{"decks": "1"}},
	} {
		g, err := env.New("Garbage", c.typed)
		if err != nil {
			t.Fatal(err)
		}
		for key, want := range c.want {
			if have := g.Spec().Rules[key]; have != want {
				t.Errorf("%s: %s is %s, want %s", c.typed, key, have, want)
			}
		}
	}
}

func TestDecksFollowThePlayers(t *testing.T) {
	for preset, want := range map[string]string{"classic": "12233", "king-redraw": "11222", "locked": "11122"} {
		decks := ""
		for players := minPlayers; players <= maxPlayers; players++ {
			decks += newTable(t, fmt.Sprintf("preset=%s players=%d", preset, players)).spec.Rules["decks"]
		}
		if decks != want {
			t.Errorf("%s has %s decks for 2 to 6 players, want %s", preset, decks, want)
		}
	}
}

func TestImpossibleTablesAreRefused(t *testing.T) {
	for _, c := range []struct {
		rules env.Rules
		names string
	}{
		{env.Rules{"players": "7"}, "players"},
		{env.Rules{"players": "5", "decks": "1", "slots": "8,8,8,8,9"}, "decks"},
		{env.Rules{"wilds": "K", "king_redraw": "true"}, "king_redraw"},
		{env.Rules{"wilds": "J,2"}, "wilds"},
		{env.Rules{"wilds": "J,none"}, "wilds"},
		{env.Rules{"wilds": "Joker"}, "jokers=true"},
		{env.Rules{"slots": "0"}, "slots"},
		{env.Rules{"slots": ""}, "slots"},
		{env.Rules{"slots": "5,11"}, "slots"},
		{env.Rules{"slots": "5,5,5"}, "slots"},
		{env.Rules{"match": "lader"}, `nearest is "ladder"`},
		{env.Rules{"hands": "0"}, "hands"},
	} {
		if _, err := env.New(id, c.rules); !input.IsBad(err) || !strings.Contains(err.Error(), c.names) {
			t.Errorf("%s gives %v, want bad input that names %s", c.rules, err, c.names)
		}
	}
}
