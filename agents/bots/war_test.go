package bots

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/gametest"
)

// warPlay plays the named bots against each other.
func warPlay(t *testing.T, games int, names string) gametest.Figures {
	t.Helper()
	var agents []env.Agent
	for name := range strings.SplitSeq(names, ",") {
		bot, err := New("war", name)
		if err != nil {
			t.Fatal(err)
		}
		agents = append(agents, bot)
	}
	return gametest.Play(t, gametest.New(t, "war", fmt.Sprint("players=", len(agents))), games, 1, agents...)
}

func TestWarReference(t *testing.T) {
	for names, want := range map[string]gametest.Reference{
		"random,random":        {FirstWins: 0.501, SeatZeroWins: 0.546, Turns: 27.33, Decisions: 68.74},
		"simple,random":        {FirstWins: 0.654, SeatZeroWins: 0.544, Turns: 28.46, Decisions: 65.25},
		"random,random,random": {FirstWins: 0.334, SeatZeroWins: 0.366, Turns: 47.03, Decisions: 119.62},
	} {
		t.Run(names, func(t *testing.T) { warPlay(t, 9000, names).Match(t, want) })
	}
}
