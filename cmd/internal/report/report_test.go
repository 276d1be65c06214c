package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/training"
)

func commandLine(args ...string) string {
	return terminal.Command(append([]string{"trashgym"}, args...)...)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// updates returns a run's metrics, with an evaluation after every tenth update.
func updates(n int, opponents ...string) []training.Metrics {
	all := make([]training.Metrics, n)
	for i := range all {
		x := float64(i+1) / float64(n)
		all[i] = training.Metrics{
			Version: 1, Update: i + 1, Steps: 100 * int64(i+1), Seconds: x, StepsPerSecond: 1e5 + 1e4*math.Sin(1e6*x),
			PolicyLoss: math.Sin(1e5*x) / 100, ValueLoss: 1 - x/2, Entropy: 2 - x, KL: x / 100, ExplainedVariance: x,
		}
		if i%10 == 9 {
			e := &training.Evaluation{Players: 2, Exploitability: new(math.Pow(0.001, x))}
			for _, name := range opponents {
				e.Opponents = append(e.Opponents, training.Score{Opponent: name, Games: 1000, WinRate: 0.75 * x, CI95: [2]float64{0.7 * x, 0.8 * x}})
			}
			all[i].Evaluation = e
		}
	}
	return all
}

func writeRun(t testing.TB, dir string, seed uint64, all []training.Metrics) string {
	t.Helper()
	config := training.DefaultConfig("toss")
	config.Seed, config.Threads, config.Loss = seed, int(seed), "of-another-program"
	var lines bytes.Buffer
	for _, m := range all {
		check(t, json.NewEncoder(&lines).Encode(m))
	}
	lines.WriteString(`{"version":1,"upd`) // the run is going on
	check(t, os.MkdirAll(dir, 0o755))
	check(t, os.WriteFile(filepath.Join(dir, training.ConfigFile), config.YAML(), 0o644))
	check(t, os.WriteFile(filepath.Join(dir, training.MetricsFile), lines.Bytes(), 0o644))
	return dir
}

func reportOf(all []training.Metrics) *Report {
	return &Report{command: commandLine, runs: []run{newRun("run", training.DefaultConfig("toss"), all)}}
}

func pageOf(t testing.TB, r *Report, phrases ...string) string {
	t.Helper()
	var page strings.Builder
	check(t, r.page(&page))
	for _, phrase := range phrases {
		if !strings.Contains(page.String(), phrase) {
			t.Errorf("the page lacks %q", phrase)
		}
	}
	return page.String()
}

// wordsOf returns the text of a figure, whose SVG must be sound and hold only shapes and text.
func wordsOf(t *testing.T, f Figure) (words []string) {
	t.Helper()
	var svg bytes.Buffer
	check(t, f.Write(&svg, SVG))
	if text := svg.String(); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Errorf("%s has a number that is not finite", f.Name)
	}
	for tokens := xml.NewDecoder(&svg); ; {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return words
		}
		check(t, err)
		switch token := token.(type) {
		case xml.CharData:
			words = append(words, string(token))
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "g", "path", "text"}, token.Name.Local) {
				t.Errorf("%s has a <%s>", f.Name, token.Name.Local)
			}
		}
	}
}

