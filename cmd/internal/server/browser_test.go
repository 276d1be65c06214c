//go:build bindings

package server

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env/poker"
	"github.com/trashgym/trashgym/env/war"
)

func TestBrowserTable(t *testing.T) {
	inTabs(t, map[string]func(*page){
		"plays every game":                           playsEveryGame,
		"tells agents apart, and shows them as text": tellsAgentsApart,
		"draws a hand of poker":                      drawsPoker,
		"names the attacker":                         namesTheAttacker,
		"gives the chart a scale":                    givesTheChartAScale,
		"speaks a player's words":                    speaksAPlayersWords,
		"puts a user's own game first":               showsAUsersOwnGame,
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

func namesTheAttacker(p *page) {
	h := newHost(p.t, Config{Game: "war"})
	request := object{"seat": 0, "rules": object{"players": 5}, "opponents": []string{"random"}}
	at := h.reach(request, func(at seen) bool { return offers(at, "take") })
	var v war.View
	must(0, json.Unmarshal(at.View, &v))
	p.join(h, at)
	attacker := fmt.Sprintf("Random %c", 'A'+v.Attacks[0].Sender-1)
	p.says("#prompt", attacker+" threw Trash")
	p.says(".air", "From "+attacker+" at your wall")
}

func givesTheChartAScale(p *page) {
	h := newHost(p.t, Config{Game: "traders"})
	p.resize(phone)
	p.join(h, h.reach(object{}, func(at seen) bool { return at.Result == nil }))
	// Each label must be level with its line.
	if scale := eval[string](p, `() => [...document.querySelectorAll(".chart .scale span")].map((label, i) => {
		const [text, line] = [label, document.querySelectorAll(".chart .rule")[i]].map((e) => e.getBoundingClientRect());
		return text.top < line.top && line.bottom < text.bottom ? label.textContent : "?";
	}).join(" ")`); scale != "$2 $4 $6 $8" {
		p.t.Errorf("the scale is %s", scale)
	}
}

func speaksAPlayersWords(p *page) {
	p.enter(newHost(p.t, Config{Game: "traders"}))
	for text, want := range map[string]string{
		"Seat 2 played two memes on Seat 2.":                "Trained B played two memes on themselves.",
		"Seat 0 played FUD on Seat 0.":                      "You played FUD on yourself.",
		"Seat 1 played FUD on Seat 0, and Seat 1 answered.": "Trained A played FUD on you, and Trained A answered.",
		"verdict": "You share the win.|Trained A, Trained B and Trained C won.",
	} {
		if have := eval[string](p, `async (text) => {
			const { Scene } = await import("./web/scene.js");
			const scene = new Scene({seat: 0, agents: ["", "trained", "trained", "trained"]}, {}, ["trained"]);
			const verdict = (shares) => Object.assign(scene, {shares}).verdict("finished");
			return text === "verdict" ? verdict([0.5, 0.5, 0, 0]) + "|" + verdict([0, 0.3, 0.3, 0.3]) : scene.words(text);
		}`, text); have != want {
			p.t.Errorf("%q became %q, want %q", text, have, want)
		}
	}
}

// serveClimb builds the example's own program, and runs its command serve until the test ends.
func serveClimb(t *testing.T) *host {
	program := filepath.Join(t.TempDir(), "climb")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "./cmd/climb")
	build.Dir = filepath.Join("..", "..", "..", "examples", "climb")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	serve := exec.CommandContext(t.Context(), program, "serve", "--addr", "0")
	out := must(serve.StdoutPipe())
	must(0, serve.Start())
	t.Cleanup(func() { _ = serve.Wait() }) // which says that it was killed
	line := must(bufio.NewReader(out).ReadString('\n'))
	return &host{site: &site{t: t, url: strings.TrimSpace(strings.TrimPrefix(line, "Play at "))}}
}

func showsAUsersOwnGame(p *page) {
	h := serveClimb(p.t)
	p.enter(h)
	p.says(".tile:has(:checked)", "Climb")
	first, form := p.texts(".tile strong")[0], p.text(".settings")
	if first != "Climb" || strings.Contains(form, "Who starts") {
		p.t.Errorf("the first game is %s, and the form says %q", first, form)
	}
	p.look("climb-lobby")
	p.click("#learn")
	p.await("dialog[open]", "A bomb is four of a rank")
	p.click("#close-rules")
	p.deal("climb", "seat", "1")
	p.await(running)
	if names := fmt.Sprint(p.texts(".name")); names != "[Simple A Partner Simple B You]" {
		p.t.Errorf("the players are %s", names)
	}
	for range 3 {
		for _, keyed := range p.texts(".move:has(kbd)") { // its key, and then its cards
			if key, cards := keyed[:1], keyed[1:]; key != cards && strings.ContainsAny(keyed, "23456789") {
				p.t.Errorf("the key %s is beside %s", key, cards)
			}
		}
		if p.count(running) > 0 {
			p.look("climb")
			p.playOn(1)
		}
	}

	p.join(h, h.sit(object{"game": "climb"}))
	played := regexp.MustCompile(`^(Partner|Simple [AB]) (played|passed)`)
	film := p.film(".plate.active")
	if !slices.ContainsFunc(film, func(m moment) bool { return played.MatchString(m.Text) }) {
		p.t.Errorf("no move of another player was played back: %v", film)
	}
	lost := func(at seen) bool { return at.Result != nil && at.Result.Shares[at.Seat] == 0 }
	p.join(h, h.reach(object{"game": "climb"}, lost))
	p.says("#prompt", "Your team lost to Simple A and Simple B.")
}
