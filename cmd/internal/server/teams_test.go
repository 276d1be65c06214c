package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/pairtest"
)

func TestAPlayerHasOneSeatOfATeam(t *testing.T) {
	s := start(t, Config{Game: "pairs"})
	s.call("GET /v1/games", nil).is(http.StatusOK, `"teams":[0,1,0,1]`, `"agents":["random","simple","expert"]`, `"default_agent":"expert"`)
	for want, request := range map[string]object{
		"[expert  expert expert]":        {"seat": 1},
		"[simple  simple simple]":        {"seat": 1, "opponents": []string{"simple"}},
		"[simple  simple expert]":        {"seat": 1, "opponents": []string{"simple"}, "partner": "expert"},
		"[random  simple expert simple]": {"seat": 1, "opponents": []string{"simple", "random"}, "partner": "expert", "rules": object{"players": 5}},
		"[ simple simple]":               {"seat": 0, "opponents": []string{"simple"}, "partner": "expert", "rules": object{"players": 3}},
	} {
		if have := fmt.Sprint(s.sit(request).Agents); have != want {
			t.Errorf("%v seats %s, want %s", request, have, want)
		}
	}

	at := s.sit(object{"seat": 2, "opponents": []string{"simple"}, "partner": "expert"})
	hint := decoded[answer](s.call("GET /v1/tables/"+at.ID+"/hint", nil))
	if end := s.move(at, hint.Action); hint.Agent != "expert" || fmt.Sprint(end.Teams, end.Result.Rewards) != "[0 1 0 1] [1 -1 1 -1]" {
		t.Errorf("the hint %+v ends in %+v", hint, end.Result)
	}

	for want, request := range map[string]object{
		"too many for 2 teams":    {"opponents": []string{"simple", "expert", "simple"}},
		"needs a game with teams": {"partner": "expert", "rules": object{"players": 2}},
		"partner: agent":          {"partner": "exprt"},
	} {
		s.call("POST /v1/tables", request).is(http.StatusBadRequest, want)
	}
}

func seatsAPartner(p *page) {
	h := newHost(p.t, Config{Game: "pairs"})
	p.enter(h)
	for _, c := range [][2]string{{"2", "opponent"}, {"6", "partner opponent opponent"}, {"4", "partner opponent"}} {
		p.fill("pairs", "rule:players", c[0])
		p.await(inLobby)
		if have := eval[string](p, `() => [...document.querySelectorAll("[name=partner], [name=opponent]")].map((e) => e.name).join(" ")`); have != c[1] {
			p.t.Errorf("for %s players the lobby asks for %q, want %q", c[0], have, c[1])
		}
	}
	p.look("pairs-lobby")
	p.deal("pairs", "seat", "0", "opponent", "random", "partner", "simple")
	p.await(running)
	if have := strings.Join(p.table(h).Agents, ","); have != ",random,simple,random" || p.count(".partner") != 1 {
		p.t.Errorf("the seats are %s, with %d shown as partners", have, p.count(".partner"))
	}
	p.says(".plate:has(.partner)", "PartnerSimple")
	p.move(func() { p.click(fmt.Sprintf(".move[data-action='%d']", pairtest.Fold)) })
	p.await(over)
	p.look("pairs-end")
	want := map[float64]string{1: "Your team won!", 0: "Your team shares the win.", -1: "Your team lost to Random A and Random B."}
	p.says("#prompt", want[p.table(h).Result.Rewards[0]])
}
