package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/modeltest"
	"github.com/trashgym/trashgym/internal/ppo"
)

func matchJobOf(names ...string) job {
	j := newJob(must(env.New("trash", nil)).Spec())
	j.Match = &matchJob{Games: 2}
	for _, name := range names {
		j.Match.Agents = append(j.Match.Agents, agentSpec{Name: name})
	}
	return j
}

func TestJobsThatAlwaysFailAreReported(t *testing.T) {
	t.Parallel()
	c, _ := open(t, Config{URL: Embedded})
	work(t, Config{URL: c.address})
	changed := func(change func(*job)) job {
		j := matchJobOf("random")
		change(&j)
		return j
	}
	before := failures.Load()
	var all sync.WaitGroup
	for phrase, j := range map[string]job{
		"protocol version 1":        changed(func(j *job) { j.Protocol = 1 }),
		"layout version 99":         changed(func(j *job) { j.LayoutVersion = 99 }),
		"rules version 99":          changed(func(j *job) { j.RulesVersion = 99 }),
		`game "chess" is not known`: changed(func(j *job) { j.Game = "chess" }),
		"no known kind":             changed(func(j *job) { j.Match = nil }),
		"commands are not run":      matchJobOf("exec:true"),
		"files are not opened":      matchJobOf(policyFile(t)),
		"only built-in agents":      changed(func(j *job) { j.Match, j.Trial = nil, &trialJob{"init: " + strconv.Quote(policyFile(t))} }),
		"not run here":              changed(func(j *job) { j.Match, j.Trial = nil, &trialJob{"league: {opponents: ['exec:true']}"} }),
		"panic: out of order":       matchJobOf("faulty"),
	} {
		all.Go(func() {
			_, err := c.do(patient(t), j)
			wantError(t, err, phrase, "failed 5 times")
		})
	}
	all.Wait()
	if n := failures.Load() - before; n != maxAttempts {
		t.Errorf("the faulty job ran %d times", n)
	}
	if _, err := c.do(patient(t), matchJobOf("random")); err != nil {
		t.Errorf("afterwards: %v", err)
	}
	_, err := c.do(t.Context(), matchJobOf(strings.Repeat("x", int(c.conn.MaxPayload()))))
	wantError(t, err, "max_payload")
}

func TestAJobThatOutlivesItsWorkersIsReported(t *testing.T) {
	t.Parallel()
	c, _ := open(t, Config{URL: Embedded})
	var all sync.WaitGroup
	defer all.Wait()
	all.Go(func() {
		_, err := c.do(patient(t), matchJobOf("random"))
		wantError(t, err, "died or fell silent")
	})
	queue := must(c.queue(t.Context()))
	for range maxAttempts {
		_ = must(queue.Next()).Nak() // as JetStream takes a silence, but sooner
	}
	work(t, Config{URL: c.address})
}

func TestOverflowOnAWorkerStopsTheRunAsItWouldHere(t *testing.T) {
	t.Parallel()
	m := modeltest.Random(must(env.New("trash", nil)), 1)
	for i := range m.Net.Params {
		m.Net.Params[i] *= 1e30
	}
	config := smallRun()
	config.Init = filepath.Join(t.TempDir(), "huge.safetensors")
	if err := os.WriteFile(config.Init, modeltest.File(t, m), 0o644); err != nil {
		t.Fatal(err)
	}
	c, _ := open(t, Config{URL: Embedded})
	work(t, Config{URL: c.address})
	if _, err := trainOf(t, config)(patient(t), c); !errors.Is(err, ppo.ErrNotFinite) || !strings.Contains(err.Error(), "on worker") {
		t.Error(err)
	}
}

func TestCommandsAreNotSent(t *testing.T) {
	t.Parallel()
	c, _ := open(t, Config{URL: Embedded})
	name := "exec:'" + os.Args[0] + "'"
	for _, run := range []command{evalOf(2, "random", name), trainOf(t, smallRun(name))} {
		_, err := run(t.Context(), c)
		if wantError(t, err, "cannot be used with --nats"); !input.IsBad(err) {
			t.Errorf("%v is not bad input", err)
		}
	}
}

func TestARepeatedOrLateResultCountsOnce(t *testing.T) {
	t.Parallel()
	c, _ := open(t, Config{URL: serve(t, smallPayload).url})
	p := &pending{assembly{}, make(chan []byte, 10)}
	defer c.expect("1", p)()
	result := bytes.Repeat([]byte("0123456789"), smallPayload)
	send := func() {
		if err := c.send(patient(t), c.id.subject(resultsPrefix, "1"), result); err != nil {
			t.Error(err)
		}
	}
	var all sync.WaitGroup
	for range 3 {
		all.Go(send)
	}
	all.Wait()
	send()
	if n := len(p.result); n != 1 || !bytes.Equal(<-p.result, result) {
		t.Errorf("%d results came through, or the first is not what was sent", n)
	}
}

