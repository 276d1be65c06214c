package server

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/browsertest"
)

// screen is the size of a window.
type screen struct {
	name          string
	width, height int64
}

var (
	desktop = screen{"desktop", 1280, 800}
	phone   = screen{"phone", 390, 780}
)

// screenshots is a folder for pictures of the page, if any are wanted.
var screenshots = os.Getenv("SCREENSHOTS")

// page is a browser's tab.
type page struct {
	t   *testing.T
	ctx context.Context
}

// launch starts a browser, in which anything written to the console fails the test.
func launch(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	ctx, stop := browsertest.Start(context.Background(), t)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil {
				t.Errorf("console: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		<-done
	})
	return ctx
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

// eval returns what a JavaScript function gives for the arguments.
func eval[T any](p page, function string, args ...any) T {
	p.t.Helper()
	call := fmt.Sprintf("(%s)(...%s ?? [])", function, must(json.Marshal(args)))
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](call, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%.200s: %v", call, err)
	}
	return value
}

func (p page) await(selector string) {
	p.t.Helper()
	p.do(chromedp.Poll[chromedp.Void](fmt.Sprintf("!!document.querySelector(%q)", selector), chromedp.WithPollingInterval(5*time.Millisecond)))
}

func (p page) text(selector string) string {
	return eval[string](p, "(s) => document.querySelector(s).textContent", selector)
}

func (p page) count(selector string) int {
	return eval[int](p, "(s) => document.querySelectorAll(s).length", selector)
}

// click clicks the first match with the mouse, and so fails to reach one that is covered.
func (p page) click(selector string) {
	p.t.Helper()
	at := eval[[2]float64](p, `(selector) => {
		const element = document.querySelector(selector);
		element.scrollIntoView({block: "center"});
		const {x, y, width, height} = element.getBoundingClientRect();
		return [x + width / 2, y + height / 2];
	}`, selector)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p page) choose(selector, value string) {
	p.t.Helper()
	if !eval[bool](p, `(selector, value) => {
		const select = document.querySelector(selector);
		select.value = value;
		return select.dispatchEvent(new Event("change")) && select.value === value;
	}`, selector, value) {
		p.t.Fatalf("%s does not offer %q", selector, value)
	}
}

