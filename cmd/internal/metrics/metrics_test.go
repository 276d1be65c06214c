package metrics

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/training"
)

const page = "../../../docs/monitoring.md"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t *testing.T, dir string, c training.Config) *Server {
	s := Serve(must(loopback.Listen("0")), dir, c)
	t.Cleanup(s.Close)
	return s
}

func get(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", response.Status, body)
	}
	return string(body), err
}

// full has a different value in each field.
var full = training.Metrics{
	Update: 3, Steps: 400, Games: 50, StepsPerSecond: 6, LearningRate: 0.07, PolicyLoss: -0.08, ValueLoss: 0.09, Entropy: 0.1,
	KL: 0.11, ClipFraction: 0.12, GradNorm: 13, ExplainedVariance: 0.14, TruncatedShare: 0.21, CheckpointTime: time.Unix(15, 5e8),
	Evaluation: &training.Evaluation{
		Opponents:      []training.Score{{Opponent: "random", Games: 16, WinRate: 0.6, CI95: [2]float64{0.5, 0.7}, MeanReward: -0.2, RewardCI95: [2]float64{-0.3, -0.1}}},
		Points:         true,
		Exploitability: new(0.17),
	},
}

func someWorkers() (present, lost int) { return 18, 19 }

func TestValues(t *testing.T) {
	s := serve(t, "runs/a", training.DefaultConfig("toss"))
	if before := must(get(s.URL())); strings.Contains(before, "entropy") || strings.Contains(before, "trashgym_eval") || strings.Contains(before, "trashgym_cluster") {
		t.Errorf("values before any update:\n%s", before)
	}
	s.Update(full)
	s.WatchWorkers(someWorkers)
	later := full
	later.Steps, later.Evaluation = 500, nil // the last evaluation stays
	s.Update(later)
	body := must(get(s.URL()))
	for line := range strings.SplitSeq(`train_run_steps 500|train_run_games 50|train_run_updates 3|train_steps_total 500|train_games_total 50|train_updates_total 2|`+
		`train_steps_per_second 6|`+
		`train_learning_rate 0.07|train_policy_loss -0.08|train_value_loss 0.09|train_entropy_nats 0.1|train_kl_nats 0.11|`+
		`train_clip_ratio 0.12|train_gradient_norm 13|train_explained_variance_ratio 0.14|train_non_finite 0|train_target_steps 1e+07|`+
		`train_last_checkpoint_timestamp_seconds 15.5|eval_exploitability 0.17|eval_games{opponent="random"} 16|`+
		`train_truncated_ratio 0.21|eval_pays_points 1|eval_reward{opponent="random"} -0.2|eval_reward_lower{opponent="random"} -0.3|eval_reward_upper{opponent="random"} -0.1|`+
		`cluster_workers 18|cluster_lost_workers_total 19|eval_win_ratio{opponent="random"} 0.6|eval_win_lower_ratio{opponent="random"} 0.5|eval_win_upper_ratio{opponent="random"} 0.7`, "|") {
		if !strings.Contains(body, "\ntrashgym_"+line+"\n") {
			t.Errorf("there is no line %s", line)
		}
	}
}

func value(t *testing.T, s *Server, name string) float64 {
	t.Helper()
	_, rest, found := strings.Cut(must(get(s.URL())), "\ntrashgym_"+name+" ")
	if !found {
		t.Fatalf("there is no %s", name)
	}
	return must(strconv.ParseFloat(strings.Fields(rest)[0], 64))
}

func TestCountersOfAResumedRunStartAtZero(t *testing.T) {
	config, dir := training.DefaultConfig("toss"), t.TempDir()
	config.Steps, config.Threads, config.Net.Hidden, config.Eval = 1000, 1, []int{8}, training.EvalConfig{Games: 1}
	config.PPO.Batch, config.PPO.Minibatch = 250, 250
	before := must(training.Run(t.Context(), config, training.Options{Dir: dir}))
	updatesBefore := len(must(training.ReadMetrics(dir)))

	config.Steps = 1500
	s := serve(t, dir, config)
	if steps := value(t, s, "train_steps_total"); steps != 0 {
		t.Errorf("the counter starts at %v", steps)
	}
	after := must(training.Run(t.Context(), config, training.Options{Dir: dir, Resume: true, OnStart: s.Start, OnUpdate: s.Update}))
	updates := len(must(training.ReadMetrics(dir)))
	for name, want := range map[string]int64{
		"steps_total": after.Steps - before.Steps, "games_total": after.Games - before.Games, "updates_total": int64(updates - updatesBefore),
		"run_steps": after.Steps, "run_games": after.Games, "run_updates": int64(updates), "remaining_seconds": 0,
	} {
		if got := value(t, s, "train_"+name); got != float64(want) {
			t.Errorf("%s is %v, want %d", name, got, want)
		}
	}
}

func TestTimeLeftFollowsThisProcessAndTheTimeLimit(t *testing.T) {
	for limit, want := range map[time.Duration]float64{0: 7200, 24 * time.Hour: 7200, time.Hour: 3600, time.Nanosecond: 0} {
		s := serve(t, "runs/a", training.Config{Steps: 7700, Time: limit})
		s.Start(training.Summary{Steps: 400, Seconds: 1})
		s.Update(training.Metrics{Steps: 500, Seconds: 101})
		if got := value(t, s, "train_remaining_seconds"); got > want || got < want*0.99 {
			t.Errorf("with the limit %v, %v seconds are left, want %v", limit, got, want)
		}
	}
}

func TestLabelsAreBoundedText(t *testing.T) {
	s := serve(t, "runs/\xff\"\n", training.DefaultConfig("toss"))
	e := &training.Evaluation{}
	for i := range 100 {
		e.Opponents = append(e.Opponents, training.Score{Opponent: fmt.Sprint(strings.Repeat("é", 500), i/2)})
	}
	s.Update(training.Metrics{Evaluation: e})
	body := must(get(s.URL()))
	if strings.Count(body, "\ntrashgym_eval_games{") != maxOpponents || strings.Contains(body, strings.Repeat("é", maxLabelLength)) ||
		!strings.Contains(body, `run="runs/�\"\n"`) {
		t.Error(body)
	}
}

func TestNonFiniteFlagIsSeenBeforeTheEnd(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	serve(t, "unwatched", training.Config{}).ReportNotFinite(ctx)
	s := serve(t, "watched", training.Config{})
	must(get(s.URL()))
	go func() {
		s.ReportNotFinite(ctx)
		s.Close()
	}()
	for !strings.Contains(must(get(s.URL())), "\ntrashgym_train_non_finite 1\n") {
		time.Sleep(10 * time.Millisecond)
	}
	if ctx.Err() != nil {
		t.Error("a run that nobody scrapes waited")
	}
}

func TestPageListsEveryMetricAndField(t *testing.T) {
	table := "| metric | type | labels | meaning |\n|---|---|---|---|\n"
	for _, f := range families {
		kind := "gauge"
		if f.isCounter() {
			kind = "counter"
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", f.name, kind, strings.Join(f.labels, ", "), f.help)
	}
	gametest.Section(t, page, "metrics", table)

	text := string(must(os.ReadFile(page)))
	for _, line := range []any{training.Metrics{}, training.Evaluation{}, training.Score{}} {
		for field := range reflect.TypeOf(line).Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !strings.Contains(text, "`"+name+"`") {
				t.Errorf("%s lacks the field %s of metrics.jsonl", page, name)
			}
		}
	}
}
