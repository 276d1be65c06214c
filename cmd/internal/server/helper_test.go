package server

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(names ...string) (refs []*agents.Ref) {
	for _, name := range names {
		refs = append(refs, must(agents.Open(name)))
	}
	return refs
}

// randomPolicy returns a policy for the game, as an agent with this name.
func randomPolicy(t testing.TB, game, name string) *agents.Ref {
	p := must(policy.Parse(modeltest.File(t, modeltest.Random(gametest.New(t, game), 1))))
	return must(agents.OpenSealed(name, p))
}

// site is a running server, whose tables are dealt from the seeds 1, 2 and so on.
type site struct {
	*Server
	t    testing.TB
	url  string
	stop func() // and wait for it
}

func start(t testing.TB, c Config, adjust ...func(*Server)) *site {
	s, l := must(New(c)), must(loopback.Listen("0"))
	var seed atomic.Uint64
	s.seed = func() uint64 { return seed.Add(1) }
	for _, f := range adjust {
		f(s)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := s.Serve(ctx, l); err != nil {
			t.Error(err)
		}
	}()
	stop := func() {
		cancel()
		<-done
	}
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		stop()
	})
	return &site{s, t, "http://" + l.Addr().String(), stop}
}

// reply is what a request gave.
type reply struct {
	t      testing.TB
	route  string
	status int
	header http.Header
	body   []byte
}

type object = map[string]any

// call sends a route like "GET /healthz". A body that is not a string is sent as JSON.
// Headers are names and values in turn.
func (s *site) call(route string, body any, headers ...string) reply {
	text, ok := body.(string)
	if !ok && body != nil {
		text = string(must(json.Marshal(body)))
	}
	method, path, _ := strings.Cut(route, " ")
	req := must(http.NewRequest(method, s.url+path, strings.NewReader(text)))
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	r := s.read(http.DefaultClient.Do(req))
	r.route = route
	return r
}

// read gives a request that failed the status 0, with the error for a body.
func (s *site) read(response *http.Response, err error) reply {
	if err == nil {
		var body []byte
		body, err = io.ReadAll(response.Body)
		if err = cmp.Or(err, response.Body.Close()); err == nil {
			return reply{t: s.t, status: response.StatusCode, header: response.Header, body: body}
		}
	}
	return reply{t: s.t, body: []byte(err.Error())}
}

// begin sends the head of a request to /v1/act, and returns once the server waits for the body.
func (s *site) begin(size int) (net.Conn, *bufio.Reader, error) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		return nil, nil, err
	}
	fmt.Fprintf(conn, "POST /v1/act HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", size)
	in := bufio.NewReader(conn)
	if r := s.receive(in); r.status != http.StatusContinue {
		return nil, nil, fmt.Errorf("status %d: %s", r.status, r.body)
	}
	return conn, in, nil
}

func (s *site) receive(in *bufio.Reader) reply {
	return s.read(http.ReadResponse(in, nil))
}

// is checks the status, and that the body has each phrase.
func (r reply) is(status int, phrases ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: status %d, want %d: %s", r.route, r.status, status, r.body)
	}
	for _, phrase := range phrases {
		if !bytes.Contains(r.body, []byte(phrase)) {
			r.t.Errorf("%s does not say %q: %s", r.route, phrase, r.body)
		}
	}
	return r
}

func decoded[T any](r reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal(r.is(http.StatusOK).body, &value); err != nil {
		r.t.Fatalf("%s: %v", r.route, err)
	}
	return value
}

// seen is a sight as a client gets it.
type seen struct {
	sight
	View json.RawMessage `json:"view"`
}

func (s *site) sit(request object) seen { return decoded[seen](s.call("POST /v1/tables", request)) }

func (s *site) move(at seen, a env.Action) seen {
	return decoded[seen](s.call("POST /v1/tables/"+at.ID+"/moves", object{"action": a, "moves_made": at.MovesMade}))
}

// playOut plays a table to its end with any legal moves, and returns all that was seen of it.
func (s *site) playOut(request object) []seen {
	var chance env.Rand
	all := []seen{s.sit(request)}
	for at := all[0]; at.Result == nil; all = append(all, at) {
		at = s.move(at, at.Moves[chance.IntN(len(at.Moves))].Action)
	}
	return all
}

// firstView returns the view of a game's first decision.
func firstView(g env.Game) env.View {
	state, view := g.NewState(), g.NewView()
	state.Reset(1)
	state.Look(view, state.Seat())
	return view
}
