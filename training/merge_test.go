package training

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
)

// replicated goes on past the rounds in which all memory is renewed, and ends on a round too short to share evenly.
func replicated(t *testing.T, settings ...string) Config {
	return everything(t, append([]string{"replicas=3", "steps=13001", "ppo.batch=200", "ppo.minibatch=50"}, settings...)...)
}

// workbench is a remote.Runner with one thread, which may tamper with results.
type workbench struct {
	sync.Mutex
	thread remote.Thread
	tamper func([]byte) []byte
}

func (*workbench) Discard(*remote.Attachment) {}

func (w *workbench) Run(ctx context.Context, job remote.Job) ([]byte, error) {
	w.Lock()
	defer w.Unlock()
	w.thread.Cache = new(remote.Cache)
	w.thread.Fetch = func(_ context.Context, want *remote.Attachment) ([]byte, error) {
		return job.Attachments[slices.IndexFunc(job.Attachments, func(a *remote.Attachment) bool { return a != nil && a.Digest == want.Digest })].Data, nil
	}
	made, err := Handlers()[job.Kind](ctx, &w.thread, must(json.Marshal(job.Body)))
	if w.tamper != nil && err == nil {
		made = w.tamper(made)
	}
	return made, err
}

func TestReplicasAndTheSeedFixTheWeights(t *testing.T) {
	one := train(t, replicated(t, "threads=1"), Options{})
	if one.Steps != 13001 {
		t.Errorf("the run has %d steps", one.Steps)
	}
	for _, threads := range []string{"threads=2", "threads=6"} {
		if !bytes.Equal(weights(one), weights(train(t, replicated(t, threads), Options{}))) {
			t.Errorf("%s changed the weights", threads)
		}
	}
	sent := train(t, replicated(t), Options{Remote: new(workbench)}) // each job gets a new replica
	if sameLosses(t, one.Run, sent.Run); !bytes.Equal(weights(one), weights(sent)) {
		t.Error("sending the rounds changed the weights")
	}
	if bytes.Equal(weights(one), weights(train(t, replicated(t, "replicas=2"), Options{}))) {
		t.Error("two replicas gave the weights of three")
	}
	refused(t, replicated(t, "replicas=2"), Options{Dir: one.Run, Resume: true}, `replicas="3"`)
}

func TestReplicasResumeExactly(t *testing.T) { resumesExactly(t, replicated(t)) }

func TestReplicasLearnMoreInARound(t *testing.T) {
	if testing.Short() {
		t.Skip("many games")
	}
	wins := func(settings ...string) Score {
		c := small(t, append(settings, "ppo.batch=500", "ppo.minibatch=250", "ppo.epochs=1", "eval.final_games=20k")...)
		c.Rules = env.Rules{"preset": "locked"}
		return train(t, c, Options{}).Evaluation.Opponents[0]
	}
	if one, eight := wins("steps=5k"), wins("steps=40k", "replicas=8"); eight.CI95[0] <= one.CI95[1] {
		t.Errorf("after 10 rounds one copy has %+v, and eight have %+v", one, eight)
	}
}

func TestAReplicasFaultsStopTheRun(t *testing.T) {
	for name, tamper := range map[string]func([]byte) []byte{
		"cut":            func(made []byte) []byte { return made[:len(made)-2] },
		"too many steps": func(made []byte) []byte { return bytes.Replace(made, []byte(`"steps":`), []byte(`"steps":99999`), 1) },
		"no games":       func(made []byte) []byte { return bytes.Replace(made, []byte(`"games":`), []byte(`"games":-`), 1) },
	} {
		_, err := Run(t.Context(), replicated(t), Options{Dir: t.TempDir(), Remote: &workbench{tamper: tamper}})
		if err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, runner := range []remote.Runner{nil, new(workbench)} {
		c := small(t, "replicas=2", "ppo.learning_rate=1e6", "net.hidden=24,24,24,24")
		if _, err := Run(t.Context(), c, Options{Dir: t.TempDir(), Remote: runner}); !errors.Is(err, ErrNotFinite) {
			t.Errorf("an overflow gives %v", err)
		}
	}
}
