package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/war"
)

func TestAddress(t *testing.T) {
	for text, want := range map[string]string{
		"Seat 1 drew a card.":                "You drew a card.",
		"Seat 1's wall 2 fell.":              "Your wall 2 fell.",
		"Seat 0 threw it at Seat 1's wall.":  "Seat 0 threw it at your wall.",
		"Seat 0 and Seat 1 shared the win.":  "Seat 0 and you shared the win.",
		"Seat 1 was dealt in, as was Seat 2": "You were dealt in, as was Seat 2",
		"Seat 1 played FUD on Seat 1.":       "You played FUD on yourself.",
		"Seat 0 played FUD on Seat 0.":       "Seat 0 played FUD on themselves.",
		"Seat 10 washed.":                    "Seat 10 washed.",
	} {
		if have := address(text, 1, inEvents); have != want {
			t.Errorf("%q became %q, want %q", text, have, want)
		}
	}
}

func TestAddressInAView(t *testing.T) {
	have := address("Seat 1 (you) 3\nSeat 1 is to aim at Seat 1's wall. Seat 1 holds it.", 1, inViews)
	if want := "Seat 1 (you) 3\nYou are to aim at your wall. Seat 1 holds it."; have != want {
		t.Errorf("%q, want %q", have, want)
	}
}

func TestStoryCountsRepeats(t *testing.T) {
	drew, won := env.Event{Text: "Seat 0 drew."}, env.Event{Seat: 1, Text: "Seat 1 won."}
	if have, want := story([]env.Event{drew, drew, won}, 1), "  Seat 0 drew. (2 times)\n  You won.\n"; have != want {
		t.Errorf("%q, want %q", have, want)
	}
}

// spy plays its first legal move, or an illegal one, and keeps what it hears.
type spy struct {
	cheats, closed bool
	heard          string
}

func (s *spy) Act(_ context.Context, v env.View, _ *rand.Rand) (env.Action, error) {
	if s.cheats {
		return env.MaxActions, nil
	}
	return v.Legal().Nth(0), nil
}

func (s *spy) Hear(_ string, events []env.Event) { s.heard += fmt.Sprint(events) }
func (s *spy) Close() error                      { s.closed = true; return nil }

func against(ctx context.Context, t *testing.T, rival *spy, in io.Reader) (string, error) {
	g, err := env.New("war", nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	entrant := arena.Entrant{Name: "spy\x1b[2J", New: func() (env.Agent, error) { return rival, nil }}
	err = New(in, &out).Play(ctx, Table{Game: g, Seed: 1, Opponents: []arena.Entrant{entrant}})
	if !rival.closed || strings.Contains(out.String(), "\x1b") {
		t.Errorf("the opponent was closed: %v; the screen got:\n%q", rival.closed, &out)
	}
	return out.String(), err
}

func firstMoves() io.Reader { return strings.NewReader(strings.Repeat("1\n", 1000)) }

func TestEachSideSeesOnlyItsOwnCards(t *testing.T) {
	var rival spy
	shown, err := against(t.Context(), t, &rival, firstMoves())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, own, other string }{{shown, "You", "Seat 1"}, {rival.heard, "Seat 1", "Seat 0"}} {
		named := func(who string) bool { return regexp.MustCompile(who + ` drew [A-Z]`).MatchString(c.text) }
		if !named(c.own) || named(c.other) || !strings.Contains(c.text, c.other+" drew a card.") {
			t.Errorf("%s saw:\n%s", c.own, c.text)
		}
	}
}

func TestAnIllegalMoveNamesItsAgent(t *testing.T) {
	_, err := against(t.Context(), t, &spy{cheats: true}, firstMoves())
	if !errors.Is(err, env.ErrIllegal) || !strings.Contains(err.Error(), `"spy`) {
		t.Error(err)
	}
}

// idle is a keyboard at which the player presses Ctrl-C, and nothing else until the test ends.
type idle struct {
	interrupt func()
	end       <-chan struct{}
}

func (k idle) Read([]byte) (int, error) {
	k.interrupt()
	<-k.end
	return 0, io.EOF
}

func TestAnInterruptEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := against(ctx, t, &spy{}, idle{cancel, t.Context().Done()}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
