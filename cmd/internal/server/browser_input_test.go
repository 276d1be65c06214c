//go:build bindings

package server

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/export/bridge"
)

func TestBrowserInput(t *testing.T) {
	inTabs(t, map[string]func(*page){
		"takes a double press for one":      takesADoublePressForOne,
		"keeps Play again from the pointer": keepsPlayAgainFromThePointer,
		"plays by keys":                     playsByKeys,
		"gives a slot the key of its own":   givesASlotItsKey,
		"hints at the favourite move":       hintsAtTheFavourite,
		"gives no chance of winning":        givesNoChanceOfWinning,
	})
}

func offers(at seen, name string) bool {
	return slices.ContainsFunc(at.Moves, func(m bridge.Move) bool { return m.Name == name })
}

// The second press comes once the table offers its next moves, which is when it would do harm.
func takesADoublePressForOne(p *page) {
	h := newHost(p.t, Config{})
	key := func(_ spot, gap time.Duration) { p.pressAfter("1", gap) }
	secondOfTwo := func(at spot, gap time.Duration) { // for a system that is set to a very slow double click
		when, count := p.after(gap), 1
		if gap < time.Second {
			count = 2
		}
		p.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(count),
			func(e *input.DispatchMouseEventParams) { e.Timestamp = when }))
	}
	for _, c := range []struct {
		game, move string
		size       screen
		press      func(spot, time.Duration)
		gap        time.Duration
	}{
		{"traders", "done", desktop, p.clickAt, 80 * time.Millisecond},
		{"war", "throw_1", desktop, p.clickAt, 500 * time.Millisecond},
		{"toss", "pick_paper", desktop, secondOfTwo, 900 * time.Millisecond},
		{"toss", "pick_paper", phone, p.tapAt, 80 * time.Millisecond},
		{"toss", "pick_paper", phone, p.tapAt, 480 * time.Millisecond},
		{"toss", "pick_paper", desktop, key, 150 * time.Millisecond},
	} {
		at := h.reach(object{"game": c.game, "seat": 0}, func(at seen) bool { return len(at.Moves) > 0 && at.Moves[0].Name == c.move })
		p.resize(c.size)
		p.join(h, at)
		where := p.find(".move")
		p.move(func() { c.press(where, time.Second) })
		c.press(where, c.gap)
		p.await(atRest)
		if made := p.table(h).MovesMade - at.MovesMade; made != 1 {
			p.t.Errorf("two presses of %s, %v apart, made %d moves", c.move, c.gap, made)
		}
		p.move(func() { c.press(where, time.Second) }) // a later press in that place is a move
	}

	// Every deal takes a seed, and so does every look at the next one.
	playAgain := func(press func()) {
		p.join(h, h.reach(object{"game": "toss"}, func(at seen) bool { return at.Result != nil }))
		before := h.seed()
		press()
		p.await(running)
		if deals := h.seed() - before - 1; deals != 1 {
			p.t.Errorf("playing again dealt %d tables", deals)
		}
		p.hasMade(h, 0)
	}
	playAgain(func() { // the second press comes before the answer
		eval[chromedp.Void](p, `() => { for (const again of Array(2).fill(document.querySelector("#again"))) again.click() }`)
	})
	p.resize(phone)
	playAgain(func() {
		where := p.find("#again")
		p.move(func() { p.tapAt(where, time.Second) })
		p.tapAt(where, 200*time.Millisecond)
	})
}

// A fold ends the game, and the one button that is then left would lie in the middle of the dock.
func keepsPlayAgainFromThePointer(p *page) {
	h := newHost(p.t, Config{Game: "kuhn"})
	for _, size := range []screen{desktop, {"small", 320, 568}, {"low", 740, 360}} {
		p.resize(size)
		p.join(h, h.reach(object{}, func(at seen) bool { return at.Result != nil }))
		usual := p.find("#again")
		p.join(h, h.reach(object{}, func(at seen) bool { return offers(at, "fold") }))
		eval[chromedp.Void](p, `([x, y]) => { // as a longer list of moves would have one there
			const fold = document.querySelector(".move");
			Object.assign(fold.style, {position: "fixed", left: x - 20 + "px", top: y - 10 + "px", zIndex: 1});
		}`, usual)
		p.move(func() { p.clickAt(usual, time.Second) })
		if eval[bool](p, `([x, y]) => document.elementFromPoint(x, y).id === "again"`, usual) {
			p.t.Errorf("on a %s screen, Play again came up under the pointer", size.name)
		}
		p.look("again-" + size.name)
	}
	p.join(h, h.reach(object{}, func(at seen) bool { return offers(at, "fold") }))
	p.move(func() { p.press("1") })
	p.says(":focus", "Review") // nor is it under the key Enter
}

func playsByKeys(p *page) {
	h := newHost(p.t, Config{Game: "trash"})
	p.enter(h)
	p.do(chromedp.Focus(chromedp.CSS("#deal")))
	p.press(kb.Enter)
	p.await(running+" .note", "Round 1")
	p.move(func() { p.press(p.texts(".move kbd")[1]) })
	p.move(func() { p.press(kb.ArrowRight + kb.Enter) })
	p.press("h")
	p.await(".move.advised:focus")
	p.press("?")
	p.await("dialog[open] #rules-text p")
}

func givesASlotItsKey(p *page) {
	h := newHost(p.t, Config{Game: "trash"})
	for key, slot := range map[string]string{"4": "4", "0": "10"} {
		p.join(h, h.reach(object{}, func(at seen) bool { return offers(at, "slot_"+slot) && !offers(at, "slot_1") && !offers(at, "slot_2") }))
		p.press("1") // a slot that is filled has a key that does nothing
		p.move(func() { p.press(key) })
		if first := p.table(h).Events[0].Text; !strings.Contains(first, "in slot "+slot+" ") {
			p.t.Errorf("the key %s led to %q", key, first)
		}
	}
}

func hintsAtTheFavourite(p *page) {
	h := newHost(p.t, Config{Agents: []*agents.Ref{randomPolicy(p.t, "traders", "./mine")}})
	p.join(h, h.reach(object{"rules": object{"preset": "classic"}}, func(at seen) bool { return at.Result == nil }))
	for i := 0; i < 8 && p.count(running) > 0; i++ {
		p.click("#hint")
		p.await("#advice", "how often it picks each move")
		often := func(selector string) (most int) {
			for _, text := range p.texts(selector) {
				var percent int
				if _, err := fmt.Sscanf(text, "picked %d%%", &percent); err != nil && text != "picked <1%" {
					p.t.Errorf("a move is marked %q", text)
				}
				most = max(most, percent)
			}
			return most
		}
		if advised, top := often(".move.advised b"), often(".move b"); advised != top || top == 0 {
			p.t.Errorf("the advised move has %d%%, and the top one %d%%", advised, top)
		}
		p.move(func() { p.click(".move.advised") })
	}
}

func givesNoChanceOfWinning(p *page) {
	h := newHost(p.t, Config{Agents: []*agents.Ref{randomPolicy(p.t, "trash", "./a"), randomPolicy(p.t, "leduc", "./b")}})
	for _, request := range []object{{"game": "trash", "rules": object{"match": "ladder"}}, {"game": "leduc"}} {
		p.join(h, h.sit(request))
		p.click("#hint")
		p.await(".move.advised")
		if advice := p.text("#advice"); regexp.MustCompile(`%|chance|winning`).MatchString(advice) {
			p.t.Errorf("the hint is %q", advice)
		}
	}
}
