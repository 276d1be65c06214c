//go:build bindings

package server

import (
	"maps"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
)

func TestBrowserLobby(t *testing.T) {
	inTabs(t, map[string]func(*page){
		"deals the rules that were chosen": dealsWhatWasChosen,
		"deals a number of hands":          dealsHands,
		"explains its house rules":         explainsHouseRules,
		"teaches each game before a deal":  teachesEachGame,
	})
}

// shows checks the value of a rule's control.
func (p *page) shows(rule, want string) {
	p.t.Helper()
	p.await(inLobby)
	have := eval[string](p, `(name) => { const [e] = document.getElementsByName(name); return e.type === "checkbox" ? String(e.checked) : e.value }`, "rule:"+rule)
	if have != want {
		p.t.Errorf("%s shows %q, want %q", rule, have, want)
	}
}

// sent checks the rules that the page asked for.
func (p *page) sent(h *host, want env.Rules) seen {
	p.t.Helper()
	at := p.table(h)
	if have := at.Request.Rules.typed(); !maps.Equal(have, want) {
		p.t.Errorf("the page sent %v, want %v", have, want)
	}
	return at
}

func dealsWhatWasChosen(p *page) {
	h := newHost(p.t, Config{Game: "trash"})
	p.enter(h)
	p.deal("trash", "rule:match", "round")
	p.do(chromedp.Reload())
	p.await(atRest)
	p.finish()
	p.move(func() { p.click("#again") })
	p.sent(h, env.Rules{"match": "round"})
	p.finish()
	p.click("#leave")
	p.await(inLobby)

	p.click("summary")
	for _, rule := range []string{"jokers", "swap_wilds", "swap_wilds"} { // the second is put back, and so is no choice
		p.click("[name='rule:" + rule + "']")
		p.await(inLobby)
	}
	p.click("summary")
	p.fill("trash", "rule:preset", "locked", "rule:players", "5")
	p.shows("swap_wilds", "false")
	p.shows("decks", "2")
	if closed := p.text("details:not([open]) summary"); closed != "House rulesJokers: on" {
		p.t.Errorf("the closed section says %q", closed)
	}
	p.deal("trash")
	if at := p.sent(h, env.Rules{"match": "round", "preset": "locked", "players": "5", "jokers": "true"}); at.Rules["swap_wilds"] != "false" {
		p.t.Errorf("the table has %v", at.Rules)
	}
}

func dealsHands(p *page) {
	for _, served := range []env.Rules{nil, {"match": "ladder"}} {
		h := newHost(p.t, Config{Game: "trash", Rules: served})
		p.enter(h)
		p.shows("match", "ladder")
		p.click("summary")
		eval[chromedp.Void](p, `() => document.getElementsByName("rule:hands")[0].select()`)
		p.do(chromedp.Focus(chromedp.CSS("[name='rule:hands']")))
		p.press("3")
		p.click("#deal")
		p.await(running+" .note", " of 3")
	}
	p.finish()
	p.says("#advice", "had the shortest row after round 3")
}

func explainsHouseRules(p *page) {
	h := newHost(p.t, Config{Agents: []*agents.Ref{randomPolicy(p.t, "trash", "./mine")}})
	p.resize(phone)
	p.enter(h)
	p.says("#remark", "./mine was not trained", "“Match” is ladder here, and was round in training.")
	p.click("summary")
	p.shows("slots", "10")
	p.says("details .field small", "Add two wild Jokers to each deck.", "It takes 1 to 10000.")
	p.fill("trash", "rule:max_turns", "10001")
	p.says("#remark.refused", "the limit at a served table is 10000")
	p.click("#reset")
	p.shows("max_turns", "2000")
	p.lacks("#remark.refused")
	p.look("house-rules")
}

func teachesEachGame(p *page) {
	h := newHost(p.t, Config{})
	p.resize(phone)
	p.enter(h)
	for game, phrases := range map[string][]string{
		"trash":   {"Queens and Kings are always dead", "one card shorter"},
		"war":     {"it is made for you", "torch phase"},
		"traders": {"free coin", "or two if you hold", "plant a Stop Loss", "Tax Raid: the richest"},
		"toss":    {"guards one lane"},
		"kuhn":    {"A bet is 1 chip"},
		"leduc":   {"pairs the board"},
	} {
		p.fill(game)
		p.click("#learn")
		p.says("dialog[open]", phrases...)
		p.look("rules-" + game)
		p.click("#close-rules")
	}
	p.fill("trash", "rule:preset", "king-redraw")
	p.click("#learn")
	p.says("dialog[open]", "Queens are always dead", "you draw again")
}
