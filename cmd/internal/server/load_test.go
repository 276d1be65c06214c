package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// crowd is the kinds of client in a load test. Each knows the answers that a quiet server gave.
type crowd struct {
	*site
	client   *http.Client
	acts     [][2][]byte // requests and their answers
	game     []seen      // how a table goes when its player always makes the first move
	requests atomic.Int64
}

var loadTable = object{"game": "traders", "rules": object{"players": 3}, "opponents": []string{"simple"}}

func (c *crowd) post(path string, body []byte) reply {
	c.requests.Add(1)
	return c.read(c.client.Post(c.url+path, "application/json", bytes.NewReader(body)))
}

func (r reply) equals(want []byte) error {
	if !bytes.Equal(r.body, want) {
		return fmt.Errorf("got %d %s, want %s", r.status, r.body, want)
	}
	return nil
}

func (c *crowd) quick(act [2][]byte) error { return c.post("/v1/act", act[0]).equals(act[1]) }

// slow sends a request in pieces.
func (c *crowd) slow(act [2][]byte, pause time.Duration) error {
	c.requests.Add(1)
	conn, in, err := c.begin(len(act[0]))
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // its answer has been read
	for piece := range slices.Chunk(act[0], len(act[0])/4) {
		time.Sleep(pause)
		if _, err := conn.Write(piece); err != nil {
			return err
		}
	}
	return c.receive(in).equals(act[1])
}

// vanish leaves halfway through a request, or else before its answer.
func (c *crowd) vanish(act [2][]byte, halfway bool) error {
	c.requests.Add(1)
	conn, _, err := c.begin(len(act[0]))
	if err != nil {
		return err
	}
	body := act[0]
	if halfway {
		body = body[:len(body)/2]
	}
	_, err = conn.Write(body)
	return cmp.Or(err, conn.Close())
}

// play makes at most so many moves at a new table, and walks away from it.
func (c *crowd) play(moves int) error {
	r := c.post("/v1/tables", must(json.Marshal(loadTable)))
	for _, want := range c.game[:min(moves+1, len(c.game))] {
		if r.status == http.StatusTooManyRequests || r.status == http.StatusNotFound { // the lobby is full, or the table has expired
			return nil
		}
		var got seen
		_ = json.Unmarshal(r.body, &got) // a fault shows in the comparison
		want.ID = got.ID
		if !bytes.Equal(must(json.Marshal(got)), must(json.Marshal(want))) {
			return fmt.Errorf("move %d: got %d %s", want.MovesMade, r.status, r.body)
		}
		if got.Result == nil && got.MovesMade < moves {
			r = c.post("/v1/tables/"+got.ID+"/moves", fmt.Appendf(nil, `{"action": %d}`, got.Moves[0].Action))
		}
	}
	return nil
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

// TestLoad runs a few rounds of 200 clients. With LOAD_TIME=1m it goes on for that long.
func TestLoad(t *testing.T) {
	const clients, phases, maxGrowth = 200, 3, 4 << 20
	length, pause := must(time.ParseDuration(cmp.Or(os.Getenv("LOAD_TIME"), "0s"))), time.Millisecond
	if length > 0 {
		pause = 500 * time.Millisecond
	}
	served := append([]*agents.Ref{randomPolicy(t, "war", "./war"), randomPolicy(t, "traders", "./traders")}, open("simple")...)
	s := start(t, Config{Agents: served, MaxTables: 100, TableIdle: 3 * time.Second}, func(s *Server) { s.seed = func() uint64 { return 3 } })
	c := &crowd{site: s, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}}
	var chance env.Rand
	for _, game := range []string{"war", "traders", "trash", "toss"} {
		g := gametest.New(t, game)
		state, view := g.NewState(), g.NewView()
		for state.Reset(1); state.Seat() != env.NoSeat; must(0, state.Step(view.Legal().Nth(chance.IntN(view.Legal().Count())))) {
			state.Look(view, state.Seat())
			request := must(json.Marshal(object{"game": game, "view": view, "seed": len(c.acts)}))
			c.acts = append(c.acts, [2][]byte{request, s.call("POST /v1/act", string(request)).is(http.StatusOK).body})
		}
	}
	for c.game = []seen{s.sit(loadTable)}; c.game[len(c.game)-1].Result == nil; {
		at := c.game[len(c.game)-1]
		c.game = append(c.game, s.move(at, at.Moves[0].Action))
	}

	var live []int64
	for phase := range phases {
		var wg sync.WaitGroup
		end := time.Now().Add(length / phases)
		for client := range clients {
			wg.Go(func() {
				for round := 0; round < 2 || time.Now().Before(end); round++ {
					var err error
					turn := env.Derive(uint64(client), uint64(phase), uint64(round))
					switch act := c.acts[turn%uint64(len(c.acts))]; client % 10 {
					case 0:
						err = c.slow(act, pause)
					case 1:
						err = c.vanish(act, round%2 == 0)
					case 2:
						err = c.play(int(turn % 16))
					default:
						err = c.quick(act)
					}
					if err != nil {
						t.Errorf("client %d: %v", client, err)
						return
					}
				}
			})
		}
		wg.Wait()
		c.client.CloseIdleConnections()
		live = append(live, liveBytes())
	}
	var megabytes []string
	for _, n := range live {
		megabytes = append(megabytes, fmt.Sprintf("%.1f", float64(n)/1e6))
	}
	t.Logf("%d requests; live memory after each third: %s MB", c.requests.Load(), strings.Join(megabytes, ", "))
	if growth := live[phases-1] - live[0]; growth > maxGrowth {
		t.Errorf("memory grew by %d bytes", growth)
	}
}
