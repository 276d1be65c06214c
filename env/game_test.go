package env_test

import (
	"fmt"
	"testing"

	"github.com/trashgym/trashgym/env"
)

func TestSetWinners(t *testing.T) {
	var r env.Result // reused, as callers do
	for _, c := range [][2]string{
		{"-w---", "[0 1 0 0 0] [-0.25 1 -0.25 -0.25 -0.25]"},
		{"w-", "[1 0] [1 -1]"},
		{"w-w", "[0.5 0 0.5] [0.25 -0.5 0.25]"},
		{"wwww", "[0.25 0.25 0.25 0.25] [0 0 0 0]"},
	} {
		r.SetWinners(len(c[0]), func(seat int) bool { return c[0][seat] == 'w' })
		if have := fmt.Sprint(r.Shares, r.Rewards); have != c[1] {
			t.Errorf("%s gives %s, want %s", c[0], have, c[1])
		}
	}
}

func TestLogShowsEachSeatItsOwn(t *testing.T) {
	var log env.Log
	log.Add("deal", env.NoSeat, "dealt")
	mark := log.Len()
	log.AddSecret("draw", 0, "an Ace", "a card")
	log.AddSecret("peek", 1, "a King", "")
	for seat, want := range map[int]string{
		0: "[{draw 0 an Ace}]", 1: "[{draw 0 a card} {peek 1 a King}]", 2: "[{draw 0 a card}]",
		env.NoSeat: "[{draw 0 an Ace} {peek 1 a King}]",
	} {
		if have := fmt.Sprint(log.Seen(seat, mark)); have != want || log.Seen(seat, 0)[0].Text != "dealt" {
			t.Errorf("seat %d saw %v, want the deal and %s", seat, log.Seen(seat, 0), want)
		}
	}
	if log.Clear(); log.Len() != 0 || log.Seen(0, 0) == nil {
		t.Error("a cleared log must give an empty list, which is not null in JSON")
	}
}

func TestActionsHaveWords(t *testing.T) {
	g := newTrash(t)
	describer := g.NewView()
	plain := struct{ env.View }{describer}
	have := fmt.Sprintf("%s, %s, %s, %s", env.Describe(g.Spec(), describer, 0), env.Describe(g.Spec(), plain, 0), g.Spec().ActionName(-1), g.Spec().ActionName(12))
	if want := "Draw from the stock, stock, action -1, action 12"; have != want {
		t.Errorf("%s, want %s", have, want)
	}
}
