//go:build bindings

package server

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/bridge"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestBrowserReview(t *testing.T) {
	inTabs(t, map[string]func(*page){
		"marks both moves on the table":      marksBothMoves,
		"steps by keys and by touch":         stepsByKeysAndTouch,
		"adds small costs up":                addsSmallCostsUp,
		"speaks of none, one and many":       speaksOfAnyNumberOfChoices,
		"walks through a game drawn as text": walksThroughText,
		"keeps the result while it works":    keepsTheResultWhileWorking,
		"keeps the result through trouble":   keepsTheResultThroughTrouble,
	})
}

func TestBrowserReviewOfEveryGame(t *testing.T) {
	tests := map[string]func(*page){}
	for game, players := range map[string]int{"trash": 6, "war": 5, "traders": 6, "toss": 2, "kuhn": 2, "leduc": 2} {
		tests[game] = func(p *page) { walksThrough(p, game, players) }
	}
	inTabs(t, tests)
}

const working = ".working[role=progressbar]"

var smallPhone = screen{"small-phone", 360, 640}

// review opens it by its key, and waits for as long as it is being made.
func (p *page) review() {
	p.t.Helper()
	p.await(over)
	p.press("r")
	eval[chromedp.Void](p, `async (working) => {
		while (document.querySelector(working)) await new Promise((resolve) => setTimeout(resolve, 100));
	}`, working)
	p.await(reviewed)
}

// finishBy plays a new table to its end.
func (h *host) finishBy(request object, choose func(seen) env.Action) seen {
	at := h.sit(request)
	for at.Result == nil {
		at = h.move(at, choose(at))
	}
	return at
}

func firstMove(at seen) env.Action { return at.Moves[0].Action }

// garbled finds what is not in a player's words.
var garbled = regexp.MustCompile(`.{0,40}([Ss]eat \d|undefined|NaN|null).{0,40}`)

func walksThrough(p *page, game string, players int) {
	h := newHost(p.t, Config{Cache: p.t.TempDir()})
	request := object{"game": game, "rules": object{"players": players}}
	p.join(h, h.reach(request, func(at seen) bool { return at.Result == nil }))
	hinted := eval[[]bool](p, script("hints.js"), 3)
	p.review()
	p.says(".summary", "You made", "compared with")
	if entries := p.texts(".summary li"); len(slices.Compact(slices.Sorted(slices.Values(entries)))) < len(entries) {
		p.t.Errorf("%s: two of these read alike: %q", game, entries)
	}
	pages := eval[[]struct{ All, Verdict string }](p, `() => {
		const read = () => ({all: document.body.innerText, verdict: document.querySelector(".verdict")?.textContent});
		const pages = [read()];
		const next = document.querySelector("#next");
		while (next.ariaDisabled === "false") {
			next.click();
			pages.push(read());
		}
		return pages;
	}`)
	if len(pages) != 1+len(hinted) {
		p.t.Fatalf("%s: %d choices have %d pages", game, len(hinted), len(pages))
	}
	for i, shown := range pages {
		if wrong := garbled.FindString(shown.All); wrong != "" {
			p.t.Errorf("%s, page %d, says %q", game, i, wrong)
		}
		if i > 0 && (strings.HasPrefix(shown.Verdict, "You followed the hint.") != hinted[i-1] ||
			hinted[i-1] && strings.Contains(shown.All, "Blunder")) {
			p.t.Errorf("%s, choice %d: hinted is %v, and the verdict %q", game, i, hinted[i-1], shown.Verdict)
		}
	}
	p.press("1") // the costliest, or else it stays at the last
	for _, size := range []screen{smallPhone, landscape, desktop} {
		p.resize(size)
		p.look("review-" + game + "-" + size.name)
	}
}

func marksBothMoves(p *page) {
	h := newHost(p.t, badHints())
	at, fold := h.foldKing(false)
	p.join(h, at)
	then := p.text(".felt .card, .felt .plate")
	p.move(func() { p.click(fmt.Sprintf(".move[data-action='%d']", fold)) })
	p.review()
	p.says(".summary", "You made one choice, and it was a blunder.", "It cost about 3 chips",
		"Your costliest move")
	p.click(".summary li button")
	p.says(".felt .played", "Fold")
	p.says(".felt .better", "Call")
	p.says(".account", "Choice 1 of 1", "Your move: Fold", "Better: Call", "Blunder: it cost about 3 chips")
	if now := p.text(".felt .card, .felt .plate"); now != then {
		p.t.Errorf("the table had %q, and the review has %q", then, now)
	}
	p.lacks(".felt [role=button]")

	at, fold = h.foldKing(true)
	p.join(h, h.move(at, fold))
	p.review()
	p.says(".summary", "You made one choice, and followed the hint.")
	p.press(kb.End)
	p.says(".verdict", "You followed the hint. It still cost about 3 chips")
	p.lacks(".blunder")
}

