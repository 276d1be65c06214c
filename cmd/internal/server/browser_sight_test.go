//go:build bindings

package server

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
)

// Each game is looked at where it offers many moves, with a hint, and again at its end.
func TestBrowserSight(t *testing.T) {
	weak := []string{"trained@strength=0.1"}
	tests := map[string]func(*page){"lobby": showsTheLobby, "long names": fitsLongNames}
	for _, c := range []struct {
		game           string
		players, moves int
	}{{"trash", 6, 7}, {"trash", 2, 7}, {"war", 5, 12}, {"traders", 6, 6}, {"toss", 2, 3}, {"leduc", 2, 3}} {
		name := fmt.Sprint(c.game, c.players)
		tests[name] = func(p *page) {
			h := newHost(p.t, Config{Game: c.game})
			request := object{"rules": object{"players": c.players}}
			if c.players > 2 {
				request["opponents"] = weak
			}
			p.join(h, h.reach(request, func(at seen) bool { return at.MovesMade > c.moves/4 && len(at.Moves) >= c.moves }))
			p.lookAround(name)
			p.press("h")
			p.await(".move.advised")
			p.lookAround(name + "-hint")
			if c.game == "war" {
				p.join(h, h.reach(request, func(at seen) bool { return offers(at, "take") && len(at.Moves) > 3 }))
				p.lookAround(name + "-defence")
			}
			p.join(h, h.reach(request, func(at seen) bool { return at.Result != nil }))
			p.lookAround(name + "-end")
		}
	}
	inTabs(t, tests)
}

// lookAround looks at the page on small phones, either way up, and on a desktop.
func (p *page) lookAround(name string) {
	p.t.Helper()
	for _, size := range [][2]int64{{320, 568}, {375, 553}, {360, 640}, {740, 360}, {844, 390}, {1280, 800}} {
		p.resize(screen{width: size[0], height: size[1]})
		p.look(fmt.Sprintf("%s-%dx%d", name, size[0], size[1]))
	}
}

func showsTheLobby(p *page) {
	p.enter(newHost(p.t, Config{}))
	p.fill("war", "rule:players", "3")
	p.lookAround("lobby")
}

func fitsLongNames(p *page) {
	var refs []*agents.Ref
	var names []string
	for _, word := range strings.Fields("first second third fourth fifth") {
		names = append(names, "./runs/trash-with-a-long-name-"+word)
		refs = append(refs, randomPolicy(p.t, "trash", names[len(names)-1]))
	}
	h := newHost(p.t, Config{Agents: refs})
	request := object{"rules": object{"players": 6}, "opponents": names}
	p.join(h, h.reach(request, func(at seen) bool { return len(at.Moves) > 5 }))
	p.lookAround("long-names")
}
