package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/training"
)

const (
	tinyConfig = "config: {game: kuhn, steps: 1200, net.hidden: 8, ppo: {batch: 300, minibatch: 100}, eval: {points: 0, final_games: 0}}\nseeds: [1, 2]\n"
	tiny       = tinyConfig + "rank: {games: 200, opponents: [random]}\nvary: {ppo.learning_rate: [0, 0.02]}\n"
)

// run returns a sweep's result with the folder left out of it.
func run(t *testing.T, dir, text string, o Options) Result {
	t.Helper()
	r, err := planFor(t, dir, text).run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range r.Settings {
		for i := range s.Trials {
			s.Trials[i].Run = filepath.Base(s.Trials[i].Run)
		}
	}
	return r
}

func TestResumeMidTrialGivesTheUnbrokenResult(t *testing.T) {
	want := run(t, t.TempDir(), tiny, Options{Threads: 2})
	if best := want.Settings[0]; best.Values["ppo.learning_rate"] != "0.02" || want.Games != 200 {
		t.Errorf("learning lost to not learning: %+v", want)
	}

	dir := t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := planFor(t, dir, tiny).run(ctx, Options{Threads: 1, Progress: func(steps, _ int64) {
		if steps > 2*1200+500 {
			interrupt()
		}
	}})
	third, _ := training.ReadMetrics(filepath.Join(dir, "setting-2-seed-1"))
	if !errors.Is(err, context.Canceled) || len(third) == 0 || third[len(third)-1].Steps >= 1200 {
		t.Fatalf("%v, with the third trial at %+v", err, third)
	}
	var steps []int64
	got := run(t, dir, "# a comment\n"+tiny, Options{Progress: func(done, _ int64) { steps = append(steps, done) }})
	if !reflect.DeepEqual(got, want) || steps[0] != 2*1200 || steps[len(steps)-1] != 4*1200 {
		t.Errorf("the steps %v gave\n%+v, want\n%+v", steps, got, want)
	}
	if after, _ := training.ReadMetrics(filepath.Join(dir, "setting-2-seed-1")); after[0].Seconds != third[0].Seconds {
		t.Error("the third trial started again")
	}

	for change, phrase := range map[[2]string]string{
		{"0.02]", "0.03]"}:           `setting 2 was "ppo.learning_rate=0.02", and is now "ppo.learning_rate=0.03"`,
		{"0.02]", "0.02, 0.03]"}:     "the number of settings",
		{"[1, 2]", "[1, 2, 3]"}:      "seeds was",
		{"1200", "1300"}:             "config.steps",
		{"games: 200", "games: 400"}: "rank.games",
	} {
		_, err := planFor(t, dir, strings.Replace(tiny, change[0], change[1], 1)).run(t.Context(), Options{})
		refused(t, err, phrase)
	}
	_, err = planFor(t, filepath.Join(dir, "setting-1-seed-1"), tiny).run(t.Context(), Options{})
	refused(t, err, "something other than a sweep")
	run(t, dir, tiny, Options{Progress: func(_, _ int64) {
		_, err := planFor(t, dir, tiny).run(t.Context(), Options{})
		refused(t, err, "another sweep is using")
	}})
}

