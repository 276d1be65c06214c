package export_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/export/bridge"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/jsontest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func init() { jsontest.Register("leduc") }

func exportOfFacts(t *testing.T, format string) export.Export {
	g, err := env.New("leduc-json", nil)
	check(t, err)
	p, err := policy.Parse(modeltest.File(t, modeltest.WithFacts(g, modeltest.Survey(t, g), 1)))
	check(t, err)
	return export.Export{Policy: p, Format: format, Tables: []env.Game{g}, Cases: 20}
}

// sentView is a view as golden.json has it.
type sentView struct {
	env.View
	json json.RawMessage
}

func (v sentView) WrappedView() any { return v.json }

func TestCasesSetEveryRowOfTheVocabulary(t *testing.T) {
	e, f := exportOfFacts(t, "js"), exporttest.Folder{Dir: t.TempDir()}
	w, err := e.Write(t.Context(), f.Dir)
	check(t, err)
	var manifest struct {
		FormatVersion int `json:"format_version"`
		Facts         *facts.Vocabulary
		Actions       []string
	}
	var cases []struct {
		View          json.RawMessage
		Moves         []json.RawMessage
		Probabilities []float64
	}
	f.Read(t, export.ManifestFile, &manifest)
	f.Read(t, export.GoldenFile, &cases)
	sameFacts := reflect.DeepEqual(manifest.Facts, e.Policy.Model().Facts)
	if manifest.FormatVersion != 2 || manifest.Actions != nil || !sameFacts {
		t.Fatalf("the manifest is %+v", manifest)
	}
	reader := facts.NewReader(manifest.Facts)
	var ofViews, ofMoves simd.Sparse
	for i, c := range cases {
		ofViews, err = reader.AppendView(ofViews, sentView{json: c.View})
		check(t, err)
		for _, move := range c.Moves {
			ofMoves, err = reader.AppendMove(ofMoves, move)
			check(t, err)
		}
		if len(c.Moves) != len(c.Probabilities) {
			t.Errorf("case %d has %d moves and %d probabilities", i, len(c.Moves), len(c.Probabilities))
		}
	}
	got := [2]int{distinct(ofViews.Index), distinct(ofMoves.Index)}
	if want := [2]int{manifest.Facts.View.Rows, manifest.Facts.Moves.Rows}; got != want || !w.Complete {
		t.Errorf("the cases set %v rows of %v, and Complete is %t", got, want, w.Complete)
	}
}

func distinct(rows []int32) int {
	seen := map[int32]bool{}
	for _, row := range rows {
		seen[row] = true
	}
	return len(seen)
}

func TestWhatTakesOnlyNumbersRefusesFacts(t *testing.T) {
	dir := t.TempDir()
	for _, format := range []string{export.ONNX, "c"} {
		_, err := exportOfFacts(t, format).Write(t.Context(), dir)
		if !input.IsBad(err) || !strings.Contains(err.Error(), "write the rule for facts again") {
			t.Errorf("for %s the error is %v", format, err)
		}
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("%v is left (error %v)", left, err)
	}

	// A library does not know the game of a host, and gives the same reason.
	m := *exportOfFacts(t, "js").Policy.Model()
	for _, m.Game = range []string{m.Game, "hosted"} {
		_, err := bridge.Open(modeltest.File(t, &m), "hard", 1)
		if !input.IsBad(err) || !strings.Contains(err.Error(), "--format js") {
			t.Errorf("for %s a library says %v", m.Game, err)
		}
	}
}