func stepsByKeysAndTouch(p *page) {
	h := newHost(p.t, Config{Game: "toss"})
	end := h.finishBy(object{}, firstMove)
	n := end.MovesMade
	isAt := func(choice int) {
		p.t.Helper()
		p.await("#prompt", fmt.Sprintf("Choice %d of %d.", choice, n))
	}
	p.join(h, end)
	result := p.text("#prompt")
	p.click("#help")
	p.says("dialog[open]", "Review (R)")
	p.press(kb.Escape)
	p.review()
	p.says(".summary h2", result)
	for _, c := range []struct {
		key    string
		choice int
	}{{kb.ArrowRight, 1}, {kb.ArrowRight, 2}, {kb.End, n}, {kb.ArrowRight, n}, {kb.ArrowLeft, n - 1}} {
		p.press(c.key)
		isAt(c.choice)
	}
	p.press(kb.Home)
	p.await(reviewed)
	p.press(kb.Escape)
	p.says(over+" #prompt", result)

	p.resize(smallPhone)
	p.tapAt(p.find("#ask-review"), time.Second)
	p.await(reviewed)
	next := p.find("#next")
	for i, gap := range []time.Duration{time.Second, 150 * time.Millisecond, 150 * time.Millisecond} {
		p.tapAt(next, gap)
		isAt(i + 1)
	}
	p.tapAt(p.find(".bar:nth-of-type(7)"), time.Second)
	isAt(7)
	p.tapAt(p.find("#to-summary"), time.Second)
	p.await(reviewed)
	p.tapAt(p.find("#close-review"), time.Second)
	p.await(over+" #prompt", result)
}

// Refusing a usable discard costs a ladder about 1% of a win.
func addsSmallCostsUp(p *page) {
	h := newHost(p.t, Config{Game: "trash", Cache: p.t.TempDir()})
	p.join(h, h.finishBy(object{"rules": object{"match": "ladder"}}, func(at seen) env.Action {
		if i := slices.IndexFunc(at.Moves, func(m bridge.Move) bool { return m.Name == "stock" }); i >= 0 {
			return at.Moves[i].Action
		}
		return h.hinted(at)
	}))
	p.review()
	p.t.Log(p.text(".summary"))
	p.says(".total", "Together they cost about", "of a win")
	p.says(".summary", "Your 5 costliest moves", "You: Draw from the stock", "from the discards")
	p.press("5")
	p.says(".verdict", "cost about")
	p.await(".felt [data-spot=stock] .played")
	p.await(".felt [data-spot=discards] .better")
}

func speaksOfAnyNumberOfChoices(p *page) {
	h := newHost(p.t, Config{Cache: p.t.TempDir()})
	p.join(h, h.sit(object{"game": "toss"}))
	hinted := eval[[]bool](p, script("hints.js"), 1000)
	p.review()
	p.says(".summary", fmt.Sprintf("You made %d choices, and followed the hint every time.", len(hinted)))
	p.says(".total", "lost nothing")
	p.lacks(".summary li")

	short := object{"game": "trash", "rules": object{"slots": 1}}
	p.join(h, h.reach(short, func(at seen) bool { return at.Result != nil && at.MovesMade == 0 }))
	p.review()
	p.says(".summary", "You had no choice to make")
	p.lacks(".total, .costs, .method")
	p.press(kb.End)
	p.look("review-none")
	p.click("#close-review")
	p.await(over)
}

func walksThroughText(p *page) {
	h := newHost(p.t, serving(p.t, gametest.Scoring))
	for _, hasCosts := range []bool{true, false} {
		at := h.sit(object{"seat": 0})
		if !hasCosts {
			table := must(h.tables.get(at.ID))
			table.game = withoutWorlds{table.game}
		}
		p.join(h, at)
		then := p.text(".felt .view")
		p.finish()
		p.review()
		p.says(".summary", "You scored", "You made one choice")
		if hasCosts {
			p.says(".summary", "compared with Random's play", "no better player yet")
		} else {
			p.says(".summary", "Random makes it too", "cannot tell what a move cost")
			p.lacks(".summary li, .method")
		}
		p.press(kb.ArrowRight)
		p.says(".felt .view", then)
		p.says(".marks", "Your move: ")
		p.look(fmt.Sprint("review-text-", hasCosts))
	}
}

// holdWalks has each request for a walk wait for some progress to tell. It also says when the page gives one up.
func (h *host) holdWalks() (answers chan progress, abandoned chan struct{}) {
	answers, abandoned = make(chan progress), make(chan struct{}, 10)
	meddle := func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/walk") {
			next.ServeHTTP(w, r)
			return
		}
		select {
		case answer := <-answers:
			must(0, writeJSON(w, http.StatusOK, object{"progress": answer}))
		case <-r.Context().Done():
			abandoned <- struct{}{}
		}
	}
	h.meddle.Store(&meddle)
	return answers, abandoned
}

func keepsTheResultWhileWorking(p *page) {
	h := newHost(p.t, Config{Game: "toss"})
	for _, leave := range []func(){
		func() { p.click("#leave") },
		func() { eval[chromedp.Void](p, "() => history.back()") },
	} {
		p.enter(h)
		p.deal("toss")
		p.await(running)
		p.finish()
		result := p.text("#prompt")
		answers, abandoned := h.holdWalks()
		p.click("#ask-review")
		answers <- progress{"learning", 0.4}
		p.await(over+" "+working, "40%")
		p.says("#prompt", result)
		p.look("review-working")
		leave()
		p.await(inLobby)
		<-abandoned
		p.lacks("dialog[open], .walk, #alert:not(:empty)")
	}
}

func keepsTheResultThroughTrouble(p *page) {
	h := newHost(p.t, Config{Game: "toss"})
	p.join(h, h.finishBy(object{}, firstMove))
	fails := func(message string) {
		p.t.Helper()
		result := p.text("#prompt")
		p.click("#ask-review")
		p.await(over+" #alert", message)
		p.says("#prompt", result)
	}
	failure := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { writeError(w, errors.New("it failed")) }
	h.meddle.Store(&failure)
	fails("The review failed")
	h.meddle.Store(nil)
	p.review()
	p.press("r")
	p.lacks(".walk, #alert:not(:empty)")

	p.join(h, h.finishBy(object{}, firstMove))
	h.stop()
	fails("does not answer")
	h.startAgain()
	fails("cannot be reviewed any more")
	p.move(func() { p.click("#again") })
}
