package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/internal/testkit/browsertest"
)

// screen is the size of a window.
type screen struct {
	name          string
	width, height int64
}

var (
	desktop   = screen{"desktop", 1280, 800}
	phone     = screen{"phone", 390, 720}
	landscape = screen{"landscape", 844, 390}
)

// screenshots is a folder for pictures of the page, if any are wanted.
var screenshots = os.Getenv("SCREENSHOTS")

// host is a server that a test can interfere with, and end as suddenly as a crash does.
type host struct {
	*site
	config Config
	// meddle, if it is set, serves the requests for a table's moves and its walk.
	meddle atomic.Pointer[func(w http.ResponseWriter, r *http.Request, next http.Handler)]
}

func newHost(t *testing.T, c Config) *host {
	h := &host{config: c}
	h.listen(t, "0")
	t.Cleanup(func() { h.stop() })
	return h
}

// listen starts a server with no tables, whose seeds are 1, 2 and so on.
func (h *host) listen(t testing.TB, address string) {
	s, l := must(New(h.config)), must(loopback.Listen(address))
	var seed atomic.Uint64
	s.seed = func() uint64 { return seed.Add(1) }
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		meddle, route := h.meddle.Load(), path.Base(r.URL.Path)
		if meddle != nil && (route == "moves" || route == "walk") {
			(*meddle)(w, r, s.handler)
		} else {
			s.handler.ServeHTTP(w, r)
		}
	})}
	go func() { _ = server.Serve(l) }() // until it is closed
	h.site = &site{s, t, "http://" + l.Addr().String(), func() { must(0, server.Close()) }}
}

func (h *host) startAgain() { h.listen(h.t, strings.TrimPrefix(h.url, "http://")) }

// reach plays tables with any legal moves, until one comes to a position that is wanted.
func (h *host) reach(request object, wanted func(seen) bool) seen {
	h.t.Helper()
	for range 200 {
		at := h.sit(request)
		for at.Result == nil && !wanted(at) {
			at = h.move(at, at.Moves[at.MovesMade%len(at.Moves)].Action)
		}
		if wanted(at) {
			return at
		}
		h.call("DELETE /v1/tables/"+at.ID, nil)
	}
	h.t.Fatalf("no table of %v came to the position", request)
	return seen{}
}

// launch starts a browser. Open tabs in it with newPage.
func launch(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	ctx, stop := browsertest.Start(context.Background(), t)
	t.Cleanup(stop)
	must(0, chromedp.Do(ctx))
	return ctx
}

// inTabs runs tests in one browser, each in a tab of its own. Those named TestBrowser are slow, and
// have the build tag bindings.
func inTabs(t *testing.T, tests map[string]func(*page)) {
	browser := launch(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { test(newPage(browser, t, desktop)) })
	}
}

// page is a browser's tab.
type page struct {
	t   *testing.T
	ctx context.Context
	// clock dates the clicks and keys, so that the gaps between them do not depend on the machine's load.
	clock time.Time
}

// newPage opens a tab, in which anything on the console but a failed request fails the test.
func newPage(browser context.Context, t *testing.T, size screen) *page {
	browser, giveUp := context.WithTimeout(browser, 10*time.Minute)
	t.Cleanup(giveUp)
	ctx, stop := chromedp.NewContext(browser, chromedp.WithNewWindow(true))
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && !strings.Contains(fmt.Sprint(message), "Failed to load resource") {
				t.Errorf("console: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		<-done
	})
	p := &page{t, ctx, time.Now()}
	p.resize(size)
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) resize(size screen) {
	p.do(chromedp.EmulateViewport(size.width, size.height, chromedp.EmulateTouch))
}

// eval returns what a JavaScript function gives for the arguments.
func eval[T any](p *page, function string, args ...any) T {
	p.t.Helper()
	call := fmt.Sprintf("(%s\n)(...%s ?? [])", function, must(json.Marshal(args)))
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](call, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%.200s: %v", call, err)
	}
	return value
}

// script returns a function in testdata.
func script(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

// await waits for an element that has the phrase.
func (p *page) await(selector string, phrase ...string) {
	p.t.Helper()
	found := fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q))", selector, strings.Join(phrase, ""))
	poll := chromedp.Poll[chromedp.Void](found,
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(90*time.Second))
	if err := chromedp.Do(p.ctx, poll); err != nil {
		p.t.Fatalf("no %s with %q: %v; the page says %.400q", selector, phrase, err, p.text(".dock, .dealing, body:not(:has(.dock, .dealing))"))
	}
}

// texts returns the text of each match.
func (p *page) texts(selector string) []string {
	return eval[[]string](p, "(s) => [...document.querySelectorAll(s)].map((e) => e.textContent)", selector)
}

func (p *page) text(selector string) string { return strings.Join(p.texts(selector), "\n") }

func (p *page) count(selector string) int { return len(p.texts(selector)) }

// says checks that the matches have each phrase between them.
func (p *page) says(selector string, phrases ...string) {
	p.t.Helper()
	text := p.text(selector)
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			p.t.Errorf("%s does not say %q: %q", selector, phrase, text)
		}
	}
}

// lacks checks that nothing matches.
func (p *page) lacks(selector string) {
	p.t.Helper()
	if texts := p.texts(selector); len(texts) > 0 {
		p.t.Errorf("there is a %s: %q", selector, texts)
	}
}

