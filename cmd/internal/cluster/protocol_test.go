package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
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
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/training"
)

type fields = map[string]any

// jobOf returns a job for Trash, whose body is that of a short match but for the changes.
func jobOf(kind string, changes fields) remote.Job {
	spec := must(env.New("trash", nil)).Spec()
	body := fields{"game": spec.ID, "layout_version": spec.LayoutVersion, "rules_version": spec.RulesVersion, "games": 2, "jobs": 1}
	maps.Copy(body, changes)
	return remote.Job{Kind: kind, Body: body}
}

func matchJobOf(name string) remote.Job {
	return jobOf("match", fields{"agents": []arena.Packed{{Name: name}}})
}

// recorder keeps the first job of a run, and ends that.
type recorder struct {
	once sync.Once
	job  remote.Job
}

func (*recorder) Discard(*remote.Attachment) {}

func (r *recorder) Run(_ context.Context, job remote.Job) ([]byte, error) {
	r.once.Do(func() { r.job = job })
	return nil, errors.New("recorded")
}

// trainingJob returns a job of a small run with so many replicas, but for the changes to its body.
func trainingJob(t testing.TB, replicas int, changes fields) remote.Job {
	c, r, body := smallRun("simple"), new(recorder), fields{}
	c.Replicas = replicas
	if _, err := training.Run(t.Context(), c, training.Options{Dir: t.TempDir(), Remote: r}); json.Unmarshal(must(json.Marshal(r.job.Body)), &body) != nil {
		t.Fatal(err)
	}
	maps.Copy(body, changes)
	r.job.Body = body
	return r.job
}

func TestJobsThatAlwaysFailAreReported(t *testing.T) {
	t.Parallel()
	c, _ := open(t, Config{URL: Embedded})
	work(t, Config{URL: c.address})
	before := failures.Load()
	var all sync.WaitGroup
	all.Go(func() {
		_, err := c.do(patient(t), job{Protocol: 1})
		wantError(t, err, "protocol version 1", "failed 5 times")
	})
	for phrase, j := range map[string]remote.Job{
		"layout version 99":          jobOf("match", fields{"layout_version": 99}),
		"layout version 98":          trainingJob(t, 1, fields{"layout_version": 98}),
		"needs the learner's memory": trainingJob(t, 2, fields{"memory": nil}),
		"rules version 99":           jobOf("trial", fields{"rules_version": 99}),
		`game "chess" is not known`:  jobOf("match", fields{"game": "chess"}),
		"no known kind":              jobOf("quiz", nil),
		"cannot be read":             jobOf("match", fields{"games": "two"}),
		"that it does not have":      trainingJob(t, 1, fields{"weights": remote.Attach([]byte("none"))}),
		"commands are not run":       matchJobOf("exec:true"),
		`"exec:false": commands`:     trainingJob(t, 2, fields{"games": []fields{{"games": 2, "opponent": arena.Packed{Name: "exec:false"}}}}),
		"files are not opened":       matchJobOf(policyFile(t)),
		"only built-in agents":       jobOf("trial", fields{"config": "init: " + strconv.Quote(policyFile(t))}),
		"not run here":               jobOf("trial", fields{"config": "league: {opponents: ['exec:true']}"}),
		"panic: out of order":        matchJobOf("faulty"),
	} {
		all.Go(func() {
			_, err := c.Run(patient(t), j)
			wantError(t, err, phrase, "failed 5 times")
		})
	}
	all.Wait()
	if n := failures.Load() - before; n != maxAttempts {
		t.Errorf("the faulty job ran %d times", n)
	}
	if _, err := c.Run(patient(t), matchJobOf("random")); err != nil {
		t.Errorf("afterwards: %v", err)
	}
	_, err := c.Run(t.Context(), matchJobOf(strings.Repeat("x", int(c.conn.MaxPayload()))))
	wantError(t, err, "max_payload")
}