// shelf is an object store in memory, for jobs that are run without a queue.
type shelf map[string][]byte

func (s shelf) put(name string, data []byte) objectRef {
	s[name] = data
	return objectRef{name, digest(data), len(data)}
}

func (s shelf) fetch(_ context.Context, ref objectRef) ([]byte, error) { return s[ref.Name], nil }

func TestObjectsAreKeptByContent(t *testing.T) {
	store, parsed := shelf{}, 0
	thread := &task{cache: newCache(), fetch: store.fetch}
	get := func(ref objectRef) (*int, error) {
		return load(t.Context(), thread, ref, "", func([]byte) (*int, error) { parsed++; return new(parsed), nil })
	}
	kept, dropped := store.put("a", []byte("one")), store.put("b", []byte("two"))
	must(get(dropped))
	first := must(get(kept))
	for _, name := range []string{"x", "y", "z"} {
		large := store.put(name, []byte(name))
		large.Size = cacheBytes / 2
		if must(get(large)); must(get(store.put(name+"2", []byte("one")))) != first {
			t.Error("an object in use was made again")
		}
	}
	if before := parsed; *must(get(dropped)) != before+1 || thread.cache.bytes > cacheBytes {
		t.Errorf("an unused object was kept, and the cache holds %d bytes", thread.cache.bytes)
	}
	_, err := get(objectRef{Name: "a", Digest: digest(nil), Size: 3})
	wantError(t, err, "not the one")
}

// FuzzJob wants no panic from any job, however odd.
func FuzzJob(f *testing.F) {
	store, game := shelf{}, must(env.New("trash", nil))
	net := store.put("net", modeltest.File(f, modeltest.Random(game, 1)))
	other := store.put("other", modeltest.File(f, modeltest.Random(must(env.New("toss", nil)), 1)))
	tables := store.put("tables", []byte(`[{"players":"2"}]`))
	match := matchJobOf("random", "runs/a@temperature=0")
	match.Match.Agents[1].Policy, match.Match.Rules = &net, game.Spec().Rules
	f.Add(must(json.Marshal(match)))
	for _, r := range []rolloutJob{{}, {Past: &net}, {Past: &other}, {Past: &tables}, {Opponent: &agentSpec{Name: "simple"}}, {Opponent: &agentSpec{"a", &other}}} {
		j := newJob(game.Spec())
		r.Tables, r.Net, r.Games, j.Rollout = tables, net, 1, &r
		f.Add(must(json.Marshal(j)))
	}
	trial := newJob(game.Spec())
	trial.Trial = &trialJob{"{steps: 10, net: {hidden: 4}, eval: {points: 0, final_games: 0}}"}
	f.Add(must(json.Marshal(trial)))
	thread := &task{cache: newCache(), fetch: store.fetch}
	f.Fuzz(func(t *testing.T, message []byte) {
		if bytes.Contains(bytes.ToLower(message), []byte("faulty")) {
			return // that agent is meant to panic
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if made, err := thread.play(ctx, message); err == nil && len(made) == 0 {
			t.Error("the job made nothing, and gave no error")
		}
	})
}

// FuzzResult follows a part of a match's result all the way into the statistics.
func FuzzResult(f *testing.F) {
	m, _ := matchOf("trash", 2, "random", "simple")
	tally := must(json.Marshal(must(arena.PlayJob(f.Context(), m, 0))))
	for _, result := range [][]byte{
		outcome{}.with(tally), outcome{Failure: "no"}.with(nil),
		outcome{}.with(bytes.Replace(tally, []byte(`"turns":{`), []byte(`"turns":{"999":-5,`), 1)),
		outcome{}.with(regexp.MustCompile(`"rewards":\[[^}]*`).ReplaceAll(tally, []byte(`"rewards":[{"sum":0,"squares":-99`))),
	} {
		f.Add(append(must(binary.Append(nil, binary.LittleEndian, partHeader{Size: uint32(len(result))})), result...))
	}
	f.Fuzz(func(t *testing.T, part []byte) {
		m.Dispatch = func(context.Context, arena.Match, int) (arena.Tally, error) {
			_, made, err := parseResult(assembly{}.add(part))
			if err != nil {
				return arena.Tally{}, err
			}
			return parseTally(made)
		}
		r, err := arena.Play(t.Context(), m)
		if err != nil {
			return
		}
		if _, err := json.Marshal(r); err != nil || r.Agents[0].WinRate.Value < 0 || r.Agents[0].WinRate.Value > 1.001 {
			t.Errorf("the result is %+v: %v", r, err)
		}
	})
}