func TestASweepKeepsTheOpponentThatItBeganWith(t *testing.T) {
	dir, opponent := t.TempDir(), modeltest.Write(t, filepath.Join(t.TempDir(), "p.safetensors"), "kuhn", nil)
	text := tinyConfig + "rank: {games: 200, opponents: ['" + opponent + "']}"
	want, trial := run(t, dir, text, Options{}), filepath.Join(dir, "setting-1-seed-1")
	if err := errors.Join(os.Rename(filepath.Join(trial, training.PolicyFile), opponent), os.RemoveAll(trial)); err != nil {
		t.Fatal(err)
	}
	if got := run(t, dir, text, Options{}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Each stored value is put in the folder as if the game's own config had been another then.
func TestASweepKeepsTheDefaultsThatItBeganWith(t *testing.T) {
	for _, version := range []int{1, storedVersion} {
		dir, p := t.TempDir(), newPlan(t, tiny)
		facts, err := p.facts()
		facts["config.ppo.value"], p.inherited.PPO.Value = "0.125", 0.125
		if err := errors.Join(err, atomicfile.WriteJSON(filepath.Join(dir, planFile), storedPlan{version, facts, string(p.inherited.YAML())})); err != nil {
			t.Fatal(err)
		}
		r := run(t, dir, tiny, Options{})
		if saved, err := training.ReadSaved(filepath.Join(dir, "setting-2-seed-1")); err != nil || saved.Config.PPO.Value != 0.125 {
			t.Errorf("version %d: %+v, %v", version, saved, err)
		}
		if want := []string{ByWinRate, ByReward}[version-1]; r.By != want {
			t.Errorf("version %d ranks poker by %s", version, r.By)
		}
	}
}

func TestAShortSweepHasTheBatchesOfAShortRunAndKeepsThem(t *testing.T) {
	const short = "config: {game: war, steps: 300k}\nseeds: [1]\n"
	for vary, want := range map[string]int{
		"vary: {ppo.entropy: [0.01, 0.02]}": 2048, "vary: {ppo.minibatch: [512, 8192]}": 32768, "vary: {steps: [1k, 9M]}": 32768,
	} {
		dir := t.TempDir()
		if err := planFor(t, dir, short+vary).save(); err != nil {
			t.Fatal(err)
		}
		if got := planFor(t, dir, short+vary).settings[1].config.PPO.Batch; got != want {
			t.Errorf("%s: the batch is %d, not %d", vary, got, want)
		}
	}
}

func TestAVariedRuleIsLaidOverEveryTable(t *testing.T) {
	const text = "config: {tables: [{players: 3}, {players: 4}]}\nvary: {rules.jokers: [true, false]}\nseeds: [1]"
	if tables := newPlan(t, text).settings[0].config.Tables; fmt.Sprint(tables) != "[jokers=true players=3 jokers=true players=4]" {
		t.Errorf("it trains on %v", tables)
	}
	dir := t.TempDir()
	if err := atomicfile.WriteJSON(filepath.Join(dir, planFile), storedPlan{Version: 1}); err != nil {
		t.Fatal(err)
	}
	if c := planFor(t, dir, text).settings[0].config; c.Tables != nil || c.Rules.String() != "jokers=true" {
		t.Errorf("a sweep of version 1 goes on with %v and %v", c.Rules, c.Tables)
	}
}

func TestAKeyThatVariesToNoEffectIsRefused(t *testing.T) {
	for _, text := range []string{
		"config: {league.opponents: [simple]}\nvary: {league.past: [0, 0.5]}", "vary: {eval.games: [1, 2]}", "config: {init: trained}\nvary: {net.hidden: [8, 16]}",
	} {
		_, err := read(t, "sweep.yaml", text+"\nseeds: [1]")
		refused(t, err, "varies to no effect")
	}
	newPlan(t, "vary: {league.past: [0, 0.5], league.snapshots: [2, 4]}\nseeds: [1]")
}

func TestSettingsThatGiveTheSameRunAreTrainedOnce(t *testing.T) {
	const text = tinyConfig + "rank: {games: 2}\nvary: {ppo.entropy: [0, 0.1], ppo.entropy_end_factor: [0.5, 1]}"
	dir := t.TempDir()
	p := planFor(t, dir, text)
	if len(p.settings) != 3 || fmt.Sprint(p.settings[0].values, p.settings[1].values) != "[0 0.5] [0.1 0.5]" {
		t.Fatalf("there are %d settings, from %v", len(p.settings), p.settings[0].values)
	}
	for _, when := range []string{"new", "begun"} {
		if err := planFor(t, dir, text).save(); err != nil {
			t.Errorf("%s: %v", when, err)
		}
	}

	p.dir = t.TempDir() // of a sweep that began with all four
	p.settings = slices.Insert(p.settings, 1, setting{[]string{"0", "1"}, p.settings[0].config})
	if err := p.save(); err != nil {
		t.Fatal(err)
	}
	if again := planFor(t, p.dir, text); len(again.settings) != 4 || again.save() != nil {
		t.Errorf("it goes on with %d settings: %v", len(again.settings), again.save())
	}
}

func TestTrialsWithOneSeedShareTheirDeals(t *testing.T) {
	r := run(t, t.TempDir(), tinyConfig+"rank: {games: 500}\nvary: {ppo.max_grad_norm: [0, 1e6]}", Options{}) // neither is a limit
	a, b := r.Settings[0].seeds(r.By), r.Settings[1].seeds(r.By)
	if !reflect.DeepEqual(a, b) || a[0] == a[1] || r.Lead.Mean != 0 || r.Lead.Shown {
		t.Errorf("%v and %v, lead %+v", a, b, r.Lead)
	}
}

// runnerFunc is a remote.Runner for jobs without attachments.
type runnerFunc func(context.Context, remote.Job) ([]byte, error)

func (f runnerFunc) Run(ctx context.Context, job remote.Job) ([]byte, error) { return f(ctx, job) }
func (runnerFunc) Discard(*remote.Attachment)                                {}

func TestRemoteAndOverflow(t *testing.T) {
	text := strings.Replace(tinyConfig, "net.hidden: 8", "net.hidden: '8,8,8,8,8,8,8,8'", 1) +
		"rank: {by: exploitability}\nvary: {ppo.learning_rate: [1e6, 0.01]}"
	want := run(t, t.TempDir(), text, Options{})
	if good, bad := want.Settings[0], want.Settings[1]; good.Setting != 2 || *good.Mean <= 0 || bad.Rank != 0 || !bad.Trials[0].Overflowed || want.Lead != nil {
		t.Fatalf("%+v", want)
	}
	var calls atomic.Int32
	var together sync.WaitGroup
	together.Add(4)
	dir := t.TempDir()
	got := run(t, dir, text, Options{Threads: 1, Remote: runnerFunc(func(ctx context.Context, job remote.Job) ([]byte, error) {
		calls.Add(1)
		together.Done()
		together.Wait()
		made, err := trainTrial(ctx, nil, job.Body.(trialJob))
		return bytes.Replace(made, []byte(`"files":{`), []byte(`"files":{"extra":"",`), 1), err
	})})
	if !reflect.DeepEqual(got, want) || calls.Load() != 4 || exists(filepath.Join(dir, "setting-1-seed-1", "extra")) {
		t.Errorf("%d calls gave\n%+v, want\n%+v", calls.Load(), got, want)
	}
}

func TestWhatCannotBeDoneIsRefusedBeforeTraining(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "sweep")
	_, err := planFor(t, dir, "seeds: [1]\nrank: {by: exploitability}").run(t.Context(), Options{})
	refused(t, err, "cannot rank by exploitability")

	p := planFor(t, dir, tinyConfig+"vary: {init: ['"+modeltest.Write(t, filepath.Join(t.TempDir(), "p.safetensors"), "kuhn", nil)+"']}")
	_, err = p.run(t.Context(), Options{Remote: runnerFunc(nil)})
	refused(t, err, "only built-in agents")
	if exists(dir) {
		t.Error("it left a folder")
	}
	_, err = trainTrial(t.Context(), nil, trialJob{p.table.Spec().Version(), string(p.settings[0].config.YAML())})
	refused(t, err, "files are not opened")
	_, err = trainTrial(t.Context(), nil, trialJob{p.table.Spec().Version(), "league: {opponents: ['exec:true']}"})
	refused(t, err, "commands are not run")
}