func TestComparedRuns(t *testing.T) {
	dir := t.TempDir()
	a := writeRun(t, filepath.Join(dir, "a", "run"), 11, updates(20, "random", "expert"))
	b := writeRun(t, filepath.Join(dir, "b", "run"), 11, updates(15, "expert"))
	config := training.DefaultConfig("toss")
	config.PPO.Epochs, config.Seed, config.Threads, config.Loss = 22, 11, 11, "of-another-program"
	check(t, os.WriteFile(filepath.Join(b, training.ConfigFile), config.YAML(), 0o644))
	r, err := Read(commandLine, a, filepath.Join(b, training.MetricsFile), a)
	check(t, err)
	page := pageOf(t, r, "2 runs compared", "<b>0.750</b><small>0.700 to 0.800, 1,000 games", "last measured at step 1,000", "of 10,000,000",
		"<b>0.0010</b>", "<th>Run</th><th>ppo.epochs</th></tr>", `epochs">22</td>`, "border-top-color: #d55e00")
	for _, outside := range []string{"<script", "<link", "src=", "href=", "url("} {
		if strings.Contains(page, outside) {
			t.Errorf("the page has %s", outside)
		}
	}
	var names []string
	for _, f := range r.Figures() {
		names = append(names, f.Name)
		if words := wordsOf(t, f); !slices.Contains(words, "ppo.epochs = 1") || slices.Contains(words, "ppo.epochs = 22") == (f.Name == "win-rate-random") {
			t.Errorf("%s has the words %q", f.Name, words)
		}
	}
	if got := strings.Join(names, " "); got != "win-rate-random win-rate-expert exploitability policy-loss value-loss explained-variance entropy kl-divergence speed" {
		t.Errorf("the charts are %s", got)
	}
	want := []point{{1000, 0.375, 0.35, 0.4}, {2000, 0.75, 0.7, 0.8}}
	if got := r.strengthCharts()[1].series[0].points; !slices.Equal(got, want) {
		t.Errorf("win rates %v, want %v", got, want)
	}
	var file bytes.Buffer
	check(t, r.Figures()[0].Write(&file, PNG))
	if picture, err := png.Decode(&file); err != nil || picture.Bounds().Dx() != 600 {
		t.Errorf("the PNG is not 600 wide: %v", err)
	}
}

func TestSeedsShareALine(t *testing.T) {
	dir, higher := t.TempDir(), updates(30, "expert")
	for i := range higher {
		higher[i].Entropy, higher[i].Steps = 4, higher[i].Steps+50
	}
	r, err := Read(commandLine, writeRun(t, filepath.Join(dir, "a"), 1, updates(20, "expert")), writeRun(t, filepath.Join(dir, "b"), 2, higher),
		writeRun(t, filepath.Join(dir, "a-again"), 1, updates(20, "expert")))
	check(t, err)
	pageOf(t, r, "3 runs compared", "differ only in their seed")
	entropy := r.learningCharts()[3].series
	if len(entropy) != 2 || entropy[0].name != "a and 1 like it" || entropy[1].name != "a-again" {
		t.Fatalf("the lines are %v", entropy)
	}
	// At step 1,050 the first run is half way from 1.5 to 1.45. It ends at 2,000.
	for i, want := range map[int]point{9: {1050, 2.7375, 1.475, 4}, 29: {3050, 4, 4, 4}} {
		if got := entropy[0].points[i]; math.Abs(got.steps-want.steps)+math.Abs(got.value-want.value)+math.Abs(got.low-want.low)+math.Abs(got.high-want.high) > 1e-9 {
			t.Errorf("point %d is %v, want %v", i, got, want)
		}
	}
}

