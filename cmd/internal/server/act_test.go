package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestActGivesTheGoldenOutputs(t *testing.T) {
	if testing.Short() {
		t.Skip("it exports every shipped policy")
	}
	for _, f := range exporttest.Folders(t, export.ONNX, 100) {
		var cases []export.Case
		f.Read(t, export.GoldenFile, &cases)
		name := fmt.Sprintf("%s@level=%s@temperature=%v", filepath.Join(f.Dir, exporttest.PolicyFile), f.Level, f.Temperature)
		s := start(t, Config{Agents: open(name)})
		for i, c := range cases {
			got := decoded[answer](s.call("POST /v1/act", object{"view": c.View}))
			near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 && (a == 0) == (b == 0) }
			if !slices.EqualFunc(got.Probabilities, c.Probabilities, near) || !near(*got.Value, c.Value) || c.Probabilities[got.Action] == 0 {
				t.Fatalf("%s, case %d: got %+v, want %v and the value %v", name, i, got, c.Probabilities, c.Value)
			}
		}
	}
}

func TestEveryDefaultAgentAnswers(t *testing.T) {
	if testing.Short() {
		t.Skip("each strength is calibrated by matches")
	}
	s := start(t, Config{})
	games := decoded[[]gameInfo](s.call("GET /v1/games", nil))
	if len(games) != len(env.Definitions()) {
		t.Fatalf("%d games are served", len(games))
	}
	for _, g := range games {
		if slices.Contains(checkpoints.Games(), g.ID) && (g.DefaultAgent != "trained" || !slices.Contains(g.Agents, "trained@level=easy")) {
			t.Errorf("%s has the agents %v, and by default %s", g.ID, g.Agents, g.DefaultAgent)
		}
		view := firstView(gametest.New(t, g.ID))
		for _, name := range g.Agents {
			got := decoded[answer](s.call("POST /v1/act", object{"game": g.ID, "agent": name, "view": view}))
			states := g.ID != "pairs" // whose bots give no probabilities
			if !view.Legal().Has(got.Action) || got.Name != g.Actions[got.Action] || got.Agent != name ||
				states && got.Probabilities[got.Action] == 0 {
				t.Errorf("%s, %s: %+v", g.ID, name, got)
			}
		}
	}
}

func TestASeedFixesTheMove(t *testing.T) {
	s, view, chosen := start(t, Config{}), firstView(gametest.New(t, "toss")), map[env.Action]bool{}
	for seed := range uint64(20) {
		act := func(seed any) env.Action {
			return decoded[answer](s.call("POST /v1/act", object{"game": "toss", "agent": "random", "view": view, "seed": seed})).Action
		}
		a := act(math.MaxUint64 - seed)
		if chosen[a] = true; act(fmt.Sprint(math.MaxUint64-seed)) != a {
			t.Errorf("seed %d gave two moves", seed)
		}
	}
	if len(chosen) != view.Legal().Count() {
		t.Errorf("20 seeds gave only %v", chosen)
	}
}

func TestActRefusesByName(t *testing.T) {
	s, g := start(t, Config{}), gametest.New(t, "traders")
	view := string(must(json.Marshal(firstView(g))))
	with := func(old, replacement string) json.RawMessage {
		return json.RawMessage(strings.Replace(view, old, replacement, 1))
	}
	state, waiting := g.NewState(), g.NewView()
	state.Reset(1)
	state.Look(waiting, 1-state.Seat())
	marker := filepath.Join(t.TempDir(), "ran")

	for want, change := range map[string]object{
		"seats[0].cash":        {"view": with(`"cash":8`, `"cash":-8`)},
		"price is missing":     {"view": with(`"price":2,`, ``)},
		"hodl is":              {"view": with(`"hodl":false`, `"hodl":"no"`)},
		"decision":             {"view": waiting},
		"view: it is null":     {"view": nil},
		"game is missing":      {"game": ""},
		"the nearest is":       {"game": "tradres"},
		"game has a JSON numb": {"game": 3},
		"seed: ":               {"seed": -1},
		"rule players":         {"rules": object{"players": 9}},
		"takes game, agent":    {"veiw": 1},
		`\"exec:touch`:         {"agent": "exec:touch " + marker},
		`\"act.go\" is not`:    {"agent": "act.go"},
		`\"expert@x=1\" is no`: {"agent": "expert@x=1"},
	} {
		request := object{"game": "traders", "view": json.RawMessage(view)}
		maps.Copy(request, change)
		s.call("POST /v1/act", request).is(http.StatusBadRequest, want)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("a request ran a command")
	}
	s.call("POST /v1/act", `{"game":"war"}`).is(http.StatusBadRequest, "view is missing")
	s.call("POST /v1/act", "{\x00}\x00").is(http.StatusBadRequest, "UTF-16 without a byte-order mark")
	s.call("POST /v1/act", `{} {}`).is(http.StatusBadRequest, "not valid JSON at byte 4")
	s.call("POST /v1/act", `[]`).is(http.StatusBadRequest, "must be a JSON object")
	s.call("POST /v1/act", strings.Repeat(" ", maxBodyBytes+1)).is(http.StatusRequestEntityTooLarge, "limit")
	s.call("POST /v1/act", "\ufeff{\r\n\"game\": \"Traders\", \"view\": "+view+"}\r\n").is(http.StatusOK)
}

