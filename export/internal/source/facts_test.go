//go:build bindings

package source_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/jsontest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func init() {
	jsontest.Register("leduc")
	jsontest.Register("war")
}

func randomPolicy(t *testing.T, g env.Game, v *facts.Vocabulary) *policy.Policy {
	p, err := policy.Parse(modeltest.File(t, modeltest.WithFacts(g, v, 1)))
	exporttest.Check(t, err)
	return p
}

// inEachLanguage exports a policy in each format that reads JSON.
func inEachLanguage(t *testing.T, e export.Export, test func(t *testing.T, format, dir string)) {
	for _, e.Format = range export.FormatsForJSON {
		t.Run(e.Format, func(t *testing.T) {
			testenv.Program(t, strings.Fields(checks[e.Format][0])[0])
			dir := t.TempDir()
			_, err := e.Write(t.Context(), dir)
			exporttest.Check(t, err)
			test(t, e.Format, dir)
		})
	}
}

func runAll(t *testing.T, dir string, commands []string) (printed string) {
	for _, command := range commands {
		words := strings.Fields(command)
		printed = exporttest.Run(t, dir, words[0], words[1:]...)
	}
	return printed
}

func runCheck(t *testing.T, format, dir string) { t.Log(runAll(t, dir, checks[format])) }

func TestViewsAndMovesGiveTheGoldenOutputs(t *testing.T) {
	for _, c := range []struct {
		game, level string
		temperature float64
	}{{"war-json", "hard", 1}, {"leduc-json", "medium", 2.5}, {"leduc-json", "hard", 0}, {"leduc-json", "0", 1}} {
		t.Run(c.game+"@"+c.level, func(t *testing.T) {
			g, err := env.New(c.game, nil)
			exporttest.Check(t, err)
			p, err := randomPolicy(t, g, modeltest.Survey(t, g)).WithLevel(c.level)
			exporttest.Check(t, err)
			p, err = p.WithTemperature(c.temperature)
			exporttest.Check(t, err)
			inEachLanguage(t, export.Export{Policy: p, Tables: []env.Game{g}, Cases: 30}, runCheck)
		})
	}
}

func TestThePortsReadRandomJSONAsGoDoes(t *testing.T) {
	n := noise{rand.New(rand.NewPCG(1, 2))}
	views := make([]noiseView, 400)
	for i := range views {
		views[i] = newView(n.view(), n.value(2), n.value(2), n.value(1), n.value(0))
	}
	g, vocabulary := addGame(t, "noise", views), n.vocabulary(t, views)
	paths := slices.Collect(maps.Values(vocabulary.View.Paths))
	for f := range reflect.TypeFor[facts.Path]().Fields() {
		has := func(p facts.Path) bool { return !reflect.ValueOf(p).FieldByIndex(f.Index).IsZero() }
		if !slices.ContainsFunc(paths, has) {
			t.Errorf("no path has %s, so the ports may lack it", f.Name)
		}
	}
	e := export.Export{Policy: randomPolicy(t, g, vocabulary), Tables: []env.Game{g}, Cases: 2 * len(views)}
	inEachLanguage(t, e, func(t *testing.T, format, dir string) {
		runCheck(t, format, dir)
		words := strings.Fields(checks[format][len(checks[format])-1])
		passes := func(golden []byte) bool {
			exporttest.Check(t, os.WriteFile(filepath.Join(dir, "other.json"), golden, 0o644))
			check := exec.CommandContext(t.Context(), words[0], append(words[1:], "other.json")...)
			check.Dir = dir
			return check.Run() == nil
		}
		golden, err := os.ReadFile(filepath.Join(dir, export.GoldenFile))
		exporttest.Check(t, err)
		var spaced bytes.Buffer
		exporttest.Check(t, json.Indent(&spaced, golden, "\r", "\t "))
		if !passes(spaced.Bytes()) {
			t.Error("the cases fail with spaces in them")
		}
		if passes(bytes.Replace(golden, []byte(`"probabilities":[0.`), []byte(`"probabilities":[5.`), 1)) {
			t.Error("a wrong probability passes")
		}
	})
}

// Each name is a move, and a key in another. If two were read as one, they would have the same chance.
func TestAwkwardNamesStayDistinctAndStayText(t *testing.T) {
	moves := slices.Clone(awkward)
	for _, name := range awkward {
		moves = append(moves, "{"+name+":true}")
	}
	views := []noiseView{newView(`{"hand":[`+strings.Join(awkward, ",")+`]}`, moves...)}
	g := addGame(t, "names", views)
	empty := &facts.Vocabulary{Version: facts.Version}
	vocabulary, _ := empty.Grown([]facts.News{read(t, empty, views)}, 1)
	if len(vocabulary.Moves.Facts) != len(moves) {
		t.Fatalf("%d moves have %d names", len(moves), len(vocabulary.Moves.Facts))
	}
	e := export.Export{Policy: randomPolicy(t, g, vocabulary), Tables: []env.Game{g}, Cases: 1}
	inEachLanguage(t, e, func(t *testing.T, format, dir string) {
		runCheck(t, format, dir)
		files, err := filepath.Glob(filepath.Join(dir, "[Pp]olicy.*"))
		exporttest.Check(t, err)
		source, err := os.ReadFile(files[0])
		exporttest.Check(t, err)
		unsafe := func(c rune) bool { return c > '~' || c < ' ' && c != '\n' }
		if bytes.ContainsFunc(source, unsafe) || bytes.Contains(source, []byte("</script")) {
			t.Errorf("%s is not plain ASCII that can stand in a page", files[0])
		}
	})
}

func TestAProgramGivesItsOwnValues(t *testing.T) {
	const view = `{"hand":["a","b"],"life":3,"day":"2026-01-01T00:00:00.000Z"}`
	views := []noiseView{newView(view, `{"play":"a"}`, `"pass"`)}
	g := addGame(t, "values", views)
	empty := &facts.Vocabulary{Version: facts.Version}
	vocabulary, _ := empty.Grown([]facts.News{read(t, empty, views)}, 1)
	e := export.Export{Policy: randomPolicy(t, g, vocabulary), Tables: []env.Game{g}, Cases: 1}
	inEachLanguage(t, e, func(t *testing.T, format, dir string) {
		exporttest.Check(t, os.CopyFS(dir, os.DirFS("testdata")))
		const section = "export.md#Games that send JSON"
		exporttest.Example(t, section, format, filepath.Join(dir, "example"+uses[format].extension))
		runAll(t, dir, map[string][]string{
			"csharp": {"mcs moves.cs example.cs Policy.cs", "mono moves.exe"},
			"js":     {"node moves.mjs"},
		}[format])
	})
}
