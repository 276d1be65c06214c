package arena

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

func mustPlay(t *testing.T, m Match) Result {
	t.Helper()
	r, err := Play(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// runnerFunc is a remote.Runner for jobs without attachments.
type runnerFunc func(context.Context, remote.Job) ([]byte, error)

func (f runnerFunc) Run(ctx context.Context, job remote.Job) ([]byte, error) { return f(ctx, job) }
func (runnerFunc) Discard(*remote.Attachment)                                {}

func sendTo(m *Match, run runnerFunc) {
	packed := Entrant{Pack: func() (Packed, error) { return Packed{}, nil }}
	entrants := m.Entrants
	m.Remote, m.Entrants = run, nil
	for _, e := range entrants {
		packed.Name = e.Name
		m.Entrants = append(m.Entrants, packed)
	}
}

func TestResultDependsOnlyOnTheSeed(t *testing.T) {
	base := Match{Game: toy{players: 3, luck: 0.3}, Entrants: bidders(0.7, 0.4), Games: 20_000, Seed: 5, Threads: 1}
	want := mustPlay(t, base)
	for name, change := range map[string]func(*Match){
		"threads": func(m *Match) { m.Threads = 7 },
		"record":  func(m *Match) { m.Record = func(Transcript) error { return nil } },
		"batches": func(m *Match) {
			m.Threads, m.Entrants = 3, bidders(0.7, 0.4)
			m.Entrants[1].New = func() (env.Agent, error) { return &batchBidder{bidder: 0.4}, nil }
		},
		"jobs through JSON": func(m *Match) {
			sendTo(m, func(ctx context.Context, job remote.Job) ([]byte, error) {
				j := job.Body.(matchJob)
				return base.playSent(ctx, j.First, j.Jobs)
			})
		},
		"workers that run out of time": func(m *Match) {
			sendTo(m, func(ctx context.Context, job remote.Job) ([]byte, error) {
				j := job.Body.(matchJob)
				if j.Jobs == 2 {
					return []byte("[]"), nil
				}
				return base.playSent(ctx, j.First, min(j.Jobs, 5))
			})
		},
	} {
		m := base
		change(&m)
		if have := mustPlay(t, m); !reflect.DeepEqual(have, want) {
			t.Errorf("%s changed the result:\n%+v\n%+v", name, have, want)
		}
	}
	base.Seed++
	if reflect.DeepEqual(mustPlay(t, base), want) {
		t.Error("another seed gave the same result")
	}
}

func TestAQuickMatchIsSentInFewJobs(t *testing.T) {
	m := Match{Game: toy{players: 2}, Entrants: bidders(0.7, 0.4), Games: 1_000_000}
	var sent atomic.Int64
	sendTo(&m, func(context.Context, remote.Job) ([]byte, error) {
		sent.Add(1)
		time.Sleep(50 * time.Millisecond) // so that all are sent before the first fails
		return nil, errors.New("counted")
	})
	if _, err := Play(t.Context(), m); err == nil || sent.Load() > 8 {
		t.Errorf("%d jobs were sent: %v", sent.Load(), err)
	}
}

func TestAWorkerGivesBackTheJobsThatAreSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := actFunc(func(context.Context) (env.Action, error) { time.Sleep(150 * time.Millisecond); return 0, nil })
		m := Match{Game: toy{players: 2}, Entrants: []Entrant{enter("slow", slow), bidders(0)[0]}, Games: 128}
		for jobs, want := range map[int]int{1: 1, 3: 3, 64: 3} {
			var tallies []sums
			made, err := m.playSent(t.Context(), 0, jobs)
			if err := cmp.Or(err, json.Unmarshal(made, &tallies)); err != nil || len(tallies) != want {
				t.Errorf("of %d jobs it played %d: %v", jobs, len(tallies), err)
			}
		}
	})
}

func TestBlocksPlayOneDealFromEverySeat(t *testing.T) {
	var games []Transcript
	record := func(g Transcript) error { games = append(games, g); return nil }
	mustPlay(t, Match{Game: toy{players: 4}, Entrants: bidders(0.5), Games: 999, Record: record})
	deals, seatings := map[uint64]bool{}, map[string]bool{}
	for i, g := range games {
		first := games[i-i%4]
		rotated := slices.Concat(first.Seating[i%4:], first.Seating[:i%4])
		if g.Game != i+1 || g.Seed != first.Seed || !slices.Equal(g.Seating, rotated) || len(g.Actions) != 4 {
			t.Fatalf("game %d is %+v, in a block that began with %+v", i+1, g, first)
		}
		deals[g.Seed], seatings[fmt.Sprint(g.Seating)] = true, true
	}
	if len(games) != 1000 || len(deals) != 250 || len(seatings) != 24 {
		t.Errorf("%d games, %d deals and %d seatings; want 1000, 250 and 24", len(games), len(deals), len(seatings))
	}
}

