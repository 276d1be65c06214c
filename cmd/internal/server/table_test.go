package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// A second table, played here by the same seed, shows what the player may know and when.
func TestThePlayerIsSentOnlyWhatTheSeatSaw(t *testing.T) {
	const seed, seat = 0x0123456789abcdef, 1
	s := start(t, Config{}, func(s *Server) { s.seed = func() uint64 { return seed } })
	for id, players := range map[string]int{"trash": 3, "war": 3, "traders": 4, "toss": 2, "leduc": 2} {
		g, bot := gametest.New(t, id, fmt.Sprint("players=", players)), must(bots.New(id, "random"))
		state, view, log := g.NewState(), g.NewView(), new(env.Log)
		state.(env.Narrator).SetLog(log)
		state.Reset(env.Derive(seed, dealStream))

		at := s.sit(object{"game": id, "seat": seat, "rules": object{"players": players}, "opponents": []string{"random"}})
		for steps, moves := uint64(0), 0; ; steps++ {
			var chance env.Rand
			chance.Seed(env.Derive(seed, agentStream, steps))
			if other := state.Seat(); other != seat && other != env.NoSeat {
				state.Look(view, other)
				must(0, state.Step(must(bot.Act(t.Context(), view, rand.New(&chance)))))
				continue
			}
			state.Look(view, seat)
			events := log.Seen(seat, 0)
			if !bytes.Equal(at.View, must(json.Marshal(view))) || at.Text != view.String() || at.MovesMade != moves ||
				!slices.Equal(at.Events, events) || len(at.Moves) != view.Legal().Count() {
				t.Fatalf("%s, move %d: got %s and %v, want %v and %v", id, moves, at.Text, at.Events, view, events)
			}
			body := s.call("GET /v1/tables/"+at.ID, nil).is(http.StatusOK).body
			for _, secret := range []any{"seed", uint64(seed), env.Derive(seed, dealStream)} {
				if bytes.Contains(body, fmt.Append(nil, secret)) {
					t.Fatalf("%s: the table shows %v", id, secret)
				}
			}
			if (at.Result != nil) != (state.Status() != env.Running) {
				t.Fatalf("%s is %v, with the result %v", id, state.Status(), at.Result)
			}
			if at.Result != nil {
				break
			}
			a := view.Legal().Nth(chance.IntN(view.Legal().Count()))
			log.Clear()
			must(0, state.Step(a))
			at, moves = s.move(at, a), moves+1
		}
	}
}

func TestTableRequests(t *testing.T) {
	s := start(t, Config{Game: "war", Rules: env.Rules{"Max-Turns": "1e2"}})
	at := s.sit(object{"seat": 2, "rules": object{"players": 4}, "opponents": []string{"random", "simple"}})
	if want := []string{"simple", "simple", "", "random"}; !slices.Equal(at.Agents, want) || at.Rules["max_turns"] != "100" {
		t.Errorf("the table has %q and %v", at.Agents, at.Rules)
	}
	s.call("GET /v1/games", nil).is(http.StatusOK, `"rules":{"max_turns":"100"}`)
	for want, request := range map[string]object{
		"seat is 2":           {"seat": 2},
		"too many":            {"opponents": []string{"random", "random"}},
		"opponents[0]":        {"opponents": []string{"./policy.safetensors"}},
		"max_turns is 100000": {"rules": object{"max_turns": 100_000}},
		"not served":          {"game": "trash"},
	} {
		s.call("POST /v1/tables", request).is(http.StatusBadRequest, want)
	}

	path := "/v1/tables/" + at.ID
	hint := decoded[answer](s.call("GET "+path+"/hint", nil))
	s.call("POST "+path+"/moves", object{}).is(http.StatusBadRequest, "action is missing")
	s.call("POST "+path+"/moves", object{"action": -1}).is(http.StatusBadRequest, "not legal")
	s.move(at, hint.Action)
	s.call("POST "+path+"/moves", object{"action": hint.Action, "moves_made": 0}).is(http.StatusConflict, "moves_made")
	s.call("DELETE "+path, nil).is(http.StatusOK)
	s.call("GET "+path, nil).is(http.StatusNotFound, "no such table")
}

func TestATableKeepsWhatWasChosenApartFromWhatItCameTo(t *testing.T) {
	s := start(t, Config{Game: "trash"})
	chosen := object{"rules": object{"preset": "locked", "players": 5}}
	before, at := decoded[preview](s.call("POST /v1/rules", chosen)), s.sit(chosen)
	if before.Players != 5 || before.Rules["decks"] != "2" || !maps.Equal(before.Rules, at.Rules) || s.tables.count() != 1 {
		t.Errorf("the preview is %v, and the table has %v", before, at.Rules)
	}
	if got := string(must(json.Marshal(at.Request))); got != `{"game":"trash","rules":{"players":"5","preset":"locked"}}` {
		t.Errorf("the request is %s", got)
	}
	s.call("POST /v1/rules", object{"rules": object{"players": 6, "decks": 1}}).is(http.StatusBadRequest, "add a deck")
}