// look checks that the page fits the window's width, and takes a screenshot.
func (p page) look(name string) {
	p.t.Helper()
	if over := eval[int](p, "() => document.documentElement.scrollWidth - innerWidth"); over > 0 {
		p.t.Errorf("%s is %d pixels too wide", name, over)
	}
	if screenshots != "" {
		eval[chromedp.Void](p, "() => scrollTo(0, 0)")
		must(0, os.WriteFile(filepath.Join(screenshots, name+".png"), must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
}

func (p page) enter(url string, size screen) {
	p.do(chromedp.EmulateViewport(size.width, size.height), chromedp.Navigate(url))
	p.await("#deal")
	p.choose("#pace", "0")
	if screenshots == "" { // the layout and the clicks are the same, and painting takes most of the time
		eval[chromedp.Void](p, `() => { document.body.style.opacity = 0 }`)
	}
}

// deal sits down to a game. The fields of the form are names and values in turn.
func (p page) deal(game string, fields ...string) {
	p.t.Helper()
	p.click("[data-game=" + game + "]")
	for i := 0; i < len(fields); i += 2 {
		p.choose(fmt.Sprintf("[name=%q]", fields[i]), fields[i+1])
	}
	p.click("#deal")
	p.await(".sitting")
}

const (
	running = "[data-state=deciding]"
	atRest  = running + ", [data-state=over]"
)

// move does something that must make a move, and waits for the table's reply.
func (p page) move(do func()) {
	p.t.Helper()
	eval[chromedp.Void](p, `() => document.querySelector("#moves").append(document.createElement("hr"))`)
	do()
	p.await(":is(" + atRest + ") #moves:not(:has(hr))")
}

// clickOn makes up to so many moves by clicking, two in three on the table itself where it has
// something to click, and returns their number. It runs in the page, for the mouse waits for frames.
const clickOn = `async (most) => {
	const sitting = document.querySelector(".sitting");
	let moves = 0;
	for (; moves < most && sitting.dataset.state === "deciding"; moves++) {
		const onTable = sitting.querySelectorAll(".felt .offered");
		const choices = moves % 3 < 2 && onTable.length > 0 ? onTable : sitting.querySelectorAll(".move");
		choices[(moves * moves >> 2) % choices.length].click();
		if (sitting.dataset.state !== "waiting") throw new Error("a click did nothing");
		await new Promise((resolve) => new MutationObserver((_, observer) => {
			if (["deciding", "over"].includes(sitting.dataset.state)) resolve(observer.disconnect());
		}).observe(sitting, {attributeFilter: ["data-state"]}));
	}
	return moves;
}`

func TestBrowser(t *testing.T) {
	// The servers come first, so that they outlast the browser and its connections.
	const hostile = `./<img src=x onerror=alert(1)>$& Seat 0`
	s, withPolicy := start(t, Config{}), start(t, Config{Agents: []*agents.Ref{randomPolicy(t, "toss", hostile)}})
	ctx := launch(t)

	for _, c := range []struct {
		game   string
		size   screen
		fields []string
	}{
		{"trash", desktop, []string{"rule:match", "round"}},
		{"trash", phone, []string{"rule:match", "round", "rule:players", "3", "rule:preset", "locked"}},
		{"war", desktop, []string{"rule:players", "3"}},
		{"war", phone, nil},
		{"traders", desktop, []string{"rule:players", "4", "rule:preset", "classic"}},
		{"traders", phone, nil},
		{"toss", desktop, nil},
		{"toss", phone, []string{"rule:paper.count", "1", "rule:bottle.count", "1", "rule:can.count", "1"}},
		{"leduc", phone, nil},
	} {
		name := c.game + "-" + c.size.name
		t.Run("plays "+name, func(t *testing.T) {
			p := page{t, ctx}
			p.enter(s.url, c.size)
			p.deal(c.game, c.fields...)
			for p.count(running) == 0 { // a game can end before the player has a move
				p.move(func() { p.click("#again") })
			}
			p.move(func() { p.click(".felt .offered, .move") })
			if eval[int](p, clickOn, 6); p.count(running) > 0 {
				p.click("#hint")
				p.await(".move.advised")
				p.look(name)
			}
			moves := eval[int](p, clickOn, 10_000)
			p.look(name + "-end")
			if verdict := p.text("#prompt"); !strings.Contains(verdict, " won") && !strings.Contains(verdict, "share") {
				t.Errorf("after %d moves the page says %q", moves, verdict)
			}
			if log := p.text("#log"); log == "" || strings.Contains(log, "Seat ") || p.text("#alert") != "" {
				t.Errorf("the log is %q, and the alert %q", log, p.text("#alert"))
			}
		})
	}

	t.Run("fits full tables", func(t *testing.T) {
		p := page{t, ctx}
		for _, size := range []screen{desktop, phone} {
			p.enter(s.url, size)
			p.look("lobby-" + size.name)
			for _, full := range [][2]string{{"trash", "6"}, {"war", "5"}, {"traders", "6"}} {
				p.deal(full[0], "rule:players", full[1])
				p.look(full[0] + "-full-" + size.name)
				p.click("#leave")
				p.await("#deal")
			}
		}
	})

	t.Run("offers the ladder, plays by keys and survives a reload", func(t *testing.T) {
		p := page{t, ctx}
		p.enter(s.url, desktop)
		p.do(chromedp.Focus(chromedp.CSS("#deal")), chromedp.KeyEvent(kb.Enter))
		p.await(running)
		if note := p.text(".note"); !strings.Contains(note, "Round 1") {
			t.Errorf("the first game is not a ladder: %q", note)
		}
		p.move(func() { p.do(chromedp.KeyEvent("2")) })
		p.move(func() { p.do(chromedp.KeyEvent(kb.ArrowRight + kb.Enter)) })
		p.do(chromedp.KeyEvent("h"))
		p.await(".move.advised:focus")

		eval[chromedp.Void](p, "() => { document.querySelector('#pace').selectedOptions[0].value = 1e6 }") // so that only the key ends the playback
		p.do(chromedp.KeyEvent(kb.Enter))
		p.await("[data-state=playing]")
		p.move(func() { p.do(chromedp.KeyEvent("s")) })

		before := p.text(".seat.mine")
		p.do(chromedp.Reload())
		p.await(running)
		if after := p.text(".seat.mine"); after != before {
			t.Errorf("a reload changed the row from %q to %q", before, after)
		}
		p.do(chromedp.KeyEvent("?"))
		p.await("dialog[open] #rules-text p")
	})

	t.Run("shows a policy's hint, and its name as text", func(t *testing.T) {
		p := page{t, ctx}
		p.enter(withPolicy.url, desktop)
		p.deal("toss")
		p.click("#hint")
		p.await(".move.advised")
		if advice := p.text("#advice"); !strings.HasPrefix(advice, hostile) || !strings.Contains(advice, "chance of winning") || p.count(".move b") != 3 {
			t.Errorf("the hint is %q, with %d probabilities", advice, p.count(".move b"))
		}
		if name := p.text(".plate .name"); name != hostile || p.count("main img") > 0 {
			t.Errorf("the opponent is called %q", name)
		}
	})

	// The drawings read the games' sentences, so this is what keeps the two in step.
	t.Run("plays events back to the next view", func(t *testing.T) {
		p := page{t, ctx}
		p.enter(s.url, desktop)
		dealer := start(t, Config{}) // whose seeds do not depend on the tests above
		script := string(must(os.ReadFile("testdata/playback.js")))
		for _, request := range []object{
			{"game": "trash", "rules": object{"match": "ladder", "slots": "4,3", "jokers": true, "last_turn": true, "allow_pass": true}},
			{"game": "trash", "rules": object{"preset": "locked", "players": 4, "king_redraw": true, "open_discards": true}},
			{"game": "war", "rules": object{"players": 4}, "opponents": []string{"random"}},
			{"game": "traders", "rules": object{"players": 3, "preset": "classic"}, "opponents": []string{"random"}},
			{"game": "toss"},
		} {
			var games [][]seen
			for range 3 {
				games = append(games, dealer.playOut(request))
			}
			if fault := eval[string](p, script, games); fault != "" {
				t.Errorf("%v: %s", request, fault)
			}
		}
	})
}
