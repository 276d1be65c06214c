package traders

import (
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestOddMomentsAreToldPlainly(t *testing.T) {
	g := gametest.New(t, "traders")
	state, view := g.NewState().(env.Narrator), g.NewView()
	var log env.Log
	var chance env.Rand
	state.SetLog(&log)
	for seed := range uint64(500) {
		for state.Reset(seed); state.Status() == env.Running; {
			state.Look(view, state.Seat())
			legal := slices.Collect(view.Legal().All())
			if err := state.Step(legal[chance.IntN(len(legal))]); err != nil {
				t.Fatal(err)
			}
		}
	}
	events := log.Seen(env.NoSeat, 0)
	for phrase, want := range map[string]bool{
		"paid $0": false, "had no cash to pay to": true, "and getting $0.": true, "but both had $": true,
		"won with the least cash": true, "won by holding the most coins": true, "shared the win": true,
	} {
		if slices.ContainsFunc(events, func(e env.Event) bool { return strings.Contains(e.Text, phrase) }) != want {
			t.Errorf("that an event says %q should be %v", phrase, want)
		}
	}
}
