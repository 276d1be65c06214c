//go:build bindings

package server

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/trashgym/trashgym/env/traders"
)

func TestBrowserPlayback(t *testing.T) {
	inTabs(t, map[string]func(*page){
		"plays events back to the next view": playsEventsBack,
		"shows the end as it happened":       showsTheEndAsItHappened,
		"lets the player turn their cards":   letsThePlayerTurnCards,
		"pauses for a dialog":                pausesForADialog,
		"offers the result after a knockout": offersTheResult,
		"counts up at the end of Traders":    countsUpTraders,
	})
}

// The drawings read the games' sentences, so this is what keeps the two in step.
func playsEventsBack(p *page) {
	h := newHost(p.t, Config{})
	p.enter(h)
	for _, request := range []object{
		{"game": "trash", "rules": object{"match": "ladder", "slots": "4,3", "jokers": true, "last_turn": true, "allow_pass": true}},
		{"game": "trash", "rules": object{"preset": "locked", "players": 4, "king_redraw": true, "open_discards": true}},
		{"game": "war", "rules": object{"players": 4}, "opponents": []string{"random"}},
		{"game": "war", "rules": object{"redraw": "immediate"}},
		{"game": "traders", "rules": object{"players": 3, "preset": "classic"}, "opponents": []string{"random"}},
		{"game": "traders"},
		{"game": "toss"},
		{"game": "kuhn"},
		{"game": "leduc", "opponents": []string{"random"}},
	} {
		var games [][]seen
		for range 3 {
			games = append(games, h.playOut(request))
		}
		if fault := eval[string](p, script("playback.js"), games); fault != "" {
			p.t.Errorf("%v: %s", request, fault)
		}
	}
}

// moment is a picture of the playback: its sentence, and a count of some elements.
type moment struct {
	Text  string
	Count int
}

// film finishes a game at a quick pace, and returns its moments.
func (p *page) film(counted string) []moment {
	p.setBeat(1)
	eval[chromedp.Void](p, `(counted) => {
		window.film = [];
		new MutationObserver(() => film.push({Text: document.querySelector("#prompt").textContent, Count: document.querySelectorAll(counted).length}))
			.observe(document.querySelector(".stage .felt"), {childList: true});
	}`, counted)
	p.finish()
	return eval[[]moment](p, "() => film")
}

// fallenWalls counts the player's, in Trash War.
func fallenWalls(at seen) int {
	return strings.Count(regexp.MustCompile(`\(you\).*`).FindString(at.Text), "fallen")
}

func showsTheEndAsItHappened(p *page) {
	h := newHost(p.t, Config{})
	before := func(film []moment, phrase string) (last, this moment) {
		i := slices.IndexFunc(film, func(m moment) bool { return strings.Contains(m.Text, phrase) })
		if i < 1 {
			p.t.Fatalf("no moment says %q: %v", phrase, film)
		}
		return film[i-1], film[i]
	}

	// With the deck this low and a Stop Loss for every coin, the player soon has some to sell.
	p.join(h, h.reach(object{"game": "traders", "rules": object{"cards.coin": 0, "cards.stop_loss": 9}}, func(at seen) bool {
		var v traders.View
		must(0, json.Unmarshal(at.View, &v))
		return v.StopLosses > 3 && len(v.KnownCards) > 0 && v.KnownCards[0] == traders.RugPull
	}))
	last, sale := before(p.film(".mine .coin.stop_loss"), "You had to sell")
	if want := fmt.Sprintf("sell %d Stop Loss", last.Count); !strings.Contains(sale.Text, want) || sale.Count != 0 {
		p.t.Errorf("%d Stop Losses were shown before %q, and %d after", last.Count, sale.Text, sale.Count)
	}

	p.join(h, h.reach(object{"game": "war"}, func(at seen) bool { return at.Result == nil && fallenWalls(at) == 2 }))
	last, out := before(p.film(".hand .card"), "You went out")
	if discarded := strings.Count(out.Text, ", "); last.Count != discarded || out.Count != 0 {
		p.t.Errorf("the hand went from %d cards to %d at %q", last.Count, out.Count, out.Text)
	}
}

