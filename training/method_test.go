package training

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training/loss"
)

func init() {
	loss.Register("own-ppo", loss.PPO)
	loss.Register("backwards", func(s *loss.Steps) loss.Node { return loss.Mul(s.ChosenLogP, s.Advantage) })
}

// fitted is small for DMC and imitation, at a table where the moves matter.
func fitted(t *testing.T, settings ...string) Config {
	t.Helper()
	c := small(t, append([]string{"dmc.batch=600", "dmc.minibatch=200", "imitation.batch=600", "imitation.minibatch=200", "optimizer=soap"}, settings...)...)
	c.Rules = env.Rules{"preset": "locked"}
	return c
}

// decisions returns the lines that an engine would log while the bot simple plays such a table.
func decisions(t *testing.T, n int) (lines []string) {
	t.Helper()
	e, bot := env.NewEnv(must(env.New("trash", env.Rules{"preset": "locked"}))), must(bots.New("trash", "simple"))
	for seed := uint64(0); len(lines) < n; seed++ {
		for step := must(e.Reset(seed)); len(step.Legal) > 0 && len(lines) < n; {
			action := must(bot.Act(t.Context(), e.View(), rand.New(rand.NewPCG(seed, 0))))
			lines = append(lines, fmt.Sprintf(`{"who":"me","view":%s,"action":%d}`, must(json.Marshal(e.View())), action))
			step = must(e.Step(action))
		}
	}
	return lines
}

func fileOf(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "decisions.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func methods(t *testing.T) []string {
	return []string{"algorithm=dmc", "imitate=simple", "imitate=" + fileOf(t, strings.Join(decisions(t, 3000), "\n")), "loss=own-ppo"}
}

func TestEachMethodLearns(t *testing.T) {
	testenv.Long(t)
	for _, method := range methods(t) {
		s := train(t, fitted(t, method, "steps=40k", "ppo.learning_rate=0.02", "dmc.learning_rate=0.01", "eval.final_games=10k"), Options{})
		// A new network is as good as random. The simple bot wins 0.62.
		if score := s.Evaluation.Opponents[0]; score.CI95[0] < 0.56 {
			t.Errorf("%s: %+v", method, score)
		}
		if a := s.Agreement; strings.HasPrefix(method, "imitate") != (a.Share > 0.9 && a.Decisions >= 300) {
			t.Errorf("%s: the agreement is %+v", method, a)
		}
	}
	if score := train(t, fitted(t, "loss=backwards", "steps=20k", "eval.final_games=5k"), Options{}).Evaluation.Opponents[0]; score.CI95[1] > 0.48 {
		t.Errorf("a loss that seeks bad moves gives %+v", score)
	}
}

func TestEachMethodIsFixedByItsSeed(t *testing.T) {
	for _, method := range methods(t) {
		resumesExactly(t, fitted(t, method))
		want, others := weights(train(t, fitted(t, method, "threads=1"), Options{})), Options{}
		if !strings.HasSuffix(method, ".jsonl") {
			others.Remote = new(workbench)
			merged := fitted(t, method, "replicas=2")
			if !bytes.Equal(weights(train(t, merged, Options{})), weights(train(t, merged, others))) {
				t.Errorf("%s: sending the replicas changed the weights", method)
			}
		}
		if !bytes.Equal(want, weights(train(t, fitted(t, method, "threads=3"), others))) {
			t.Errorf("%s: threads or workers changed the weights", method)
		}
	}
}

func TestAFileOfDecisionsReadsAsPeopleSaveIt(t *testing.T) {
	lines, spec := decisions(t, 200), must(env.New("trash", nil)).Spec()
	want := weights(train(t, fitted(t, "imitate="+fileOf(t, strings.Join(lines, "\n"))), Options{}))
	for i, line := range lines {
		var l struct{ Action int }
		_ = json.Unmarshal([]byte(line), &l)
		spelled := []string{fmt.Sprintf("%q", spec.Actions[l.Action]), fmt.Sprintf("%d.0", l.Action)}[i%2]
		lines[i] = strings.Replace(line, fmt.Sprintf(`"action":%d}`, l.Action), `"action": `+spelled+"}", 1)
	}
	if !bytes.Equal(want, weights(train(t, fitted(t, "imitate="+fileOf(t, "\ufeff"+strings.Join(lines, "\r\n\r\n"))), Options{}))) {
		t.Error("the spelling changed the weights")
	}
}

func TestABadDecisionIsRefusedByItsLine(t *testing.T) {
	lines := decisions(t, 1500)
	view, _, _ := strings.Cut(lines[0], `,"action"`)
	illegal := must(env.NewEnv(must(env.New("trash", env.Rules{"preset": "locked"}))).Reset(0)).Mask
	first := env.Action(0)
	for illegal.Has(first) {
		first++
	}
	for want, bad := range map[string]string{
		"it is not a whole JSON object": view,
		"it must be an object with":     view + "}",
		"view: ":                        `{"view":{},"action":0}`,
		"action: ":                      view + `,"action":"dance"}`,
		fmt.Sprint("action ", first):    fmt.Sprint(view, `,"action":`, first, "}"),
	} {
		dir := filepath.Join(t.TempDir(), "run")
		text := strings.Join(slices.Concat(lines[:1200], []string{"", bad}, lines[1200:], []string{"?"}), "\n")
		refused(t, fitted(t, "imitate="+fileOf(t, text)), Options{Dir: dir}, "line 1202: "+want)
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%s: a run folder was left", want)
		}
	}
	refused(t, fitted(t, "imitate="+fileOf(t, "\n")), Options{Dir: t.TempDir()}, "no decisions")
}