func TestSearchIsToldTheRules(t *testing.T) {
	s := start(t, Config{Game: "war", Agents: []*agents.Ref{randomPolicy(t, "war", "search@simulations=4@policy=./p")}})
	request := object{"view": firstView(gametest.New(t, "war", "players=3"))}
	s.call("POST /v1/act", request).is(http.StatusBadRequest, "rules: ")
	request["rules"] = object{"players": 3}
	s.call("POST /v1/act", request).is(http.StatusOK)
}

func TestAProgramIsRestartedAfterItFails(t *testing.T) {
	// It answers one request, and then prints something that the client must not see.
	script := `read -r request; echo '{"action": 0}'; read -r request; echo private`
	path := filepath.Join(t.TempDir(), "bot.sh")
	must(0, os.WriteFile(path, []byte(script), 0o644))
	s := start(t, Config{Game: "toss", Agents: open(fmt.Sprintf("exec:%q %q", testenv.Program(t, "sh"), path))})
	request := object{"view": firstView(gametest.New(t, "toss"))}
	s.call("POST /v1/act", request).is(http.StatusOK, "pick_paper")
	if failed := s.call("POST /v1/act", request).is(http.StatusInternalServerError); strings.Contains(string(failed.body), "private") {
		t.Errorf("the client was sent %s", failed.body)
	}
	s.call("POST /v1/act", request).is(http.StatusOK, "pick_paper")
}

func TestASpareAnswerIsNeverServed(t *testing.T) {
	script := `while read -r request; do printf '{"action": 0}\n{"action": 1}\n'; done`
	path := filepath.Join(t.TempDir(), "bot.sh")
	must(0, os.WriteFile(path, []byte(script), 0o644))
	s := start(t, Config{Game: "toss", Agents: open(fmt.Sprintf("exec:%q %q", testenv.Program(t, "sh"), path))})
	for range 2 {
		s.call("POST /v1/act", object{"view": firstView(gametest.New(t, "toss"))}).is(http.StatusInternalServerError)
	}
}

// FuzzRequests checks that no body makes the server fail, or answer with anything but JSON.
func FuzzRequests(f *testing.F) {
	const act, table, move = 0, 1, 2
	s := must(New(Config{}))
	s.seed = func() uint64 { return 1 }
	for _, d := range env.Definitions() {
		f.Add(uint8(act), must(json.Marshal(object{"game": d.ID, "seed": "7", "view": firstView(gametest.New(f, d.ID))})))
		f.Add(uint8(table), must(json.Marshal(object{"game": d.ID, "seat": 1, "opponents": []string{"random"}, "rules": gametest.New(f, d.ID).Spec().Rules})))
	}
	f.Add(uint8(table), []byte(`{"game":"trash","rules":{"wilds":["J","Q"],"players":3,"jokers":true,"slots":null}}`))
	f.Add(uint8(move), []byte(`{"action":1,"moves_made":0}`))
	f.Add(uint8(move), []byte(`{"action":-9223372036854775808}`))
	f.Fuzz(func(t *testing.T, route uint8, body []byte) {
		clear(s.tables.tables)
		id := must(s.tables.add(must(s.deal(tableRequest{Game: "toss"}))))
		path := [...]string{act: "/v1/act", table: "/v1/tables", move: "/v1/tables/" + id + "/moves"}[route%3]
		w := httptest.NewRecorder()
		s.handler.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "http://localhost"+path, strings.NewReader(string(body))))
		if w.Code >= http.StatusInternalServerError || !json.Valid(w.Body.Bytes()) {
			t.Errorf("status %d: %s", w.Code, w.Body)
		}
	})
}
