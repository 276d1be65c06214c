package export

import (
	"encoding/json"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/export/internal/onnx"
	"github.com/trashgym/trashgym/internal/version"
)

// formatVersion is that of all the files of an export.
const formatVersion = 1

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
	ModelFormat     string         `json:"model_format"`
	Opset           int            `json:"opset,omitempty"`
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

func (e Export) encodeManifest(tolerance float64) ([]byte, error) {
	spec := e.Tables[0].Spec()
	m := manifest{
		Format: "trashgym export", FormatVersion: formatVersion, Version: version.String(),
		Game: spec.ID, Rules: spec.Rules, RulesVersion: spec.RulesVersion, LayoutVersion: spec.LayoutVersion,
		Seed: e.Seed, Policy: e.Policy.Info(), ModelFormat: e.Format, Tolerance: tolerance,
		NumActions: len(spec.Actions), Actions: spec.Actions, ViewSchema: viewjson.Schema(e.Tables[0]), MaskType: "bool",
	}
	if e.Format == ONNX {
		m.Opset = onnx.Opset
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
