package metrics

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training"
)

const deploy = "../../../deploy/"

func TestPromtool(t *testing.T) {
	promtool := testenv.Program(t, "promtool")
	s := serve(t, "runs/a", training.DefaultConfig("toss"))
	s.Update(full)
	s.WatchWorkers(someWorkers)
	for _, args := range []string{"check metrics", "check config prometheus.yml", "test rules alerts_test.yml"} {
		check := exec.Command(promtool, strings.Fields(args)...)
		check.Dir, check.Stdin = deploy+"prometheus", strings.NewReader(must(get(s.URL())))
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("promtool %s: %v\n%s", args, err, out)
		}
	}
}

// startPrometheus runs the shipped config, but scraping s and doing so often. It returns its address.
func startPrometheus(t *testing.T, program string, s *Server) string {
	config := string(must(os.ReadFile(deploy + "prometheus/prometheus.yml")))
	for old, ours := range map[string]string{
		"127.0.0.1:2112":      s.listener.Addr().String(),
		"scrape_interval: 5s": "scrape_interval: 500ms",
		"alerts.yml":          must(filepath.Abs(deploy + "prometheus/alerts.yml")),
	} {
		if !strings.Contains(config, old) {
			t.Fatalf("prometheus.yml no longer holds %q", old)
		}
		config = strings.ReplaceAll(config, old, ours)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "prometheus.yml"), []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	free := must(loopback.Listen("0"))
	address := free.Addr().String()
	_ = free.Close()
	server := exec.CommandContext(t.Context(), program, "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address="+address)
	server.Dir, server.Stderr = dir, t.Output()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test's context kills it
	return "http://" + address
}

// dashboardQueries returns what the dashboard asks, as Grafana would.
func dashboardQueries(t *testing.T) (all []string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	if err := json.Unmarshal(must(os.ReadFile(deploy+"grafana/dashboard.json")), &dashboard); err != nil || len(dashboard.Panels) == 0 {
		t.Fatalf("the dashboard has no panels: %v", err)
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			all = append(all, strings.NewReplacer("$instance", ".+", "$__rate_interval", "1m").Replace(target.Expr))
		}
	}
	return all
}

func TestDashboardShowsNoWinRateWhereAGamePaysInPoints(t *testing.T) {
	promtool := testenv.Program(t, "promtool")
	type object = map[string]any
	series := []object{
		{"series": `trashgym_eval_pays_points{instance="poker"}`, "values": "1"},
		{"series": `trashgym_eval_pays_points{instance="trash"}`, "values": "0"},
	}
	var checks []object
	for _, query := range dashboardQueries(t) {
		if m := regexp.MustCompile(`^trashgym_eval_(win|reward)\w*`).FindStringSubmatch(query); m != nil {
			var want []object
			for _, run := range []string{"poker", "trash"} {
				name := m[0] + `{instance="` + run + `"}`
				if series = append(series, object{"series": name, "values": "1"}); run == "trash" || m[1] == "reward" {
					want = append(want, object{"labels": name, "value": 1})
				}
			}
			checks = append(checks, object{"expr": query, "exp_samples": want})
		}
	}
	if len(checks) != 6 {
		t.Fatalf("the dashboard has %d lines of rewards and win rates, want 3 of each", len(checks))
	}
	file := filepath.Join(t.TempDir(), "test.yml")
	tests := object{"tests": []object{{"interval": "1m", "input_series": series, "promql_expr_test": checks}}}
	if err := os.WriteFile(file, must(json.Marshal(tests)), 0o644); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(promtool, "test", "rules", file).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// queries returns what the dashboard asks, and each metric that an alert reads.
func queries(t *testing.T) []string {
	all := regexp.MustCompile(`trashgym_\w+`).FindAllString(string(must(os.ReadFile(deploy+"prometheus/alerts.yml"))), -1)
	all = append(all, "trashgym_train_info") // the dashboard's list of runs
	return append(all, dashboardQueries(t)...)
}

func TestPrometheusScrapesALiveRun(t *testing.T) {
	program := testenv.Program(t, "prometheus")
	config := training.DefaultConfig("toss") // which has an exact exploitability
	config.Steps, config.Threads, config.Net.Hidden, config.Eval.Games = 100_000, 1, []int{16}, 20
	config.PPO.Batch, config.PPO.Minibatch, config.CheckpointEvery = 256, 256, time.Second
	dir := t.TempDir()
	s := serve(t, dir, config)
	s.WatchWorkers(someWorkers)
	prometheus := startPrometheus(t, program, s)

	waiting := queries(t)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	_, err := training.Run(ctx, config, training.Options{Dir: dir, OnStart: s.Start, OnUpdate: func(m training.Metrics) {
		s.Update(m)
		time.Sleep(200 * time.Millisecond) // so the run outlasts Prometheus's start at little cost
		waiting = slices.DeleteFunc(waiting, func(query string) bool {
			var answer struct{ Data struct{ Result []any } }
			body, err := get(prometheus + "/api/v1/query?query=" + url.QueryEscape(query))
			return err == nil && json.Unmarshal([]byte(body), &answer) == nil && len(answer.Data.Result) > 0
		})
		if len(waiting) == 0 {
			stop()
		}
	}})
	if !errors.Is(err, context.Canceled) || len(waiting) > 0 {
		t.Errorf("the run ended with %v, and these queries had no data:\n%s", err, strings.Join(waiting, "\n"))
	}
}