func TestAReportSaysHowThePolicyStands(t *testing.T) {
	score := func(opponent string, winRate, reward float64) training.Score {
		return training.Score{
			Opponent: opponent, Games: 4000, WinRate: winRate, CI95: [2]float64{winRate - 0.02, winRate + 0.02},
			MeanReward: reward, RewardCI95: [2]float64{reward - 0.1, reward + 0.1},
		}
	}
	all := updates(10)
	start := &training.Evaluation{Players: 4, Opponents: []training.Score{score("random", 0.25, -0.5)}}
	end := &training.Evaluation{Players: 4, Opponents: []training.Score{score("random", 0.4, -0.3), score("simple", 0.26, 0.05), score("expert", 0.2, 0.6)}}
	all[0].Start, all[9].Evaluation, end.Opponents[0].Truncated = start, end, 12
	r := reportOf(slices.Clone(all))
	pageOf(t, r, "4,000 games, 12 cut off",
		"The policy beats random (40.0%), is level with simple (26.0%) and loses to expert (20.0%). These are the shares of games that it wins; an equal share is 25.0%.")
	if have := r.strengthCharts()[0].series[0].points; len(have) != 2 || have[0].steps != 0 || have[0].value != 0.25 {
		t.Errorf("the win rates are %v", have)
	}

	start.Points, end.Points = true, true
	r = reportOf(all)
	pageOf(t, r, "The policy loses to random (-0.300), is level with simple (0.050) and beats expert (0.600). These are its mean rewards", "<b>-0.300</b>")
	if c := r.strengthCharts()[0]; c.title != "Mean reward against random" || c.series[0].points[0].value != -0.5 || *c.even != 0 {
		t.Errorf("%s has %v", c.title, c.series)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<b x="$1">&'`
	r := reportOf(updates(10, name, "../"+name, "a\x00\xff\uffff\n"))
	r.runs[0].name, r.runs[0].config.Init = name, name
	if page := pageOf(t, r, "&lt;b x=&#34;$1&#34;&gt;&amp;&#39;"); strings.Contains(page, "<b x") || strings.Contains(page, "\x00") {
		t.Error("a name became markup")
	}
	files := map[string]bool{}
	for _, f := range r.Figures() {
		if !slices.Contains(wordsOf(t, f), name) || files[f.Name] || strings.ContainsAny(f.Name, "./<") {
			t.Errorf("the figure %q has the words %q", f.Name, wordsOf(t, f))
		}
		files[f.Name] = true
	}
	even := arena.Rate{Value: 0.5, Low: 0.5, High: 0.5}
	words := wordsOf(t, Tournament(arena.Standings{
		Names:    []string{"weak", name},
		Ratings:  []arena.Rating{{Name: "weak", Elo: -70, Low: -80, High: -60}, {Name: name, Elo: 70, Low: 60, High: 80}},
		WinRates: [][]arena.Rate{{even, {Value: 0.3, Low: 0.28, High: 0.32}}, {{Value: 0.7, Low: 0.68, High: 0.72}, even}},
	}, "caption"))
	var places []int
	for _, word := range []string{"1. " + name, "0.700", "2. weak", "0.300", "+70", "-70"} {
		places = append(places, slices.Index(words, word))
	}
	if places[0] < 0 || !slices.IsSorted(places) {
		t.Errorf("the tournament has the words %q", words)
	}
}

func TestALongRunStaysSmallAndKeepsItsSpikes(t *testing.T) {
	all := updates(100_000, "random", "simple", "expert")
	all[54_321].KL = 7
	r := reportOf(all)
	if size := len(pageOf(t, r, "<b>0.750</b>", "the band is their range")); size > 200_000 {
		t.Errorf("the page has %d bytes", size)
	}
	kl := r.learningCharts()[4].series[0].points
	if len(kl) != mostPoints || kl[54_321/400].high != 7 || math.Abs(kl[0].value-200.5/1e7) > 1e-12 {
		t.Errorf("%d points, from %v, with %v at the spike", len(kl), kl[0], kl[54_321/400])
	}
}

func TestOddRunsAreDrawn(t *testing.T) {
	pageOf(t, reportOf(nil), "No update has ended yet")
	for _, values := range [][]float64{{0}, {3, 3}, {1, 1 + 1e-15}, {5e-324, 1e-320}, {-math.MaxFloat64, math.MaxFloat64}, {5e-324, 1e30}} {
		all := updates(len(values))
		for i, v := range values {
			all[i].PolicyLoss, all[i].Evaluation = v, &training.Evaluation{Exploitability: &v}
		}
		for _, f := range reportOf(all).Figures()[:2] {
			if words := wordsOf(t, f); !slices.Contains(words, "steps") || len(words) > 200 {
				t.Errorf("%v: %s has the words %q", values, f.Name, words)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	var many []string
	for i := range MaxRuns + 1 {
		many = append(many, writeRun(t, filepath.Join(dir, fmt.Sprint(i)), 1, nil))
	}
	r, err := Read(commandLine, many[1:]...)
	check(t, err)
	pageOf(t, r, "dotted")
	for phrase, paths := range map[string][]string{
		"1 to 30 runs": many, "holds runs": {dir}, "not a run folder": {t.TempDir()}, "cannot read": {filepath.Join(dir, "none")},
	} {
		if _, err := Read(commandLine, paths...); !input.IsBad(err) || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
	for range 2 {
		check(t, r.WritePage(filepath.Join(dir, File)))
	}
	if err := r.WritePage(filepath.Join(many[0], training.MetricsFile)); !input.IsBad(err) {
		t.Errorf("writing over another file gave %v", err)
	}
}

func BenchmarkLongRun(b *testing.B) {
	dir := writeRun(b, b.TempDir(), 1, updates(100_000, "random", "simple", "expert"))
	for b.Loop() {
		r, err := Read(commandLine, dir)
		check(b, err)
		b.ReportMetric(float64(len(pageOf(b, r))), "page-bytes")
	}
}
