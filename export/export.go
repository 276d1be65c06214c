// Package export writes a policy in a form that needs no trashgym: an ONNX model or source code, a
// manifest that says how a view becomes its inputs, and cases by which a port can check itself.
package export

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/internal/source"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
)

// The files of an export, but for those of source code.
const (
	ModelFile    = "policy.onnx"
	GoldenFile   = "golden.json"
	ManifestFile = "manifest.json"
)

// ONNX is the format of a model for a runtime. Each other is a language.
const ONNX = "onnx"

// Formats are those that a policy can be written in.
var Formats = []string{ONNX, "c", "csharp", "js"}

// FormatsForJSON are those of them that hold the rule for facts, which a game with no encoder needs.
var FormatsForJSON = []string{"csharp", "js"}

// Export says what to write.
type Export struct {
	Policy    *policy.Policy // with its strength and temperature
	Format    string         // one of Formats
	Tables    []env.Game     // at which the cases are played; one or more
	Cases     int            // 0 for UsualCases, or as many more as are needed, as far as they fit
	Seed      uint64         // of the cases
	FloatMask bool           // the ONNX model takes its mask as numbers, for runtimes that have no booleans
	Name      string         // if any, it goes before "policy" in the names of source code
}

// Written says what an export holds.
type Written struct {
	Paths    []string
	Cases    int
	Complete bool // the cases have every table, and every input, action and fact that was met there
}

// TrainedTables returns the tables that p trained on, and a sample of those that were drawn.
func TrainedTables(p *policy.Policy) (tables []env.Game, _ error) {
	const sample = 16
	var chance env.Rand
	m := p.Model()
	for i, rules := range slices.Concat(m.Tables, m.DrawnTables) {
		family, err := env.NewFamily(m.Game, rules)
		if err != nil {
			return nil, fmt.Errorf("a table that the policy trained on: %w", err)
		}
		draws := 1
		if i >= len(m.Tables) {
			draws = sample
		}
		for range draws {
			g, err := family.Draw(&chance)
			if err != nil {
				return nil, err
			}
			tables = append(tables, g)
		}
	}
	return tables, nil
}

// Write puts the files in the folder dir, which must not hold any of them yet.
// It writes all or none.
func (e Export) Write(ctx context.Context, dir string) (w Written, _ error) {
	if err := e.check(); err != nil {
		return w, err
	}
	most, err := e.mostCases(ctx)
	if err != nil {
		return w, err
	}
	if err := e.Policy.Calibrate(ctx); err != nil {
		return w, err
	}
	cases, complete, err := e.chooseCases(ctx, most)
	if err != nil {
		return w, err
	}
	golden, err := encodeGolden(cases)
	if err != nil {
		return w, err
	}
	tolerance := tolerance(e.Policy.Info(), cases)
	manifest, err := e.encodeManifest(tolerance)
	if err != nil {
		return w, err
	}
	files, err := e.encodeModel(tolerance)
	if err != nil {
		return w, err
	}
	files = append(files, atomicfile.File{Name: GoldenFile, Data: golden}, atomicfile.File{Name: ManifestFile, Data: manifest})
	if err := atomicfile.CreateAll(dir, files...); err != nil {
		return w, err
	}
	w = Written{Cases: len(cases), Complete: complete}
	for _, f := range files {
		w.Paths = append(w.Paths, filepath.Join(dir, f.Name))
	}
	return w, nil
}

var identifier = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

func (e Export) check() error {
	const longestName = 40
	spec := e.Tables[0].Spec()
	switch {
	case spec.SendsJSON() && !slices.Contains(FormatsForJSON, e.Format):
		const why = "the format %s takes numbers, and this policy reads the JSON of %s, " +
			"so you would have to write the rule for facts again; use the format %s, which holds that rule"
		return input.Errorf(why, e.Format, spec.ID, strings.Join(FormatsForJSON, " or "))
	case e.FloatMask && e.Format != ONNX:
		return input.Errorf("a float mask is for the format onnx; leave it out for %s", e.Format)
	case e.Name != "" && e.Format == ONNX:
		return input.Errorf("a name is for source code; leave it out for the format onnx")
	case e.Name != "" && !identifier.MatchString(e.Name) || len(e.Name) > longestName:
		return input.Errorf("the name %s must be like easy or war_2: up to %d lower-case letters, digits and underscores, starting with a letter",
			input.Quote(e.Name), longestName)
	}
	return e.Policy.Fits(spec)
}

func (e Export) encodeModel(tolerance float64) ([]atomicfile.File, error) {
	if e.Format == ONNX {
		return []atomicfile.File{{Name: ModelFile, Data: encodeONNX(e.Policy, e.FloatMask)}}, nil
	}
	m := e.Policy.Model()
	return source.Policy{
		Info: e.Policy.Info(), Net: m.Net, Actions: e.Tables[0].Spec().Actions, Facts: m.Facts,
		Name: strings.TrimPrefix(e.Name+"_policy", "_"), Tolerance: tolerance,
	}.Files(e.Format)
}