func TestAJobThatOutlivesItsWorkersIsReported(t *testing.T) {
	t.Parallel()
	c, _ := open(t, Config{URL: Embedded})
	var all sync.WaitGroup
	defer all.Wait()
	all.Go(func() {
		_, err := c.Run(patient(t), matchJobOf("random"))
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
	if _, err := trainOf(t, config)(patient(t), c); !errors.Is(err, training.ErrNotFinite) || !strings.Contains(err.Error(), "on worker") {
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

func TestAnAttachmentOutlastsTheDiscardingOfItsTwin(t *testing.T) {
	t.Parallel()
	c, _ := open(t, Config{URL: Embedded})
	gone, kept := c.objectOf(remote.Attach([]byte("weights"))), c.objectOf(remote.Attach([]byte("weights")))
	if err := errors.Join(c.upload(patient(t), gone), c.upload(patient(t), kept)); err != nil {
		t.Fatal(err)
	}
	c.Discard(gone.Attachment)
	eventually(t, "the deletion", func() bool { _, err := c.store.GetInfo(t.Context(), gone.name); return err != nil })
	if data, err := c.download(patient(t), c.id, kept.name, kept.Size); string(data) != "weights" {
		t.Errorf("%q, %v", data, err)
	}
}

// FuzzJob wants no panic from any job, however odd.
func FuzzJob(f *testing.F) {
	store := map[string][]byte{}
	put := func(data []byte) *remote.Attachment {
		a := remote.Attach(data)
		store[a.Digest] = data
		return a
	}
	add := func(j remote.Job) {
		f.Add(must(json.Marshal(job{Protocol: protocolVersion, Kind: j.Kind, Body: must(json.Marshal(j.Body))})))
	}
	game := must(env.New("trash", nil))
	net := put(modeltest.File(f, modeltest.Random(game, 1)))
	other := put(modeltest.File(f, modeltest.Random(must(env.New("toss", nil)), 1)))
	add(jobOf("match", fields{"rules": game.Spec().Rules, "agents": []arena.Packed{{Name: "random"}, {Name: "runs/a@temperature=0", Policy: net}}}))
	for _, games := range []fields{{}, {"past": net}, {"opponent": arena.Packed{Name: "simple"}}, {"opponent": arena.Packed{Name: "a", Policy: other}}} {
		games["games"] = 2
		for _, replicas := range []int{1, 2} {
			j := trainingJob(f, replicas, fields{"games": []fields{games}})
			for _, a := range j.Attachments {
				if a != nil {
					put(a.Data)
				}
			}
			add(j)
		}
	}
	add(jobOf("rollout", nil))
	add(jobOf("trial", fields{"config": "{steps: 10, net: {hidden: 4}, eval: {points: 0, final_games: 0}}"}))
	thread := &remote.Thread{Cache: new(remote.Cache), Fetch: func(_ context.Context, a *remote.Attachment) ([]byte, error) { return store[a.Digest], nil }}
	f.Fuzz(func(t *testing.T, message []byte) {
		if bytes.Contains(bytes.ToLower(message), []byte("faulty")) {
			return // that agent is meant to panic
		}
		j, err := parseJob(message)
		handler := handlers()[j.Kind]
		if err != nil || handler == nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if made, err := handler(ctx, thread, j.Body); err == nil && len(made) == 0 {
			t.Error("the job made nothing, and gave no error")
		}
	})
}

// answer is a runner that answers every job with one part of a result.
type answer []byte

func (answer) Discard(*remote.Attachment) {}

func (a answer) Run(context.Context, remote.Job) ([]byte, error) {
	_, made, err := parseResult(assembly{}.add(a))
	return made, err
}

// FuzzResult follows a part of a match's result all the way into the statistics.
func FuzzResult(f *testing.F) {
	m := matchOf("trash", 2, "random", "simple")
	tally := must(handlers()["match"](f.Context(), nil, must(json.Marshal(matchJobOf("random").Body))))
	for _, result := range [][]byte{
		outcome{}.with(tally), outcome{Failure: "no"}.with(nil),
		outcome{}.with(bytes.Replace(tally, []byte(`"turns":{`), []byte(`"turns":{"999":-5,`), 1)),
		outcome{}.with(regexp.MustCompile(`"rewards":\[[^}]*`).ReplaceAll(tally, []byte(`"rewards":[{"sum":0,"squares":-99`))),
	} {
		f.Add(append(must(binary.Append(nil, binary.LittleEndian, partHeader{Size: uint32(len(result))})), result...))
	}
	f.Fuzz(func(t *testing.T, part []byte) {
		m.Remote = answer(part)
		r, err := arena.Play(t.Context(), m)
		if err != nil {
			return
		}
		if _, err := json.Marshal(r); err != nil || r.Agents[0].WinRate.Value < 0 || r.Agents[0].WinRate.Value > 1.001 {
			t.Errorf("the result is %+v: %v", r, err)
		}
	})
}
