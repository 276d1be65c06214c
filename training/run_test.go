package training

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training/internal/ppo"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// small returns a run of a few milliseconds, changed by settings like "seed=2".
func small(t *testing.T, settings ...string) Config {
	t.Helper()
	c := DefaultConfig("trash")
	for _, s := range append([]string{"steps=6000", "optimizer=adam", "net.hidden=24", "critic.hidden=", "ppo.epochs=2", "ppo.batch=600", "ppo.minibatch=200", "eval.points=0", "eval.final_games=0"}, settings...) {
		key, value, _ := strings.Cut(s, "=")
		if err := c.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

// everything uses each kind of state that resuming must restore.
func everything(t *testing.T, settings ...string) Config {
	t.Helper()
	c := small(t, append([]string{
		"ppo.magnet=0.1", "ppo.barrier=0.01", "ppo.average=0.3", "optimizer=soap", "critic.hidden=8",
		"league.past=0.5", "league.snapshots=4", "league.opponents=random", "league.opponent_share=0.2",
	}, settings...)...)
	c.Tables = []env.Rules{{"preset": "locked"}, {"players": "{uniform: [2, 4]}"}}
	return c
}

func train(t *testing.T, c Config, o Options) Summary {
	t.Helper()
	if o.Dir == "" {
		o.Dir = t.TempDir()
	}
	s, err := Run(t.Context(), c, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func weights(s Summary) []byte { return must(os.ReadFile(s.Policy)) }

func refused(t *testing.T, c Config, o Options, want string) {
	t.Helper()
	if _, err := Run(t.Context(), c, o); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestEachBackendLearns(t *testing.T) {
	for _, backend := range ppo.Backends {
		if backend == "gorgonia" && testing.Short() {
			continue
		}
		c := small(t, "backend="+backend, "steps=30k", "ppo.batch=1024", "ppo.minibatch=512", "ppo.learning_rate=0.02", "eval.final_games=10k")
		c.Rules = env.Rules{"preset": "locked"}
		// A new network is as good as random. The simple bot wins 0.62.
		if score := train(t, c, Options{}).Evaluation.Opponents[0]; score.Opponent != "random" || score.CI95[0] < 0.57 {
			t.Errorf("%s: %+v", backend, score)
		}
	}
}

func TestOneSeedFixesTheRun(t *testing.T) {
	want := weights(train(t, everything(t, "threads=1"), Options{}))
	if !bytes.Equal(want, weights(train(t, everything(t, "threads=3", "eval.points=2", "eval.games=50", "checkpoint_every=0"), Options{}))) {
		t.Error("threads, evaluations or saves changed the weights")
	}
	other := weights(train(t, everything(t, "seed=2"), Options{}))
	if tail := len(want) - 1000; bytes.Equal(want[tail:], other[tail:]) {
		t.Error("another seed gave the same weights")
	}
}

func TestInterruptedAfterEveryUpdate(t *testing.T) { resumesExactly(t, everything(t)) }

func resumesExactly(t *testing.T, c Config) {
	unbroken := train(t, c, Options{})
	dir, runs := t.TempDir(), 0
	for done := false; !done; runs++ {
		ctx, interrupt := context.WithCancel(t.Context())
		s, err := Run(ctx, c, Options{Dir: dir, Resume: runs > 0, OnUpdate: func(Metrics) { interrupt() }})
		if done = err == nil; !done && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		if saved := must(policy.Load(s.Policy)).Info().Steps; saved != s.Steps {
			t.Fatalf("it stopped at step %d, and saved step %d", s.Steps, saved)
		}
	}
	if runs < 8 || !bytes.Equal(weights(unbroken), must(os.ReadFile(filepath.Join(dir, PolicyFile)))) {
		t.Errorf("the weights differ after %d runs", runs)
	}
	sameLosses(t, unbroken.Run, dir)
}

func sameLosses(t *testing.T, a, b string) {
	t.Helper()
	if !slices.EqualFunc(must(ReadMetrics(a)), must(ReadMetrics(b)), func(a, b Metrics) bool {
		return a.Update == b.Update && a.Games == b.Games && a.PolicyLoss == b.PolicyLoss
	}) {
		t.Error("the metrics differ")
	}
}

// A copy of the folder in mid-run is what a kill would leave: metrics ahead of the last save.
func TestResumeAfterACrash(t *testing.T) {
	dir, crashed := t.TempDir(), filepath.Join(t.TempDir(), "run")
	unbroken := train(t, everything(t), Options{Dir: dir, OnUpdate: func(m Metrics) {
		if m.Update == 4 {
			if err := os.CopyFS(crashed, os.DirFS(dir)); err != nil {
				t.Fatal(err)
			}
		}
	}})
	if !bytes.Equal(weights(unbroken), weights(train(t, everything(t), Options{Dir: crashed, Resume: true}))) {
		t.Error("the weights differ")
	}
	sameLosses(t, dir, crashed)
}

func TestWhatResumeAllows(t *testing.T) {
	first := train(t, small(t), Options{})
	before, config := weights(first), must(os.ReadFile(filepath.Join(first.Run, ConfigFile)))
	again := Options{Dir: first.Run, Resume: true}

	refused(t, small(t), Options{Dir: first.Run}, "already holds a run")
	refused(t, small(t, "net.hidden=32"), again, `net.hidden="24", not "32"`)
	refused(t, small(t, "seed=5"), again, "seed=")
	refused(t, small(t, "game=war"), again, `game="trash"`)
	refused(t, small(t, "steps=100"), again, "already done 6000 steps")
	locked := small(t)
	locked.Rules = env.Rules{"preset": "locked"}
	refused(t, locked, again, `preset="classic", not "locked"`)
	if !bytes.Equal(config, must(os.ReadFile(filepath.Join(first.Run, ConfigFile)))) || !bytes.Equal(before, weights(train(t, small(t, "game=Garbage"), again))) {
		t.Error("a refused or finished run was changed")
	}
	if s := train(t, small(t, "steps=9001", "threads=1"), again); s.Steps != 9001 || bytes.Equal(before, weights(s)) {
		t.Errorf("more steps gave %+v", s)
	}

	path := filepath.Join(first.Run, ResumeFile)
	whole := must(os.ReadFile(path))
	for want, data := range map[string][]byte{
		"cut short": whole[:len(whole)/2], "not a trashgym resume file": before,
		"altered": bytes.Replace(whole, []byte("9001"), []byte("9000"), 1),
	} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		refused(t, small(t, "steps=20k"), again, want)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	refused(t, small(t), again, "is missing")
}

func TestTwoTrainersCannotShareAFolder(t *testing.T) {
	dir := t.TempDir()
	train(t, small(t, "steps=100"), Options{Dir: dir, OnUpdate: func(Metrics) {
		refused(t, small(t), Options{Dir: dir, Resume: true}, "another trainer")
	}})
}

func TestOverflowLeavesTheLastGoodPolicy(t *testing.T) {
	s, err := Run(t.Context(), small(t, "ppo.learning_rate=1e6", "net.hidden=24,24,24,24"), Options{Dir: t.TempDir()})
	if !errors.Is(err, ErrNotFinite) || !strings.Contains(err.Error(), "last good policy") {
		t.Fatalf("got %v", err)
	}
	e := env.NewEnv(must(env.New("trash", nil)))
	must(e.Reset(1))
	if _, err := must(policy.Load(s.Policy)).Evaluate(make([]float64, len(e.Spec().Actions)), e.View()); err != nil {
		t.Error(err)
	}
}

func TestTimeOnlyStopsARun(t *testing.T) {
	stopped := train(t, small(t, "time=1ns", "eval.final_games=10"), Options{})
	if stopped.Steps >= 6000 || stopped.Evaluation == nil {
		t.Fatalf("got %+v", stopped)
	}
	if !bytes.Equal(weights(train(t, small(t), Options{})), weights(train(t, small(t), Options{Dir: stopped.Run, Resume: true}))) {
		t.Error("stopping changed the weights")
	}
}

func TestInitStartsFromAPolicy(t *testing.T) {
	first := train(t, small(t), Options{})
	c := small(t, "init="+first.Run, "ppo.learning_rate=0", "net.hidden=99", "steps=500")
	c.Rewards.Normalize = false // which rounds the value's weights
	c.Rules = env.Rules{"wilds": "J,Q"}
	second := train(t, c, Options{})
	a, b := weights(first), weights(second)
	if info := must(policy.Parse(b)).Info(); !bytes.Equal(a[len(a)-5000:], b[len(b)-5000:]) || info.Rules["wilds"] != "J,Q" {
		t.Errorf("the weights were not taken over, or the rules are wrong: %+v", info)
	}
	c.Steps = 1000
	train(t, c, Options{Dir: second.Run, Resume: true})
	refused(t, small(t, "init="+first.Run, "game=war"), Options{Dir: t.TempDir()}, "trash")
}

func TestTemperatureIsInThePolicyAndUndoneByInit(t *testing.T) {
	plain, sharp := train(t, small(t), Options{}), train(t, small(t, "ppo.temperature=0.25"), Options{})
	restarted := train(t, small(t, "init="+sharp.Run, "ppo.learning_rate=0", "steps=10"), Options{})
	e := env.NewEnv(must(env.New("trash", nil)))
	must(e.Reset(1))
	chances := func(s Summary, temperature float64) []float64 {
		dst := make([]float64, len(e.Spec().Actions))
		must(must(must(policy.Load(s.Policy)).WithTemperature(temperature)).Evaluate(dst, e.View()))
		return dst
	}
	if want := chances(plain, 0.25); !slices.Equal(chances(sharp, 1), want) || !slices.Equal(chances(restarted, 0.25), want) || slices.Equal(chances(plain, 1), want) {
		t.Errorf("got %v and %v, want %v", chances(sharp, 1), chances(restarted, 0.25), want)
	}
}

func TestBadConfigsLeaveNoFolder(t *testing.T) {
	zero, odd := small(t), small(t)
	zero.PPO.Epochs, odd.PPO.Clip = 0, math.NaN()
	for want, c := range map[string]Config{
		"ppo.epochs": zero, "ppo.clip": odd, "ppo.minibatch": small(t, "ppo.minibatch=601"),
		"net.hidden": small(t, "net.hidden=4096,4096"), "league.opponents": small(t, "league.opponents=exprt"),
		"no weights": small(t, "init=expert"), `nearest is "trash"`: small(t, "game=trsh"),
	} {
		dir := filepath.Join(t.TempDir(), "run")
		refused(t, c, Options{Dir: dir}, want)
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%s: a folder was made", want)
		}
	}
}

func TestMetricsFollowTheSchedules(t *testing.T) {
	s := train(t, small(t, "game=kuhn", "eval.points=3", "eval.games=100", "eval.final_games=200"), Options{})
	evaluations, before := 0, int64(0)
	for _, m := range must(ReadMetrics(s.Run)) {
		if want := 3e-3 * (1 - float64(before)/6000); math.Abs(m.LearningRate-want) > 1e-12 || m.Entropy <= 0 || m.Entropy > math.Ln2+1e-6 {
			t.Errorf("after %d steps: %+v", before, m)
		}
		if before = m.Steps; m.Evaluation != nil && *m.Evaluation.Exploitability > 0 {
			evaluations++
		}
	}
	if evaluations != 3 || before != 6000 || s.Evaluation.Opponents[0].Games != 200 {
		t.Errorf("%d evaluations, and the end is %+v", evaluations, s)
	}
}

func TestReadMetrics(t *testing.T) {
	const line = `{"version":1,"steps":5}`
	for text, want := range map[string]string{
		"\ufeff" + line + "\r\n\r\n" + `{"vers`: "", "{\n" + line: "line 1", "{\x00}\x00\n\x00": "UTF-16 without", `{"version":2}`: "newer format version 2",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, MetricsFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		all, err := ReadMetrics(dir)
		if want == "" && (len(all) != 1 || all[0].Steps != 5) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gives %v, %v", text, all, err)
		}
	}
}

func TestAPolicyCountsTheStepsOfThoseThatItBeganFrom(t *testing.T) {
	last := train(t, small(t, "steps=600"), Options{})
	for range 2 {
		last = train(t, small(t, "steps=700", "init="+last.Policy), Options{})
	}
	if m := must(policy.Load(last.Policy)).Model(); m.Steps != 700 || m.EarlierSteps != 1300 {
		t.Errorf("it has %d steps, and %d before those", m.Steps, m.EarlierSteps)
	}
}
