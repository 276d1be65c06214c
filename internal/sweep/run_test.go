package sweep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/trashgym/trashgym/internal/modeltest"
	"github.com/trashgym/trashgym/training"
)

const (
	tinyConfig = "config: {game: kuhn, steps: 1200, net.hidden: 8, ppo: {batch: 300, minibatch: 100}, eval: {points: 0, final_games: 0}}\nseeds: [1, 2]\n"
	tiny       = tinyConfig + "rank: {games: 200, opponents: [random]}\nvary: {ppo.learning_rate: [0, 0.02]}\n"
)

// run returns a sweep's result with the folder left out of it.
func run(t *testing.T, text string, o Options) Result {
	t.Helper()
	if o.Dir == "" {
		o.Dir = t.TempDir()
	}
	r, err := plan(t, text).Run(t.Context(), o)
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
	want := run(t, tiny, Options{Threads: 2})
	if best := want.Settings[0]; best.Values["ppo.learning_rate"] != "0.02" || want.Games != 200 {
		t.Errorf("learning lost to not learning: %+v", want)
	}

	dir := t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := plan(t, tiny).Run(ctx, Options{Dir: dir, Threads: 1, Progress: func(steps int64) {
		if steps > 2*1200+500 {
			interrupt()
		}
	}})
	third, _ := training.ReadMetrics(filepath.Join(dir, "setting-2-seed-1"))
	if !errors.Is(err, context.Canceled) || len(third) == 0 || third[len(third)-1].Steps >= 1200 {
		t.Fatalf("%v, with the third trial at %+v", err, third)
	}
	var ended int
	var steps int64
	got := run(t, "# a comment\n"+tiny, Options{Dir: dir, OnTrial: func(Trial) { ended++ }, Progress: func(n int64) { steps = n }})
	if !reflect.DeepEqual(got, want) || ended != 2 || steps != 4*1200 {
		t.Errorf("%d more trials and %d steps gave\n%+v, want\n%+v", ended, steps, got, want)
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
		_, err := plan(t, strings.Replace(tiny, change[0], change[1], 1)).Run(t.Context(), Options{Dir: dir})
		refused(t, err, phrase)
	}
	_, err = plan(t, tiny).Run(t.Context(), Options{Dir: filepath.Join(dir, "setting-1-seed-1")})
	refused(t, err, "something other than a sweep")
	run(t, tiny, Options{Dir: dir, Progress: func(int64) {
		_, err := plan(t, tiny).Run(t.Context(), Options{Dir: dir})
		refused(t, err, "another sweep is using")
	}})
}

func TestAChangedOpponentIsRefused(t *testing.T) {
	dir, opponent := t.TempDir(), modeltest.Write(t, filepath.Join(t.TempDir(), "p.safetensors"), "kuhn", nil)
	text := tinyConfig + "rank: {games: 2, opponents: ['" + opponent + "']}"
	run(t, text, Options{Dir: dir})
	if err := os.Rename(filepath.Join(dir, "setting-1-seed-1", training.PolicyFile), opponent); err != nil {
		t.Fatal(err)
	}
	_, err := plan(t, text).Run(t.Context(), Options{Dir: dir})
	refused(t, err, "the checksum of")
}

func TestTrialsWithOneSeedShareTheirDeals(t *testing.T) {
	r := run(t, tinyConfig+"rank: {games: 500}\nvary: {eval.games: [1, 2]}", Options{}) // which leaves the weights alone
	a, b := r.Settings[0].scores(), r.Settings[1].scores()
	if !reflect.DeepEqual(a, b) || a[0] == a[1] || r.Lead.Mean != 0 || r.Lead.Shown {
		t.Errorf("%v and %v, lead %+v", a, b, r.Lead)
	}
}

func TestDispatchAndOverflow(t *testing.T) {
	text := strings.Replace(tinyConfig, "net.hidden: 8", "net.hidden: '8,8,8,8,8,8,8,8'", 1) +
		"rank: {by: exploitability}\nvary: {ppo.learning_rate: [1e6, 0.01]}"
	want := run(t, text, Options{})
	if good, bad := want.Settings[0], want.Settings[1]; good.Setting != 2 || *good.Mean <= 0 || bad.Rank != 0 || !bad.Trials[0].Overflowed || want.Lead != nil {
		t.Fatalf("%+v", want)
	}
	var calls atomic.Int32
	var together sync.WaitGroup
	together.Add(4)
	dir := t.TempDir()
	got := run(t, text, Options{Dir: dir, Threads: 1, Parallel: 4, Dispatch: func(ctx context.Context, config []byte) (Outcome, error) {
		calls.Add(1)
		together.Done()
		together.Wait()
		o, err := Train(ctx, config, 1)
		if err == nil {
			o.Files["extra"] = nil
		}
		return o, err
	}})
	if !reflect.DeepEqual(got, want) || calls.Load() != 4 || exists(filepath.Join(dir, "setting-1-seed-1", "extra")) {
		t.Errorf("%d calls gave\n%+v, want\n%+v", calls.Load(), got, want)
	}
}

func TestWhatCannotBeDoneIsRefusedBeforeTraining(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "sweep")
	_, err := plan(t, "seeds: [1]\nrank: {by: exploitability}").Run(t.Context(), Options{Dir: dir})
	refused(t, err, "cannot rank by exploitability")

	p := plan(t, tinyConfig+"vary: {init: ['"+modeltest.Write(t, filepath.Join(t.TempDir(), "p.safetensors"), "kuhn", nil)+"']}")
	_, err = p.Run(t.Context(), Options{Dir: dir, Dispatch: func(context.Context, []byte) (Outcome, error) { return Outcome{}, nil }})
	refused(t, err, "only built-in agents")
	if exists(dir) {
		t.Error("it left a folder")
	}
	_, err = Train(t.Context(), p.settings[0].config.YAML(), 1)
	refused(t, err, "files are not opened")
	_, err = Train(t.Context(), []byte("league: {opponents: ['exec:true']}"), 1)
	refused(t, err, "commands are not run")
}