// after moves the clock on, and returns it. A gap of a second or more also catches it up with the
// real one, since the browser dates nothing before the page was loaded.
func (p *page) after(gap time.Duration) input.TimeSinceEpoch {
	if gap >= time.Second {
		gap += max(0, time.Since(p.clock))
	}
	p.clock = p.clock.Add(gap)
	return input.TimeSinceEpoch(float64(p.clock.UnixMicro()) / 1e6)
}

// spot is a point in the window.
type spot [2]float64

// find returns the middle of the first match, once that is in sight.
func (p *page) find(selector string) spot {
	p.t.Helper()
	return eval[spot](p, `(selector) => {
		const element = document.querySelector(selector);
		element.scrollIntoView({block: element.closest(".settings") ? "center" : "nearest"});
		const {x, y, width, height} = element.getBoundingClientRect();
		return [x + width / 2, y + height / 2];
	}`, selector)
}

// retype puts text in the place of a field's.
func (p *page) retype(selector, text string) {
	p.t.Helper()
	p.click(selector)
	eval[chromedp.Void](p, `() => document.activeElement.select()`)
	p.press(text)
}

func (p *page) clickAt(at spot, gap time.Duration) {
	when := p.after(gap)
	p.do(chromedp.MouseClickXY(at[0], at[1], func(e *input.DispatchMouseEventParams) { e.Timestamp = when }))
}

func (p *page) tapAt(at spot, gap time.Duration) {
	when := p.after(gap)
	must(chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", Timestamp: when, TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}}))
	must(chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", Timestamp: when, TouchPoints: []*input.TouchPoint{}}))
}

// click clicks the first match with the mouse, and so fails to reach one that is covered.
func (p *page) click(selector string) {
	p.t.Helper()
	p.clickAt(p.find(selector), time.Second)
}

func (p *page) pressAfter(keys string, gap time.Duration) {
	when := p.after(gap)
	p.do(chromedp.KeyEvent(keys, func(e *input.DispatchKeyEventParams) { e.Timestamp = when }))
}

func (p *page) press(keys string) { p.pressAfter(keys, time.Second) }

func (p *page) choose(selector, value string) {
	p.t.Helper()
	if !eval[bool](p, `(selector, value) => {
		const select = document.querySelector(selector);
		select.value = value;
		return select.dispatchEvent(new Event("change")) && select.value === value;
	}`, selector, value) {
		p.t.Fatalf("%s does not offer %q", selector, value)
	}
}

// setBeat gives the playback a pace that the page does not offer, in milliseconds.
func (p *page) setBeat(beat int) {
	eval[chromedp.Void](p, "(beat) => { document.querySelector('#pace').selectedOptions[0].value = beat }", beat)
}

// look checks that all is legible and in sight, and takes a screenshot.
func (p *page) look(name string) {
	p.t.Helper()
	for _, fault := range eval[[]string](p, script("sight.js")) {
		p.t.Errorf("%s: %s", name, fault)
	}
	if screenshots != "" {
		must(0, os.WriteFile(filepath.Join(screenshots, name+".png"), must(chromedp.Run(p.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
}

const (
	inLobby = ".settings[aria-busy=false]"
	running = "[data-state=deciding]"
	over    = "[data-state=over]"
	atRest  = running + ", " + over
)

// load starts the page afresh, at the pace "Instant".
func (p *page) load(h *host, table, selector string) {
	p.t.Helper()
	p.do(chromedp.Navigate(fmt.Sprintf("%s/?%d#%s", h.url, p.clock.UnixNano(), table)))
	p.after(time.Second) // the next address must differ by more than its table
	p.await(selector)
	p.choose("#pace", "0")
	if screenshots == "" { // the layout and the clicks are the same, and painting takes most of the time
		eval[chromedp.Void](p, `() => { document.body.style.opacity = 0 }`)
	}
}

func (p *page) enter(h *host) { p.load(h, "", inLobby) }

func (p *page) join(h *host, at seen) { p.load(h, at.ID, atRest) }

// fill picks a game. The fields of its form are names and values in turn.
func (p *page) fill(game string, fields ...string) {
	p.t.Helper()
	p.click("[data-game=" + game + "]")
	for i := 0; i < len(fields); i += 2 {
		p.await(inLobby)
		p.choose(fmt.Sprintf("[name=%q]", fields[i]), fields[i+1])
	}
	p.await(inLobby)
}

func (p *page) deal(game string, fields ...string) {
	p.t.Helper()
	p.fill(game, fields...)
	p.click("#deal")
	p.await(".sitting")
}

// table returns what the server has of the table that the page shows.
func (p *page) table(h *host) seen {
	return decoded[seen](h.call("GET /v1/tables/"+eval[string](p, "() => location.hash.slice(1)"), nil))
}

// move does something that must lead to another position, and waits for it.
func (p *page) move(do func()) {
	p.t.Helper()
	eval[chromedp.Void](p, `() => document.querySelector("#moves").append(document.createElement("hr"))`)
	do()
	p.await(":is(" + atRest + ") #moves:not(:has(hr))")
}

// playOn makes up to so many moves by clicking.
func (p *page) playOn(most int) {
	p.t.Helper()
	eval[chromedp.Void](p, script("clicks.js"), most)
}

func (p *page) finish() { p.playOn(10_000) }
