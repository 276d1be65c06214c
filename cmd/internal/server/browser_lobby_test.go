//go:build bindings

package server

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
)

func TestBrowserLobby(t *testing.T) {
	inTabs(t, map[string]func(*page){
		"deals the rules that were chosen": dealsWhatWasChosen,
		"counts the cards of War's deck":   countsWarsCards,
		"words the rules for a player":     wordsRulesPlainly,
		"sets a strength with one control": setsStrengths,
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
		p.retype("[name='rule:hands']", "3")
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
		p.await("#rules-text section")
		p.says("dialog[open]", phrases...)
		p.look("rules-" + game)
		p.click("#close-rules")
	}
	p.fill("trash", "rule:preset", "king-redraw")
	p.click("#learn")
	p.await("dialog[open]", "you draw again")
	p.says("dialog[open]", "Queens are always dead")
}

func countsWarsCards(p *page) {
	const catapults = "[name='rule:cards.catapult']"
	h := newHost(p.t, Config{Agents: []*agents.Ref{randomPolicy(p.t, "war", "./mine")}})
	p.enter(h)
	p.click("summary")
	p.shows("cards.catapult", "5")
	p.retype(catapults, "x")
	p.click("#deal")
	p.await(inLobby+":has(#deal:enabled) #remark.refused", "“Catapult cards”: ")
	p.retype(catapults, "0")
	p.await(inLobby+" #remark:not(.refused)", "it trained with another deck")
	p.lacks("#alert:not(:empty)")
	p.says("summary", "Catapult cards: 0")
	p.look("war-deck")
	p.click("#deal")
	p.await(running)

	// With its Catapults back, the deck that the page sent must be the game's own.
	deck := p.table(h).Rules["deck"]
	if whole := must(env.New("war", env.Rules{"deck": deck + "; catapult, 5"})); whole.Spec().Rules["deck"] != "standard" {
		p.t.Errorf("the deck is %s", deck)
	}
	p.click("#help")
	p.await("#rules-text", "Catapult cards: 0")
	if rules := p.text("#rules-text"); strings.Count(rules, "Catapult") != 1 || strings.Contains(rules, "trash_1") {
		p.t.Errorf("the rules are %q", rules)
	}

	const served = "trash_1, 20, 0; trash_1, 5, 1; repair, 2, 3"
	h = newHost(p.t, Config{Game: "war", Rules: env.Rules{"deck": served}})
	p.enter(h)
	p.shows("cards.trash_1", "25")
	p.deal("war", "rule:cards.repair", "7", "rule:cards.deflect", "1")
	if have, want := p.table(h).Rules["deck"], "trash_1, 20, 0; trash_1, 5, 1; deflect, 1, 2; repair, 7, 3"; have != want {
		p.t.Errorf("the deck is %s, want %s", have, want)
	}
}

func wordsRulesPlainly(p *page) {
	p.enter(newHost(p.t, Config{}))
	for _, c := range []struct {
		game   string
		fields []string
		says   string
	}{
		{"traders", []string{"rule:cards.stop_loss", "20"}, "“Plain coins” and “Stop Losses”: there are 35 coins"},
		{"toss", []string{"rule:paper.count", "0", "rule:bottle.count", "0", "rule:can.count", "0"},
			"“Balls of paper”, “Bottles” and “Cans” are all 0"},
		{"trash", []string{"rule:players", "6", "rule:decks", "1"}, "but “Decks: 1” gives 52"},
		{"war", []string{"rule:cards.trash_1", "99", "rule:cards.trash_2", "99"}, "The deck has 259 cards"},
	} {
		p.fill(c.game, c.fields...)
		p.says("#remark.refused", c.says)
		if text := p.text(".settings :is(summary, label, p)"); regexp.MustCompile(`\w_\w|[a-z]\.[a-z]`).MatchString(text) {
			p.t.Errorf("the lobby of %s shows an option's name: %q", c.game, text)
		}
	}
	p.fill("traders")
	p.says("summary", "Stop Losses: 20")
}

func setsStrengths(p *page) {
	h := newHost(p.t, Config{Game: "war"})
	p.enter(h)
	p.fill("war", "rule:players", "4")
	if have := fmt.Sprint(p.texts(".seating:first-child option")); have != "[Random Simple Expert Trained]" {
		p.t.Errorf("the opponents on offer are %s", have)
	}
	for _, level := range []string{"easy", "medium", "hard"} {
		percent := fmt.Sprint(100 * must(policy.ParseStrength(level)))
		p.choose(".seating:first-child [type=range]", percent)
		p.says(".seating:first-child output", percent+"% ("+level+")")
	}
	p.choose(".seating:nth-child(1) [type=range]", "10")
	p.choose(".seating:nth-child(2) [type=range]", "10")
	p.choose(".seating:nth-child(3) select", "simple")
	p.lacks(".seating:nth-child(3) .strength:not([hidden])")
	p.says("#strength-help", "random play")
	p.look("strengths")

	p.enter(h)
	p.click("#deal")
	p.await(running)
	want := []string{"trained@strength=0.1", "trained@strength=0.1", "simple"}
	if have := p.table(h).Request.Opponents; !slices.Equal(have, want) {
		p.t.Errorf("the opponents are %q, want %q", have, want)
	}
	p.says("#log", "Trained 10% A drew", "Trained 10% B drew")
}