const turning = "[data-state=turning]"

func letsThePlayerTurnCards(p *page) {
	h := newHost(p.t, Config{Game: "trash"})
	p.resize(phone)
	p.enter(h)
	p.choose("#pace", "650")
	p.deal("trash", "seat", "0")
	p.await(turning, "Draw from the stock")
	p.lacks(".slots .playing")
	for _, step := range []string{"You drew", "You (put|discarded)"} {
		lines := p.count("#log li")
		p.click(".felt .offered")
		if log := p.texts("#log li"); len(log) != lines+1 || !regexp.MustCompile(step).MatchString(log[lines]) {
			p.t.Errorf("a click led to %q", log[lines:])
		}
		if step == "You drew" {
			p.says(turning+" .middle", "You hold")
			p.look("trash-turning")
		}
	}
	p.move(func() { p.choose("#pace", "0") }) // and the rest is played for them
}

func pausesForADialog(p *page) {
	h := newHost(p.t, Config{Game: "toss"})
	p.join(h, h.reach(object{}, func(at seen) bool { return offers(at, "guard_left") }))
	p.setBeat(1)
	p.click("#help")
	// Were the playback not held, these timers would outlast it.
	eval[chromedp.Void](p, `async () => {
		document.querySelector(".move").click();
		while (document.querySelector("[data-state=waiting]")) await new Promise((resolve) => setTimeout(resolve));
		for (let i = 0; i < 20; i++) await new Promise((resolve) => setTimeout(resolve, 5));
	}`)
	p.says("[data-state=playing] #prompt", "You guarded left.")
	p.move(func() { p.click("#close-rules") })
}

func offersTheResult(p *page) {
	h := newHost(p.t, Config{Game: "war"})
	p.join(h, h.reach(object{"seat": 0, "rules": object{"players": 5}, "opponents": []string{"expert"}}, func(at seen) bool {
		return at.Result == nil && fallenWalls(at) == 2 && strings.Count(at.Text, "out\n") == 0
	}))
	p.setBeat(1)
	p.finish()
	p.setBeat(400)
	p.await("[data-state=playing] #result")
	where := p.find("#result")
	p.move(func() { p.clickAt(where, time.Second) })
	p.clickAt(where, 700*time.Millisecond) // too late for a double click
	p.says(over+" #advice", "had the last wall standing")
}

func countsUpTraders(p *page) {
	h := newHost(p.t, Config{Game: "traders"})
	at := h.reach(object{"rules": object{"players": 3}}, func(at seen) bool {
		story := fmt.Sprint(at.Events)
		return strings.Contains(story, "most coins") && strings.Contains(story, "had to sell")
	})
	p.join(h, at)
	p.says("#advice", "for the least cash", "by holding the most coins")
	var v traders.View
	must(0, json.Unmarshal(at.View, &v))
	var left []traders.Seat
	for _, row := range eval[[]string](p, `() => [...document.querySelectorAll("tbody tr")].map((row) => [...row.cells].slice(1).map((cell) => cell.textContent).join(" "))`) {
		var cash, stopLosses, price int32
		var counted traders.Seat
		must(fmt.Sscanf(row, "$%d %d × $%d $%d %d", &cash, &stopLosses, &price, &counted.Cash, &counted.Coins))
		if cash+stopLosses*price != counted.Cash || price != int32(v.Price) {
			p.t.Errorf("the row %q does not add up at $%d", row, v.Price)
		}
		left = append(left, counted)
	}
	for _, seat := range v.Seats {
		if !slices.Contains(left, traders.Seat{Cash: seat.Cash, Coins: seat.Coins}) {
			p.t.Errorf("no row of %v is for %v", left, seat)
		}
	}
	if p.count("tbody tr.won:first-child") != 1 || left[0].Cash != left[1].Cash || left[0].Coins <= left[1].Coins {
		p.t.Errorf("the winner does not head %v", left)
	}
}
