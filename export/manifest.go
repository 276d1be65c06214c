package export

import (
	"encoding/json"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/export/internal/onnx"
	"github.com/trashgym/trashgym/internal/version"
)

// The version of all the files of an export: for a game with an encoder, and for one that sends JSON.
const (
	encoderVersion = 1
	factsVersion   = 2
)

type manifest struct {
	Format        string      `json:"format"`
	FormatVersion int         `json:"format_version"`
	Version       string      `json:"version"` // of the program that exported
	Game          string      `json:"game"`
	Rules         env.Rules   `json:"rules"`
	Tables        []env.Rules `json:"tables"`
	RulesVersion  int         `json:"rules_version"`
	LayoutVersion int         `json:"layout_version"`
	Seed          uint64      `json:"seed,string"`
	Policy        policy.Info `json:"policy"`
	ModelFormat   string      `json:"model_format"`
	Opset         int         `json:"opset,omitempty"`
	MaskType      string      `json:"mask_type,omitempty"`
	Tolerance     float64     `json:"tolerance"`

	*layout
	Facts *facts.Vocabulary `json:"facts,omitempty"` // in its place, if the game has no encoder
}

// layout is what a manifest says of a game's encoder.
type layout struct {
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

func layoutOf(g env.Game) *layout {
	spec := g.Spec()
	l := &layout{NumActions: len(spec.Actions), Actions: spec.Actions, ViewSchema: viewjson.Schema(g)}
	for _, s := range spec.Segments {
		l.Segments = append(l.Segments, segment{s, l.ObservationSize})
		l.ObservationSize += s.Size
	}
	return l
}

func (e Export) encodeManifest(tolerance float64) ([]byte, error) {
	spec := e.Tables[0].Spec()
	m := manifest{
		Format: "trashgym export", FormatVersion: factsVersion, Version: version.String(),
		Game: spec.ID, Rules: spec.Rules, RulesVersion: spec.RulesVersion, LayoutVersion: spec.LayoutVersion,
		Seed: e.Seed, Policy: e.Policy.Info(), ModelFormat: e.Format, Tolerance: tolerance,
		Facts: e.Policy.Model().Facts,
	}
	if m.Facts == nil {
		m.FormatVersion, m.MaskType, m.layout = encoderVersion, "bool", layoutOf(e.Tables[0])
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
	text, err := json.MarshalIndent(m, "", "  ")
	return append(text, '\n'), err
}
