package bots

import (
	"flag"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/gametest"
)

var tradersScale = flag.Int("traders.scale", 1, "multiplies the games in the tests of the traders bots")

func tradersPlay(t *testing.T, games int, names string, rules ...string) gametest.Figures {
	t.Helper()
	var agents []env.Agent
	for name := range strings.SplitSeq(names, ",") {
		bot, err := New("traders", name)
		if err != nil {
			t.Fatal(err)
		}
		agents = append(agents, bot)
	}
	rules = append(rules, "players="+string(rune('0'+len(agents))))
	return gametest.Play(t, gametest.New(t, "traders", rules...), games**tradersScale, 1, agents...)
}

func TestTradersMatchesTheReference(t *testing.T) {
	for names, want := range map[string]gametest.Reference{
		"random,random":        {FirstWins: 0.501, SeatZeroWins: 0.496, Turns: 19.60, Decisions: 72.86},
		"simple,random":        {FirstWins: 0.715, SeatZeroWins: 0.498, Turns: 23.02, Decisions: 93.10},
		"random,random,random": {FirstWins: 0.332, SeatZeroWins: 0.329, Turns: 17.89, Decisions: 70.79},
	} {
		t.Run(names, func(t *testing.T) { tradersPlay(t, 10_000, names).Match(t, want) })
	}
}
