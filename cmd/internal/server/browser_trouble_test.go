//go:build bindings

package server

import (
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/trashgym/trashgym/env"
)

func TestBrowserTrouble(t *testing.T) {
	inTabs(t, map[string]func(*page){
		"asks before it ends a game":    asksBeforeEndingAGame,
		"keeps all through a reload":    keepsAllThroughAReload,
		"outlives a restart":            outlivesARestart,
		"recovers from a lost reply":    recoversFromALostReply,
		"tells of a reply that hangs":   tellsOfAHangingReply,
		"recovers from a failing agent": recoversFromAFailure,
		"follows another tab":           followsAnotherTab,
	})
}

const gone = "[data-state=gone]"

func (p *page) hasMade(h *host, want int) {
	p.t.Helper()
	if made := p.table(h).MovesMade; made != want {
		p.t.Errorf("%d moves were made, want %d", made, want)
	}
}

func asksBeforeEndingAGame(p *page) {
	h := newHost(p.t, Config{Game: "toss"})
	p.join(h, h.sit(object{}))
	p.click("#leave")
	p.says("dialog[open]", "End this game?")
	p.click("#stay")
	p.move(func() { p.click(".move") })
	p.hasMade(h, 1)
	p.click("#leave")
	p.click("#give-up")
	p.await(inLobby)
}

func keepsAllThroughAReload(p *page) {
	h := newHost(p.t, Config{Game: "war"})
	p.enter(h)
	p.deal("war", "rule:redraw", "immediate")
	p.await(running)
	p.playOn(8)
	p.choose("#pace", "1100")
	log, hand := p.texts("#log li"), p.text(".home")
	p.do(chromedp.Reload())
	p.await(running)
	if after := p.texts("#log li"); !slices.Equal(after, log) || p.text(".home") != hand {
		p.t.Errorf("a reload changed the log from %q to %q, or the hand", log, after)
	}
	p.says("#pace :checked", "Slow")
	p.click("#help")
	p.await("dialog[open]", "Redraw: immediate")
	p.enter(h)
	p.says("summary", "Redraw: immediate")
}

func outlivesARestart(p *page) {
	h, rules := newHost(p.t, Config{Game: "war"}), env.Rules{"players": "3", "redraw": "immediate"}
	p.enter(h)
	p.deal("war", "rule:players", "3", "rule:redraw", "immediate", "opponent", "simple")
	p.await(running)
	p.playOn(2)
	h.stop()
	p.click(".move")
	p.await("#alert", "does not answer")
	h.startAgain()
	p.await(gone+" #prompt", "This game is gone")
	p.lacks(".move, .offered, #hint, #alert:not(:empty)")
	p.look("gone")
	p.move(func() { p.click("#again") })
	if at := p.sent(h, rules); !slices.Contains(at.Agents, "simple") {
		p.t.Errorf("the opponents are %q", at.Agents)
	}

	h.stop()
	h.startAgain()
	p.do(chromedp.Reload())
	p.await(".lobby #alert", "This game is gone")
	p.click("#again")
	p.await(running)
	if at := p.table(h); !maps.Equal(at.Request.Rules.typed(), rules) {
		p.t.Errorf("after a reload the rules are %v", at.Request.Rules)
	}
}

// spoilOneMove makes the next move, and then lets spoil write the reply. Later requests wait for mended.
func (h *host) spoilOneMove(spoil func(http.ResponseWriter, *http.Request)) (mended chan struct{}) {
	var spoilt atomic.Bool
	mended = make(chan struct{})
	meddle := func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !spoilt.Swap(true) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			spoil(w, r)
			return
		}
		select {
		case <-mended:
			next.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}
	h.meddle.Store(&meddle)
	return mended
}

// recovers checks that a message is shown while a move has no answer, and no longer.
func (p *page) recovers(message string, spoil func(http.ResponseWriter, *http.Request)) {
	h := newHost(p.t, Config{Game: "toss"})
	p.join(h, h.sit(object{"seat": 0}))
	mended := h.spoilOneMove(spoil)
	p.click(".move")
	p.await("[data-state=waiting] #alert", message)
	p.move(func() { close(mended) })
	p.says("#prompt", "Aim the paper")
	p.lacks("#alert:not(:empty)")
	p.hasMade(h, 1)
}

func recoversFromALostReply(p *page) {
	p.recovers("does not answer", func(w http.ResponseWriter, _ *http.Request) {
		must(0, http.NewResponseController(w).Flush()) // with no byte at all, the browser would try again by itself
		panic(http.ErrAbortHandler)
	})
}

func tellsOfAHangingReply(p *page) {
	p.recovers("slow to answer", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
}

func recoversFromAFailure(p *page) {
	h := newHost(p.t, Config{Game: "toss"})
	p.join(h, h.sit(object{"seat": 0}))
	close(h.spoilOneMove(func(w http.ResponseWriter, _ *http.Request) { writeError(w, errors.New("it failed")) }))
	p.click(".move")
	p.await("[data-state=stale] #retry")
	p.lacks(".move, .offered")
	p.move(func() { p.click("#retry") })
	p.says("#prompt", "Aim the paper")
}

func followsAnotherTab(p *page) {
	other := newPage(p.ctx, p.t, desktop)
	h := newHost(p.t, Config{Game: "toss"})
	at := h.sit(object{"seat": 0})
	p.join(h, at)
	other.join(h, at)
	for i, late := range []string{".move", "#hint"} {
		other.move(func() { other.click(".move") })
		p.move(func() { p.click(late) })
		p.says("#alert", "another tab", "caught up")
		p.lacks(".advised")
		p.hasMade(h, i+1)
		if have, want := p.text("#prompt, #log"), other.text("#prompt, #log"); have != want || strings.Contains(p.text("main"), "moves_made") {
			p.t.Errorf("one tab says %q, and the other %q", have, want)
		}
	}
	p.move(func() { p.click(".move") })
	p.lacks("#alert:not(:empty)")

	other.click("#leave")
	other.click("#give-up")
	other.await(inLobby)
	p.click(".move")
	p.await(gone+" #again", "the same rules")
}
