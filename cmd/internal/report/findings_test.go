package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/internal/testkit/browsertest"
	"github.com/trashgym/trashgym/training"
)

// finished returns a run that ended with these win rates against random, simple and expert.
func finished(name string, seed uint64, rates ...float64) run {
	all := updates(10)
	e := &training.Evaluation{Players: 2}
	for i, rate := range rates {
		opponent := []string{"random", "simple", "expert"}[i]
		ci := [2]float64{rate - 0.007, rate + 0.007}
		e.Opponents = append(e.Opponents, training.Score{Opponent: opponent, Games: 20_000, WinRate: rate, CI95: ci})
	}
	all[9].Evaluation = e
	config := training.DefaultConfig("war")
	config.Steps, config.Seed = all[9].Steps, seed
	r := newRun(name, config, all)
	r.dir = name
	return r
}

func gain(value float64) *training.Gain {
	rate := arena.Rate{Value: value, Low: value - 0.01, High: value + 0.01}
	return &training.Gain{Rate: rate, Games: 4000, Steps: 300}
}

func judgedAs(finding training.Finding, rates ...float64) run {
	r := finished("my run", 1, rates...)
	r.verdict = &training.Verdict{Finding: finding, Least: 0.01, OverRandom: gain(rates[0] - 0.5), OverHalfway: gain(0)}
	return r
}

func says(t *testing.T, f Findings, conclusion string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		phrase, unwanted := strings.CutPrefix(phrase, "not: ")
		if f.Conclusion != conclusion || strings.Contains(f.Text(), phrase) == unwanted {
			t.Errorf("want %s, and %q to be there: %v; got %s:\n%s",
				conclusion, phrase, !unwanted, f.Conclusion, f.Text())
		}
	}
}

func TestOnlyALevelThatLuckSetsIsCalledFullStrength(t *testing.T) {
	levelled := func(rates ...float64) Findings { return judgedAs(training.Levelled, rates...).findings(commandLine) }
	says(t, levelled(0.575, 0.5, 0.5), "levelled", "full strength", "mostly luck", "only 57.5%",
		"play --agents 'my run'")
	says(t, levelled(0.95, 0.8, 0.5), "levelled", "not: full strength", "not: chance decides")
	says(t, levelled(0.575, 0.5, 0.4), "levelled", "not: full strength", "expert is stronger")
	says(t, levelled(0.575), "levelled", "not: full strength", "Either luck decides")
}

func TestEachVerdictHasItsCommand(t *testing.T) {
	r := judgedAs(training.Improving, 0.9)
	r.verdict.OverHalfway = gain(0.06)
	says(t, r.findings(commandLine), "improving", "wins 56.0%", "trashgym train --resume --out 'my run' --steps 4000\n")
	r.config.Steps, r.config.Time = 5000, 1
	says(t, r.findings(commandLine), "improving", "--resume --out 'my run' --time 0\n")
	r.verdict = nil
	says(t, r.findings(commandLine), "unclear", "No verdict yet", "1,000 of its 5,000 steps")

	r = judgedAs(training.Nothing, 0.5)
	r.config.Game = "exec:node it's.js"
	r.verdict.Causes = []training.Cause{{Text: "It is blind."}}
	says(t, r.findings(commandLine), "nothing", "  - It is blind.", "games --game 'exec:node it")
	r.verdict.Causes = append(r.verdict.Causes, training.Cause{Text: "It is slow.", Remedy: "steps=9"})
	says(t, r.findings(commandLine), "nothing", "config.yaml' --set steps=9\n")
}

// compared returns runs whose settings have these results, seed by seed.
func compared(settings ...[]float64) *Report {
	r := &Report{command: commandLine}
	for i, results := range settings {
		for _, rate := range results {
			run := finished(fmt.Sprint("run-", len(r.runs)+1), uint64(len(r.runs)+1), rate, rate, rate)
			run.config.PPO.LearningRate = float64(i+1) / 1000
			r.runs = append(r.runs, run)
		}
	}
	return r
}

func TestASettingIsBetterOnlyIfLuckCannotExplainIt(t *testing.T) {
	type rates = []float64
	says(t, compared(rates{0.4, 0.41}, rates{0.5, 0.51}).Findings(), "better",
		"ppo.learning_rate = 0.002 is better", "50.5%")
	says(t, compared(rates{0.4, 0.46}, rates{0.47, 0.53}).Findings(), "close",
		"Too close to tell.", "config.yaml --seed 5")
	says(t, compared(rates{0.4, 0.4}, rates{0.405, 0.405}).Findings(), "close", "up to 0.7 games in 100")
	says(t, compared(rates{0.4}, rates{0.6}).Findings(), "unclear", "Too few seeds")
	says(t, compared(rates{0.4, 0.6}).Findings(), "close", "only in their luck")
	says(t, compared(rates{0.1, 0.11}, rates{0.5, 0.51}, rates{0.5, 0.52}).Findings(), "close",
		"between ppo.learning_rate = 0.003 and ppo.learning_rate = 0.002.")

	r := compared(rates{0.4, 0.41}, rates{0.5, 0.51})
	r.runs[0].config.Steps = 900 // as a budget might choose
	says(t, r.Findings(), "better", "The runs differ in ppo.learning_rate.")
	r.runs[3].config.Rules = map[string]string{"players": "2"} // which is the default
	says(t, r.Findings(), "unclear", "Too few seeds", "not: different rules")
	r.runs[3].config.Rules["players"] = "3"
	says(t, r.Findings(), "unclear", "different rules")
}

func TestEveryPageFitsAPhone(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	one := &Report{command: commandLine, runs: []run{judgedAs(training.Levelled, 0.575, 0.5, 0.5)}}
	one.runs[0].config.Game = "exec:node clients/js/bin/boardgameio.js my-games/a-long-folder/game.js:Duel"
	several := compared([]float64{0.4, 0.46}, []float64{0.47, 0.53})
	for name, r := range map[string]*Report{"run.html": one, "compared.html": several} {
		path := filepath.Join(t.TempDir(), name)
		check(t, r.WritePage(path))
		browsertest.FitsAPhone(t, path)
	}
}
