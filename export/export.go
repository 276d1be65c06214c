// Package export writes a policy in a form that needs no trashgym: an ONNX model, a manifest that
// says how a view becomes its inputs, and cases by which a port can check itself.
package export

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/internal/onnx"
	"github.com/trashgym/trashgym/export/viewjson"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/version"
)

// The files of an export.
const (
	ModelFile    = "policy.onnx"
	GoldenFile   = "golden.json"
	ManifestFile = "manifest.json"
)

// The numbers of cases that golden.json has unless it needs more, and that may be asked for.
const (
	UsualCases = 100
	MaxCases   = 10_000
)

// formatVersion is that of all three files.
const formatVersion = 1

// Export says what to write.
type Export struct {
	Policy    *policy.Policy // with its level and temperature
	Tables    []env.Game     // at which the cases are played; one or more
	Cases     int            // 0 for UsualCases, or as many more as are needed
	Seed      uint64         // of the cases
	FloatMask bool           // the model takes its mask as numbers, for runtimes that have no booleans
}

// Written says what an export holds.
type Written struct {
	Paths  []string
	Cases  int
	Needed int // cases, to have every table, and every input and action that was met there
}

// TrainedTables returns the tables that p trained on, and a sample of those that were drawn.
func TrainedTables(p *policy.Policy) (tables []env.Game, _ error) {
	const sample = 16
	var chance env.Rand
	info := p.Info()
	for _, rules := range slices.Concat(info.Tables, slices.Repeat(info.DrawnTables, sample)) {
		family, err := env.NewFamily(info.Game, rules)
		if err != nil {
			return nil, fmt.Errorf("a table that the policy trained on: %w", err)
		}
		g, err := family.Draw(&chance)
		if err != nil {
			return nil, err
		}
		tables = append(tables, g)
	}
	return tables, nil
}

// Write puts the files in the folder dir, which must not hold any of them yet.
// It writes all or none.
func (e Export) Write(ctx context.Context, dir string) (Written, error) {
	if err := e.Policy.Fits(e.Tables[0].Spec()); err != nil {
		return Written{}, err
	}
	s := newSurvey(e.Tables, e.Seed)
	positions, needed, err := e.choosePositions(ctx, s)
	if err != nil {
		return Written{}, err
	}
	files := []atomicfile.File{{Name: ModelFile}, {Name: GoldenFile}, {Name: ManifestFile}}
	files[0].Data = encodeONNX(e.Policy, e.FloatMask)
	if files[1].Data, err = e.encodeGolden(s, positions); err != nil {
		return Written{}, err
	}
	if files[2].Data, err = e.encodeManifest(); err != nil {
		return Written{}, err
	}
	if err := atomicfile.CreateAll(dir, files...); err != nil {
		return Written{}, err
	}
	w := Written{Cases: len(positions), Needed: needed}
	for _, f := range files {
		w.Paths = append(w.Paths, filepath.Join(dir, f.Name))
	}
	return w, nil
}

type manifest struct {
	Format          string         `json:"format"`
	FormatVersion   int            `json:"format_version"`
	Version         string         `json:"version"` // of the program that exported
	Game            string         `json:"game"`
	Rules           env.Rules      `json:"rules"`
	Tables          []env.Rules    `json:"tables"`
	RulesVersion    int            `json:"rules_version"`
	LayoutVersion   int            `json:"layout_version"`
	Seed            uint64         `json:"seed,string"`
	Policy          policy.Info    `json:"policy"`
	Opset           int            `json:"opset"`
	MaskType        string         `json:"mask_type"`
	Tolerance       float64        `json:"tolerance"`
	ObservationSize int            `json:"observation_size"`
	Segments        []segment      `json:"segments"`
	NumActions      int            `json:"num_actions"`
	Actions         []string       `json:"actions"`
	ViewSchema      map[string]any `json:"view_schema"`
}

type segment struct {
	env.Segment
	Offset int `json:"offset"`
}

func (e Export) encodeManifest() ([]byte, error) {
	spec, info := e.Tables[0].Spec(), e.Policy.Info()
	m := manifest{
		Format: "trashgym export", FormatVersion: formatVersion, Version: version.String(),
		Game: spec.ID, Rules: spec.Rules, RulesVersion: spec.RulesVersion, LayoutVersion: spec.LayoutVersion,
		Seed: e.Seed, Policy: info, Opset: onnx.Opset, Tolerance: tolerance(info.Temperature),
		NumActions: len(spec.Actions), Actions: spec.Actions, ViewSchema: viewjson.Schema(e.Tables[0]), MaskType: "bool",
	}
	if e.FloatMask {
		m.MaskType = "float"
	}
	for _, g := range e.Tables {
		m.Tables = append(m.Tables, g.Spec().Rules)
	}
	for _, s := range spec.Segments {
		m.Segments = append(m.Segments, segment{s, m.ObservationSize})
		m.ObservationSize += s.Size
	}
	text, err := json.MarshalIndent(m, "", "  ")
	return append(text, '\n'), err
}

// tolerance is how far a correct port's outputs may be from the golden ones. Runtimes add up a
// logit in different orders, and a temperature below 1 magnifies the difference.
func tolerance(temperature float64) float64 {
	const rounding = 1e-5
	if temperature > 0 && temperature < 1 {
		return rounding / temperature
	}
	return rounding
}
