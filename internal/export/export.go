// Package export writes a policy in a form that needs no trashgym: an ONNX model, a manifest that
// says how a view becomes its inputs, and cases by which a port can check itself.
package export

import (
	"context"
	"encoding/json"
	"path/filepath"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/onnx"
	"github.com/trashgym/trashgym/internal/version"
	"github.com/trashgym/trashgym/internal/viewjson"
)

// The files of an export.
const (
	ModelFile    = "policy.onnx"
	GoldenFile   = "golden.json"
	ManifestFile = "manifest.json"
)

// MaxCases is the most cases that golden.json may have.
const MaxCases = 10_000

// formatVersion is that of all three files.
const formatVersion = 1

// Export says what to write.
type Export struct {
	Policy *policy.Policy // with its level and temperature
	Game   env.Game       // under whose rules the cases are played
	Cases  int
	Seed   uint64 // of the cases
}

// Write puts the files in the folder dir, which must not hold any of them yet.
// It writes all or none, and returns their paths.
func (e Export) Write(ctx context.Context, dir string) (paths []string, err error) {
	if err := e.Policy.Fits(e.Game.Spec()); err != nil {
		return nil, err
	}
	files := []atomicfile.File{{Name: ModelFile}, {Name: GoldenFile}, {Name: ManifestFile}}
	if files[0].Data, err = encodeONNX(e.Policy); err != nil {
		return nil, err
	}
	if files[1].Data, err = e.encodeGolden(ctx); err != nil {
		return nil, err
	}
	if files[2].Data, err = e.encodeManifest(); err != nil {
		return nil, err
	}
	if err := atomicfile.CreateAll(dir, files...); err != nil {
		return nil, err
	}
	for _, f := range files {
		paths = append(paths, filepath.Join(dir, f.Name))
	}
	return paths, nil
}

type manifest struct {
	Format          string         `json:"format"`
	FormatVersion   int            `json:"format_version"`
	Version         string         `json:"version"` // of the program that exported
	Game            string         `json:"game"`
	Rules           env.Rules      `json:"rules"`
	RulesVersion    int            `json:"rules_version"`
	LayoutVersion   int            `json:"layout_version"`
	Seed            uint64         `json:"seed,string"`
	Policy          policy.Info    `json:"policy"`
	Opset           int            `json:"opset"`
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
	spec, info := e.Game.Spec(), e.Policy.Info()
	m := manifest{
		Format: "trashgym export", FormatVersion: formatVersion, Version: version.String(),
		Game: spec.ID, Rules: spec.Rules, RulesVersion: spec.RulesVersion, LayoutVersion: spec.LayoutVersion,
		Seed: e.Seed, Policy: info, Opset: onnx.Opset, Tolerance: tolerance(info.Temperature),
		NumActions: len(spec.Actions), Actions: spec.Actions, ViewSchema: viewjson.Schema(e.Game),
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
