package server

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// serving registers a game until the test ends, and returns the config that serves it alone.
func serving(t *testing.T, game gametest.Swap) Config {
	t.Cleanup(must(env.Add(game.Definition())))
	return Config{Game: game.ID}
}

func TestATableMayHaveOneSideOrPayScores(t *testing.T) {
	for _, game := range []gametest.Swap{gametest.Patience, gametest.Together, gametest.Scoring} {
		s := start(t, serving(t, game))
		all := s.playOut(object{"seat": 0})
		end := all[len(all)-1]
		if end.Scored != (game.Payoff == env.Scores) || !slices.Equal(end.Agents, []string{"", "random"}[:game.Players]) {
			t.Errorf("%s ends in %+v", game.ID, end)
		}
		if game.Game().Spec().Sides() == 1 {
			s.call("POST /v1/tables", object{"opponents": []string{"random"}}).is(http.StatusBadRequest, "has one side")
		}
	}
}

func endsAGameOfOneSideOrScores(p *page) {
	for _, game := range []gametest.Swap{gametest.Patience, gametest.Together, gametest.Scoring} {
		h := newHost(p.t, serving(p.t, game))
		p.enter(h)
		p.await(inLobby)
		p.look(game.ID + "-lobby")
		asked := fmt.Sprint(p.count("[name=partner]"), p.count("[name=opponent]"))
		if want := map[string]string{"patience": "0 0", "together": "1 0", "scoring": "0 1"}[game.ID]; asked != want {
			p.t.Errorf("%s asks for so many partners and opponents: %s", game.ID, asked)
		}
		p.deal(game.ID)
		p.await(running)
		p.move(func() { p.click(".move[data-action='1']") })
		p.await(over)
		p.look(game.ID + "-end")
		end := p.table(h)
		reward := end.Result.Rewards[end.Seat]
		p.says("#prompt", map[string]string{
			"patience": map[float64]string{1: "You won!", -1: "You lost."}[reward],
			"together": fmt.Sprintf("Your team scored %g.", reward),
			"scoring":  fmt.Sprintf("You scored %g. ", reward),
		}[game.ID])
	}
}
