package export_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

var check = exporttest.Check

func TestONNXRuntimeMatchesGo(t *testing.T) {
	python := testenv.Python(t, "numpy", "onnx", "onnxruntime", "safetensors")
	args := []string{"testdata/check_onnx.py"}
	for _, f := range exporttest.Folders(t, export.ONNX, 1000) {
		args = append(args, f.Dir)
	}
	out := exporttest.Run(t, ".", python, args...)
	if t.Log(out); strings.Count(out, "largest difference") != len(args)-1 {
		t.Errorf("not all of the %d exports were checked", len(args)-1)
	}
}

func TestManifestDescribesTheCases(t *testing.T) {
	for _, f := range exporttest.Folders(t, export.ONNX, 50) {
		var cases []export.Case
		var m struct {
			Game       string
			Rules      env.Rules
			Actions    []string
			Segments   []struct{ Offset, Size int }
			Policy     policy.Info
			Tolerance  float64
			ViewSchema any `json:"view_schema"`
		}
		f.Read(t, export.GoldenFile, &cases)
		f.Read(t, export.ManifestFile, &m)
		g, err := env.New(m.Game, m.Rules)
		check(t, err)
		compiler := jsonschema.NewCompiler()
		check(t, compiler.AddResource("view.json", m.ViewSchema))
		schema, last := compiler.MustCompile("view.json"), m.Segments[len(m.Segments)-1]
		if m.Policy.Temperature != f.Temperature || f.Temperature == 1 && f.Level == "hard" && m.Tolerance > 3.001e-5 {
			t.Errorf("%s: temperature %g, tolerance %g", f.Dir, m.Policy.Temperature, m.Tolerance)
		}
		for i, c := range cases {
			document, err := jsonschema.UnmarshalJSON(bytes.NewReader(c.View))
			check(t, errors.Join(err, schema.Validate(document)))
			v, err := viewjson.Decode(g, c.View)
			check(t, err)
			observation, mask := make([]float32, last.Offset+last.Size), make([]bool, len(m.Actions))
			v.Encode(observation)
			if v.Legal().Bools(mask); !slices.Equal(observation, c.Observation) || !slices.Equal(mask, c.Mask) {
				t.Fatalf("%s: case %d does not follow from its view", f.Dir, i)
			}
		}
	}
}

func newExport(t *testing.T, game string, cases int) export.Export {
	g, err := env.New(game, nil)
	check(t, err)
	p, err := policy.Parse(modeltest.File(t, modeltest.Random(g, 1)))
	check(t, err)
	return export.Export{Policy: p, Format: export.ONNX, Tables: []env.Game{g}, Cases: cases}
}

func TestCasesCoverEveryDecision(t *testing.T) {
	f := exporttest.Folder{Dir: t.TempDir()}
	_, err := newExport(t, "traders", 100).Write(t.Context(), f.Dir)
	check(t, err)
	var cases []struct{ View struct{ Decision string } }
	f.Read(t, export.GoldenFile, &cases)
	decisions := map[string]int{}
	for _, c := range cases {
		decisions[c.View.Decision]++
	}
	if len(cases) != 100 || len(decisions) != 6 {
		t.Errorf("%d cases hold the decisions %v, want 100 with all 6", len(cases), decisions)
	}
}

// decided is a game that is over as soon as it is dealt.
type decided struct{ env.Game }

type decidedState struct{ env.State }

func (g decided) NewState() env.State     { return decidedState{g.Game.NewState()} }
func (decidedState) Status() env.Status   { return env.Finished }
func (decidedState) Seat() int            { return env.NoSeat }
func (decidedState) Result(r *env.Result) { r.SetWinners(2, func(int) bool { return true }) }

func TestAFailureWritesNothing(t *testing.T) {
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	good, dir := newExport(t, "kuhn", 10), filepath.Join(t.TempDir(), "export")
	if _, err := good.Write(interrupted, dir); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt the error is %v", err)
	}
	for want, g := range map[string]env.Game{"asked for a decision": decided{good.Tables[0]}, "another game": newExport(t, "leduc", 1).Tables[0]} {
		bad := good
		bad.Tables = []env.Game{g}
		if _, err := bad.Write(t.Context(), dir); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
	if left, err := os.ReadDir(filepath.Dir(dir)); err != nil || len(left) > 0 {
		t.Errorf("%v is left (error %v)", left, err)
	}
}

func TestPythonExample(t *testing.T) {
	python, dir := testenv.Python(t, "numpy", "onnxruntime"), exporttest.Workplace(t, export.ONNX)
	if out := exporttest.Run(t, dir, python, exporttest.Example(t, "export.md", "python", filepath.Join(dir, "example.py"))); !strings.Contains(out, "with chance 0.") {
		t.Errorf("the example prints %q", out)
	}
}

func TestGoExample(t *testing.T) {
	dir := exporttest.Workplace(t, export.ONNX)
	program := filepath.Join(dir, "example.exe")
	exporttest.Run(t, ".", testenv.Program(t, "go"), "build", "-ldflags=-w", "-o", program, exporttest.Example(t, "embedding.md", "go", filepath.Join(dir, "example.go")))
	if out := exporttest.Run(t, dir, program); !strings.Contains(out, "Seat 1") {
		t.Errorf("the example prints %q", out)
	}
}