func TestAMoveThatIsSentAgainIsMadeOnce(t *testing.T) {
	s := start(t, Config{Game: "toss"})
	at := s.sit(object{})
	route, move := "POST /v1/tables/"+at.ID+"/moves", object{"action": at.Moves[0].Action, "moves_made": 0, "request_id": "a"}
	if first, again := s.call(route, move).is(http.StatusOK), s.call(route, move); !bytes.Equal(first.body, again.body) {
		t.Errorf("the move gave %s, and then %s", first.body, again.body)
	}
	move["request_id"] = "b"
	s.call(route, move).is(http.StatusConflict, "moves_made")
	move["request_id"] = strings.Repeat("b", maxRequestID+1)
	s.call(route, move).is(http.StatusBadRequest, "request_id")
}

func TestTheListedTurnLimitIsTheOneInForce(t *testing.T) {
	for limit, rules := range map[int]env.Rules{maxTurns: nil, 50_000: {"max_turns": "50000"}} {
		s := start(t, Config{Game: "war", Rules: rules})
		s.call("GET /v1/games", nil).is(http.StatusOK, fmt.Sprintf(`"values":"1 to %d"`, limit))
		s.sit(object{"rules": object{"max_turns": limit}})
		s.call("POST /v1/tables", object{"rules": object{"max_turns": limit + 1}}).is(http.StatusBadRequest, "the limit")
	}
}

func TestAHintIsTheFavouriteMove(t *testing.T) {
	s := start(t, Config{Agents: []*agents.Ref{randomPolicy(t, "toss", "./p")}})
	for at := s.sit(object{}); at.Result == nil; {
		hint := decoded[answer](s.call(fmt.Sprintf("GET /v1/tables/%s/hint?moves_made=%d", at.ID, at.MovesMade), nil))
		if hint.Probabilities[hint.Action] != slices.Max(hint.Probabilities) || !slices.Contains(at.Moves, hint.Move) {
			t.Errorf("the hint is %v of %v", hint.Move, hint.Probabilities)
		}
		at = s.move(at, hint.Action)
		s.call("GET /v1/tables/"+at.ID+"/hint?moves_made=0", nil).is(http.StatusConflict, "moves_made")
	}
}

func TestATableRemembersItsEvents(t *testing.T) {
	s := start(t, Config{Game: "war"})
	all := s.playOut(object{})
	var want []env.Event
	for _, at := range all {
		want = append(want, at.Events...)
	}
	at := decoded[seen](s.call("GET /v1/tables/"+all[0].ID, nil))
	if got := slices.Concat(at.EarlierEvents, at.Events); !slices.Equal(got, want) || at.EventsCut {
		t.Errorf("%d events are kept of %d", len(got), len(want))
	}
	var long history
	if long.add(make([]env.Event, maxHistory+1)); !long.cut() || len(long.latest()) != maxHistory || len(long.earlier()) != 0 {
		t.Errorf("a history that overflowed has %d and %d events", len(long.earlier()), len(long.latest()))
	}
}

func TestAPolicyWarnsOfOtherRules(t *testing.T) {
	s := start(t, Config{Agents: []*agents.Ref{randomPolicy(t, "war", "./p")}})
	usual, crowded := s.sit(object{}), s.sit(object{"rules": object{"players": 3}, "opponents": []string{"./p", "./p"}})
	if len(usual.Warnings) != 0 || len(crowded.Warnings) != 1 {
		t.Errorf("the warnings are %q and %q", usual.Warnings, crowded.Warnings)
	}
}

func TestAFullLobbyGivesUpOnlyFinishedGames(t *testing.T) {
	s := start(t, Config{Game: "toss", MaxTables: 2})
	running, over := s.sit(object{}), s.playOut(object{})[0]
	s.call("GET /v1/tables/"+over.ID+"/hint", nil).is(http.StatusConflict, "over")
	s.sit(object{})
	s.call("POST /v1/tables", object{}).is(http.StatusTooManyRequests, "all 2 tables")
	s.call("GET /v1/tables/"+running.ID, nil).is(http.StatusOK)
	s.call("GET /metrics", nil).is(http.StatusOK, "trashgym_serve_open_tables 2\n", `trashgym_serve_requests_total{code="429",route="POST /v1/tables"} 1`)
	if bytes.Contains(s.call("GET /metrics", nil).body, []byte(running.ID)) {
		t.Error("the metrics show a table's ID")
	}
}

func TestIdleTablesExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLobby(2, time.Hour)
		used, left := must(l.add(new(table))), must(l.add(new(table)))
		for range 2 {
			time.Sleep(40 * time.Minute)
			must(l.get(used))
		}
		if _, err := l.get(left); err == nil {
			t.Error("a table outlasted its hour")
		}
		if must(l.add(new(table))); l.count() != 2 {
			t.Errorf("%d tables are open", l.count())
		}
	})
}
