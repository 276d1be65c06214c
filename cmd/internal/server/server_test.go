package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestOtherSitesAreKeptOut(t *testing.T) {
	const allow = "Access-Control-Allow-Origin"
	s := start(t, Config{Game: "toss", Origins: []string{"HTTP://localhost:3000/"}, Hosts: []string{"Cards.example"}})
	for _, host := range []string{"localhost:8080", "[::1]:8080", "cards.example.:80"} {
		s.call("GET /", nil, "Host", host).is(http.StatusOK, "<title>trashgym")
	}
	for _, host := range []string{"rebound.example", "localhost.example", "127.0.0.1.example:8080"} {
		s.call("GET /v1/games", nil, "Host", host).is(http.StatusForbidden, "--allow-host")
	}
	s.call("POST /v1/tables", "{}", "Origin", s.url).is(http.StatusOK)
	s.call("POST /v1/tables", "{}", "Origin", "null").is(http.StatusForbidden, "--cors")
	s.call("POST /v1/tables", "{}", "Origin", "http://localhost:3001", "Sec-Fetch-Site", "same-site").is(http.StatusForbidden, "--cors")
	if h := s.call("GET /v1/games", nil, "Origin", "https://other.example").header; h.Get(allow) != "" {
		t.Errorf("any page may read the answers: %v", h)
	}
	for route, status := range map[string]int{"OPTIONS /v1/tables": http.StatusNoContent, "POST /v1/tables": http.StatusOK} {
		if h := s.call(route, "{}", "Origin", "http://localhost:3000", "Sec-Fetch-Site", "cross-site").is(status).header; h.Get(allow) != "http://localhost:3000" {
			t.Errorf("%s: %v", route, h)
		}
	}
	if policy := s.call("GET /", nil).header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the page's policy is %q", policy)
	}
	start(t, Config{Game: "toss", Origins: []string{"*"}, Hosts: []string{"*"}}).
		call("POST /v1/tables", "{}", "Host", "any.example", "Origin", "https://other.example").is(http.StatusOK)
}

func TestNewRefusesWhatItCannotServe(t *testing.T) {
	for want, c := range map[string]Config{
		"origin \"example.com\"": {Origins: []string{"example.com"}},
		"origin \"http://a/b\"":  {Origins: []string{"http://a/b"}},
		"host \"http://a\"":      {Hosts: []string{"http://a"}},
		"does not play kuhn":     {Game: "kuhn", Agents: open("simple")},
		"impossible":             {Agents: []*agents.Ref{randomPolicy(t, "war", "./p@level=impossible")}},
		"another game":           {Game: "toss", Agents: []*agents.Ref{randomPolicy(t, "war", "./p")}},
	} {
		if _, err := New(c); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input that says %s", err, want)
		}
	}
}

func TestAnAgentIsServedForTheGamesThatItPlays(t *testing.T) {
	s := start(t, Config{Agents: append(open("expert", "expert"), randomPolicy(t, "kuhn", "./mine"))})
	s.call("GET /v1/agents", nil).is(http.StatusOK, `[{"name":"expert","games":["kuhn","leduc","pairs","toss","traders","trash","war"]},{"name":"./mine","games":["kuhn"]}]`)
	s.call("POST /v1/tables", object{"game": "war", "opponents": []string{"simple"}}).is(http.StatusBadRequest, "not served")
}

func TestOpenAPIDescribesEveryRoute(t *testing.T) {
	s := start(t, Config{})
	document := s.call("GET /openapi.json", nil).is(http.StatusOK)
	compiler := jsonschema.NewCompiler()
	must(0, compiler.AddResource("openapi.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(document.body)))))
	untried := s.routes()
	try := func(pattern, id string, body any) reply {
		t.Helper()
		delete(untried, pattern)
		method, path, _ := strings.Cut(pattern, " ")
		check := func(part string, data []byte) {
			at := fmt.Sprintf("openapi.json#/paths/%s/%s/%s/content/application~1json/schema",
				url.PathEscape(strings.ReplaceAll(path, "/", "~1")), strings.ToLower(method), part)
			if err := must(compiler.Compile(at)).Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(data)))); err != nil {
				t.Errorf("%s: %v", pattern, err)
			}
		}
		if body != nil {
			check("requestBody", must(json.Marshal(body)))
		}
		r := s.call(strings.Replace(pattern, "{id}", id, 1), body).is(http.StatusOK)
		check("responses/200", r.body)
		return r
	}
	for _, pattern := range []string{"GET /v1/games", "GET /v1/agents", "GET /healthz", "GET /openapi.json"} {
		try(pattern, "", nil)
	}
	for _, game := range []string{"trash", "war", "traders", "toss"} {
		try("POST /v1/act", "", object{"game": game, "agent": "simple", "seed": "1", "view": firstView(gametest.New(t, game))})
		try("POST /v1/rules", "", object{"game": game, "rules": object{"players": 2}})
		at := decoded[seen](try("POST /v1/tables", "", object{"game": game, "seat": 0, "rules": object{"players": 2}, "opponents": []string{"simple"}}))
		try("GET /v1/tables/{id}/hint", at.ID, nil)
		try("POST /v1/tables/{id}/moves", at.ID, object{"action": at.Moves[0].Action, "moves_made": 0})
		try("DELETE /v1/tables/{id}", at.ID, nil)
		try("GET /v1/tables/{id}", s.playOut(object{"game": game})[0].ID, nil)
	}
	finished := s.playOut(object{"game": "leduc"})[0].ID
	try("GET /v1/tables/{id}/review", finished, nil)
	try("GET /v1/tables/{id}/walk", finished, nil)
	if len(untried) > 0 {
		t.Errorf("these routes were not checked: %v", untried)
	}
}

func TestAStopLetsRequestsFinish(t *testing.T) {
	s := start(t, Config{Game: "toss"})
	body := must(json.Marshal(object{"view": firstView(gametest.New(t, "toss"))}))
	conn, in, err := s.begin(len(body))
	must(0, err)
	go s.stop()
	for { // until the port is closed
		probe, err := net.Dial("tcp", conn.RemoteAddr().String())
		if err != nil {
			break
		}
		must(0, probe.Close())
		time.Sleep(time.Millisecond)
	}
	must(conn.Write(body))
	s.receive(in).is(http.StatusOK, "pick_")
	must(0, conn.Close())
}

func TestAStalledRequestIsDropped(t *testing.T) {
	s := start(t, Config{Game: "toss"}, func(s *Server) { s.readTimeout = time.Second })
	conn, in, err := s.begin(100)
	must(0, err)
	s.receive(in).is(http.StatusRequestTimeout, "too long")
	must(0, conn.Close())
}
