//go:build bindings

package server

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env/poker"
)

func TestBrowserTable(t *testing.T) {
	inTabs(t, map[string]func(*page){
		"plays every game":                           playsEveryGame,
		"keeps full tables in sight":                 keepsFullTablesInSight,
		"tells agents apart, and shows them as text": tellsAgentsApart,
		"draws a hand of poker":                      drawsPoker,
		"seats a partner":                            seatsAPartner,
		"ends a game of one side, or of scores":      endsAGameOfOneSideOrScores,
	})
}

func playsEveryGame(p *page) {
	h := newHost(p.t, Config{})
	for _, c := range []struct {
		game   string
		size   screen
		fields []string
		reason string
	}{
		{"trash", phone, []string{"rule:match", "round"}, "turned up a whole row"},
		{"war", phone, nil, "had the last wall standing"},
		{"traders", phone, []string{"rule:preset", "classic"}, "the least cash"},
		{"toss", landscape, []string{"rule:paper.count", "1", "rule:bottle.count", "1", "rule:can.count", "1"}, "won"},
		{"leduc", desktop, nil, " chip"},
	} {
		p.resize(c.size)
		p.enter(h)
		p.deal(c.game, c.fields...)
		for p.await(atRest); p.count(running) == 0; { // a game can end before the player has a move
			p.move(func() { p.click("#again") })
		}
		p.move(func() { p.click(".felt .offered, .move") })
		p.playOn(6)
		p.look(c.game + "-pair")
		p.finish()
		p.look(c.game + "-pair-end")
		p.says(over+" #advice", c.reason)
		p.lacks("#alert:not(:empty)")
		if verdict := p.text("#prompt"); !strings.Contains(verdict, " won") && !strings.Contains(verdict, "share") {
			p.t.Errorf("%s ends with %q", c.game, verdict)
		}
		if log := p.text("#log"); log == "" || strings.Contains(log, "Seat ") {
			p.t.Errorf("the log of %s is %q", c.game, log)
		}
	}
}

// Each game is looked at where it offers many moves, with a hint, and again at its end.
func keepsFullTablesInSight(p *page) {
	h := newHost(p.t, Config{})
	lookAround := func(name string) {
		for _, size := range []screen{phone, landscape, desktop} {
			p.resize(size)
			p.look(name + "-" + size.name)
		}
	}
	p.enter(h)
	lookAround("lobby")
	for _, c := range []struct {
		game           string
		players, moves int
	}{{"trash", 6, 7}, {"war", 5, 12}, {"traders", 6, 6}, {"toss", 2, 3}, {"kuhn", 2, 2}, {"leduc", 2, 3}} {
		request := object{"game": c.game, "rules": object{"players": c.players}}
		if c.players > 2 {
			request["opponents"] = []string{"trained@level=medium", "trained@level=hard"}
		}
		p.join(h, h.reach(request, func(at seen) bool {
			return at.MovesMade > c.moves/4 && len(at.Moves) >= c.moves || c.players == 2 && len(at.Moves) == c.moves
		}))
		p.press("h")
		p.await(".move.advised")
		lookAround(c.game)
		p.join(h, h.reach(request, func(at seen) bool { return at.Result != nil }))
		lookAround(c.game + "-end")
	}
}

func tellsAgentsApart(p *page) {
	const hostile = `./<img src=x>$& Seat 0`
	paths := []string{"/home/runs/war-with-a-long-name/a/policy.safetensors", "/home/runs/war-with-a-long-name/b/policy.safetensors"}
	h := newHost(p.t, Config{Agents: []*agents.Ref{randomPolicy(p.t, "toss", hostile), randomPolicy(p.t, "war", paths[0]), randomPolicy(p.t, "war", paths[1])}})
	p.enter(h)
	p.deal("toss")
	p.await(running)
	p.click("#hint")
	p.await("#advice", hostile)
	p.says(".plate .name", hostile)
	p.lacks("main img")

	p.resize(phone)
	p.join(h, h.sit(object{"game": "war", "seat": 0, "rules": object{"players": 4}, "opponents": paths}))
	if names := strings.Join(p.texts(".name"), ","); names != "a,b A,b B,You" {
		p.t.Errorf("the players are %s", names)
	}
}

func drawsPoker(p *page) {
	h := newHost(p.t, Config{Game: "leduc"})
	request := object{"opponents": []string{"random"}}
	var v poker.View
	p.join(h, h.reach(request, func(at seen) bool {
		must(0, json.Unmarshal(at.View, &v))
		return v.Board != poker.NoCard && len(at.Moves) == 3
	}))
	pot := v.Chips[0] + v.Chips[1]
	p.says(".pot", fmt.Sprint("Pot: ", pot))
	p.says(".mine .card text", v.Card.String()[:1])
	p.says(".middle .card text", v.Board.String()[:1])
	drawn := fmt.Sprint(p.count(".pot .chips i"), p.count(".card.back"), p.count(".bets .chips i"))
	if want := fmt.Sprint(pot, 1, 4+8); drawn != want {
		p.t.Errorf("the pot's chips, the hidden cards and the chips to call and raise are %s, want %s", drawn, want)
	}
	p.move(func() { p.click(".bets [aria-label='Call 4']") })
	p.says(over+" .pot", fmt.Sprint("Pot: ", pot+4))
	p.lacks(".card.back")
	if text := p.text("main"); strings.Contains(text, "Seat") {
		p.t.Errorf("the page says %q", text)
	}
}
