package server

import (
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
)

// TestBrowser runs every test of the page in one browser, each in a tab of its own.
func TestBrowser(t *testing.T) {
	browser := launch(t)
	for name, test := range map[string]func(*page){
		"plays every game":                           playsEveryGame,
		"keeps full tables in sight":                 keepsFullTablesInSight,
		"tells agents apart, and shows them as text": tellsAgentsApart,

		"deals the rules that were chosen":      dealsWhatWasChosen,
		"seats a partner":                       seatsAPartner,
		"ends a game of one side, or of scores": endsAGameOfOneSideOrScores,
		"deals a number of hands":               dealsHands,
		"explains its house rules":              explainsHouseRules,
		"teaches each game before a deal":       teachesEachGame,

		"reviews a game against a weakened policy": reviewsAGameAgainstAWeakenedPolicy,

		"takes a double press for one":    takesADoublePressForOne,
		"plays by keys":                   playsByKeys,
		"gives a slot the key of its own": givesASlotItsKey,
		"hints at the favourite move":     hintsAtTheFavourite,
		"gives no chance of winning":      givesNoChanceOfWinning,

		"plays events back to the next view": playsEventsBack,
		"shows the end as it happened":       showsTheEndAsItHappened,
		"lets the player turn their cards":   letsThePlayerTurnCards,
		"pauses for a dialog":                pausesForADialog,
		"offers the result after a knockout": offersTheResult,
		"counts up at the end of Traders":    countsUpTraders,

		"asks before it ends a game":    asksBeforeEndingAGame,
		"keeps all through a reload":    keepsAllThroughAReload,
		"outlives a restart":            outlivesARestart,
		"recovers from a lost reply":    recoversFromALostReply,
		"tells of a reply that hangs":   tellsOfAHangingReply,
		"recovers from a failing agent": recoversFromAFailure,
	} {
		t.Run(name, func(t *testing.T) { test(newPage(browser, t, desktop)) })
	}
	t.Run("follows another tab", func(t *testing.T) {
		followsAnotherTab(newPage(browser, t, desktop), newPage(browser, t, desktop))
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