func TestCounts(t *testing.T) {
	r := mustPlay(t, Match{Game: toy{players: 3, luck: 0.25}, Entrants: bidders(0, 1), Games: 3000})
	lucky := float64(r.NoDecision) / 3000
	if math.Abs(lucky-0.25) > 0.05 || r.Ties != 3000-r.NoDecision || r.Truncated != 0 || r.Agents[2].Name != "1" {
		t.Errorf("%+v", r)
	}
	for name, pair := range map[string][2]float64{
		"win rate":  {r.Agents[0].WinRate.Value, lucky / 3},
		"reward":    {r.Agents[0].MeanReward, (lucky - 1) / 2},
		"seat 0":    {r.Seats[0].Value, lucky + (1-lucky)/3},
		"decisions": {r.MeanDecisions, 3 * (1 - lucky)},
		"turns":     {r.Turns.Mean, 3 * (1 - lucky)},
		"deviation": {r.Turns.StdDev, 3 * math.Sqrt(lucky*(1-lucky))},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("%s is %g, want %g", name, pair[0], pair[1])
		}
	}
	if s := r.Turns; s.Min != 0 || s.P5 != 0 || s.Median != 3 || s.P95 != 3 || s.Max != 3 {
		t.Errorf("turns: %+v", s)
	}
	r = mustPlay(t, Match{Game: toy{players: 2, truncate: true}, Entrants: bidders(0, 1), Games: 10})
	if r.Truncated != 10 || r.Ties != 0 || r.Agents[0].WinRate.Value != 0.5 {
		t.Errorf("truncated games: %+v", r)
	}
}

func TestBatchesFillAndPlayDoesNotAllocate(t *testing.T) {
	agent := &batchBidder{bidder: 0.5}
	r := runner{match: Match{Game: toy{players: 2}, Entrants: []Entrant{enter("a", agent), enter("b", bidder(0.5))}, Games: 1e6}}
	allocs := testing.AllocsPerRun(3, func() {
		if _, err := r.play(t.Context(), 0); err != nil {
			t.Fatal(err)
		}
	})
	if agent.largest != batchTables || allocs > 11 {
		t.Errorf("the largest batch was %d, and a job of 1024 games made %g allocations", agent.largest, allocs)
	}
}

type listener struct {
	bidder
	heard []string
}

func (l *listener) Hear(table string, events []env.Event) {
	for _, e := range events {
		table += "," + e.Text
	}
	l.heard = append(l.heard, table)
}

func TestListenersHearTheirOwnSide(t *testing.T) {
	l := new(listener)
	mustPlay(t, Match{Game: toy{players: 2}, Entrants: []Entrant{enter("l", l)}, Games: 2, Threads: 1})
	if want := []string{"1-0,own", "1-1,other,bid by 0", "2-0,own", "2-1,other,bid by 0"}; !slices.Equal(l.heard, want) {
		t.Errorf("heard %q, want %q", l.heard, want)
	}
}

type closer struct {
	actFunc
	open *atomic.Int32
}

func (c closer) Close() error { c.open.Add(-1); return nil }

func TestShortMatchUsesEveryThreadAndStopsOnCancel(t *testing.T) {
	const threads = 8
	var open atomic.Int32
	var thinking sync.WaitGroup
	thinking.Add(threads)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { thinking.Wait(); cancel() }()
	slow := Entrant{Name: "slow", New: func() (env.Agent, error) {
		open.Add(1)
		return closer{func(ctx context.Context) (env.Action, error) { thinking.Done(); <-ctx.Done(); return 0, nil }, &open}, nil
	}}
	_, err := Play(ctx, Match{Game: toy{players: 2}, Entrants: []Entrant{slow}, Games: 2 * threads, Threads: threads})
	if !errors.Is(err, context.Canceled) || open.Load() != 0 {
		t.Errorf("error %v, with %d agents left open", err, open.Load())
	}
}

func TestFaultsAreNamed(t *testing.T) {
	broken := errors.New("broken")
	rival := func(e Entrant) func(*Match) { return func(m *Match) { m.Entrants[1] = e } }
	for _, c := range []struct {
		change func(*Match)
		want   string
		bad    bool
	}{
		{rival(enter("x", actFunc(func(context.Context) (env.Action, error) { return 7, nil }))), `of game 1: it chose "action 7": illegal action`, false},
		{rival(enter("x", actFunc(func(context.Context) (env.Action, error) { return 0, broken }))), `agent "x" in seat`, false},
		{rival(Entrant{Name: "x", New: func() (env.Agent, error) { return nil, broken }}), `agent "x": broken`, false},
		{rival(Entrant{Name: "x"}), "no New", false},
		{func(m *Match) { m.Record = func(Transcript) error { return broken } }, "broken", false},
		{func(m *Match) {
			sendTo(m, func(ctx context.Context, _ remote.Job) ([]byte, error) {
				return Match{Game: m.Game, Entrants: bidders(0, 1), Games: 1}.playSent(ctx, 0, 1)
			})
		}, "tally of job 0", false},
		{func(m *Match) { m.Remote = runnerFunc(nil) }, "no Pack", false},
		{func(m *Match) { m.Games = 0 }, "not 0", true},
		{func(m *Match) { m.Entrants = bidders(0, 0, 0) }, "3 agents cannot sit at a table of 2", true},
	} {
		m := Match{Game: toy{players: 2}, Entrants: bidders(0, 1), Games: 1000, Threads: 1}
		c.change(&m)
		if _, err := Play(t.Context(), m); err == nil || !strings.Contains(err.Error(), c.want) || input.IsBad(err) != c.bad {
			t.Errorf("error %v, want one with %q", err, c.want)
		}
	}
}

// BenchmarkPlay times a game of two decisions, which is nearly all the match's own work.
// Run it with -cpu 1,2,4 to see how that scales.
func BenchmarkPlay(b *testing.B) {
	b.ReportAllocs()
	if _, err := Play(b.Context(), Match{Game: toy{players: 2}, Entrants: bidders(0.5), Games: b.N}); err != nil {
		b.Fatal(err)
	}
}