func TestARunDoesNotGoOnWithOtherDecisions(t *testing.T) {
	lines := decisions(t, 100)
	path := fileOf(t, strings.Join(lines, "\n"))
	s := train(t, fitted(t, "imitate="+path), Options{})
	if err := os.WriteFile(path, []byte(strings.Join(lines[1:], "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	refused(t, fitted(t, "imitate="+path, "steps=9000"), Options{Dir: s.Run, Resume: true}, "other decisions")
}

func TestAnUnknownLossIsRefused(t *testing.T) {
	refused(t, small(t, "loss=own-pop"), Options{Dir: t.TempDir()}, "own-ppo")
	refused(t, small(t, "loss=own-ppo", "algorithm=dmc"), Options{Dir: t.TempDir()}, "remove one")
}

func TestPoliciesAreKeptAlongTheRun(t *testing.T) {
	s := train(t, small(t, "keep=3"), Options{})
	kept := must(filepath.Glob(filepath.Join(s.Run, PoliciesFolder, "*")))
	if len(kept) != 3 || !bytes.Equal(must(os.ReadFile(kept[2])), weights(s)) {
		t.Fatalf("it kept %q, which must end with its own policy", kept)
	}
	if steps := must(policy.Load(kept[0])).Info().Steps; steps < 2000 || steps > 3000 {
		t.Errorf("the first is of step %d", steps)
	}
}

func TestPoliciesOfUnsavedStepsAreDropped(t *testing.T) {
	dir, crashed := t.TempDir(), filepath.Join(t.TempDir(), "run")
	train(t, small(t), Options{Dir: dir, OnUpdate: func(m Metrics) {
		if m.Update == 6 {
			if err := os.CopyFS(crashed, os.DirFS(dir)); err != nil {
				t.Fatal(err)
			}
		}
	}})
	train(t, small(t, "steps=1000", "keep=1"), Options{Dir: crashed, Resume: true})
	if kept := must(os.ReadDir(filepath.Join(crashed, PoliciesFolder))); len(kept) != 1 {
		t.Errorf("it has %v", kept)
	}
}

func TestOnlyARewardTeachesTheValue(t *testing.T) {
	lines := decisions(t, 600)
	valueAfter := func() float64 {
		e := env.NewEnv(must(env.New("trash", env.Rules{"preset": "locked"})))
		must(e.Reset(0))
		p := must(policy.Load(train(t, fitted(t, "imitate="+fileOf(t, strings.Join(lines, "\n")), "steps=20k"), Options{}).Policy))
		return must(p.Evaluate(make([]float64, len(e.Spec().Actions)), e.View()))
	}
	if value := valueAfter(); value != 0 {
		t.Errorf("without rewards the value is %g", value)
	}
	for i := 1; i < len(lines); i += 2 {
		lines[i] = strings.Replace(lines[i], `"who":"me"`, `"reward":1`, 1)
	}
	if value := valueAfter(); value < 0.85 {
		t.Errorf("every reward is 1, and the value is %g", value)
	}
}

func TestAFileOfOtherRulesIsRefused(t *testing.T) {
	refused(t, small(t, "imitate="+fileOf(t, strings.Join(decisions(t, 5), "\n"))), Options{Dir: t.TempDir()}, "other rules")
}

func TestSeveralFilesAndAFolderAreReadAsOne(t *testing.T) {
	lines, dir := decisions(t, 200), t.TempDir()
	for name, text := range map[string]string{
		"a, 1.jsonl": strings.Join(lines[:70], "\n"), "b.JSONL": strings.Join(lines[70:], "\n"), "notes.md": "?", "._a.jsonl": "?",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	a, b := filepath.Join(dir, "a, 1.jsonl"), filepath.Join(dir, "b.JSONL")
	want := weights(train(t, fitted(t, "imitate="+fileOf(t, strings.Join(lines, "\n"))), Options{}))
	var last Summary
	for _, names := range []string{a + "\n" + b, a + "\n" + dir, dir} {
		last = train(t, fitted(t, "imitate="+names), Options{})
		if !bytes.Equal(want, weights(last)) {
			t.Errorf("%q gives other weights than one file of the same lines", names)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "c.jsonl"), []byte("\n?"), 0o644); err != nil {
		t.Fatal(err)
	}
	train(t, must(ReadSaved(last.Run)).Config, Options{Dir: last.Run, Resume: true}) // with the files that it began with
	refused(t, fitted(t, "imitate="+dir), Options{Dir: t.TempDir()}, "c.jsonl: line 2")
	refused(t, fitted(t, "imitate=absent.jsonl\n"+b), Options{Dir: t.TempDir()}, "absent.jsonl")
	refused(t, fitted(t, "imitate=simple\n"+b), Options{Dir: t.TempDir()}, "one agent")
	if s := train(t, fitted(t, "imitate="+last.Run, "steps=10"), Options{}); s.Games == 0 {
		t.Error("a run's folder was not taken for a teacher")
	}
}
