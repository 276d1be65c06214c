package bots

import (
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/trash"
	"github.com/trashgym/trashgym/internal/gametest"
)

func trashPlay(t *testing.T, rules, names string, games int) gametest.Figures {
	t.Helper()
	var agents []env.Agent
	for name := range strings.FieldsSeq(names) {
		bot, err := New(trash.ID, name)
		if err != nil {
			t.Fatal(err)
		}
		agents = append(agents, bot)
	}
	return gametest.Play(t, gametest.New(t, trash.ID, strings.Fields(rules)...), games, 1, agents...)
}

func TestTrashMatchesTheReference(t *testing.T) {
	for _, row := range []struct {
		rules, bots string
		games       int
		want        gametest.Reference
	}{
		{"", "simple simple", 40_000, gametest.Reference{FirstWins: 0.500, SeatZeroWins: 0.532, Turns: 10.86, Decisions: 6.09}},
		{"", "simple random", 40_000, gametest.Reference{FirstWins: 0.574, SeatZeroWins: 0.533, Turns: 11.20, Decisions: 6.49}},
		{"preset=king-redraw", "simple simple", 40_000, gametest.Reference{FirstWins: 0.500, SeatZeroWins: 0.540, Turns: 9.07, Decisions: 6.11}},
		{"preset=locked", "simple simple", 40_000, gametest.Reference{FirstWins: 0.500, SeatZeroWins: 0.525, Turns: 13.96, Decisions: 6.53}},
		{"preset=locked", "simple random", 40_000, gametest.Reference{FirstWins: 0.621, SeatZeroWins: 0.528, Turns: 14.54, Decisions: 7.04}},
		{"match=ladder", "simple simple", 5_000, gametest.Reference{FirstWins: 0.501, SeatZeroWins: 0.507, Turns: 172.88, Decisions: 59.52}},
		{"players=3", "random random random", 30_000, gametest.Reference{FirstWins: 0.333, SeatZeroWins: 0.369, Turns: 17.18, Decisions: 10.19}},
	} {
		t.Run(row.rules+" "+row.bots, func(t *testing.T) { trashPlay(t, row.rules, row.bots, row.games).Match(t, row.want) })
	}
}
