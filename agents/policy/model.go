package policy

import (
	"cmp"
	"encoding/json"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/tensorfile"
)

// Format is that of a policy file. Its size limit leaves room for the largest network.
var Format = tensorfile.Format{
	Name: "trashgym policy", Version: 1, MaxBytes: 4*nn.MaxParameters + tensorfile.MaxHeader + 4<<20,
}

// Model is the content of a policy file: a network, and what it was trained on. It is for the trainer
// and the exporters; other programs need only a [Policy].
type Model struct {
	Game          string
	LayoutVersion int
	RulesVersion  int
	Names         env.Names         // of its actions and inputs; an older file has none
	Facts         *facts.Vocabulary // in their place, if the game has no encoder
	Rules         env.Rules         // as typed, if it was trained on one table
	Tables        []env.Rules       // every table that it was trained on, resolved
	DrawnTables   []env.Rules       // and those with draws, as typed; a file without any does not have it
	Steps         int64
	EarlierSteps  int64 // of the policies that its run began from; if 0, the file does not have it
	PlannedSteps  int64 // of the run, if it had steps left; else 0, and the file does not have it
	Seed          uint64
	Program       string // the version that trained it
	// Temperature is what [Model.Sharpened] was given. It is in the weights already. 0 counts as 1.
	Temperature float32
	Net         *nn.Net
}

// jsonFields lists the metadata whose values are JSON, which for a number is its digits.
func (m *Model) jsonFields(shape *nn.Shape) map[string]any {
	return map[string]any{
		"layout_version": &m.LayoutVersion, "rules_version": &m.RulesVersion, "names": &m.Names,
		"rules": &m.Rules, "tables": &m.Tables, "drawn_tables": &m.DrawnTables,
		"steps": &m.Steps, "earlier_steps": &m.EarlierSteps, "planned_steps": &m.PlannedSteps, "seed": &m.Seed,
		"network": shape, "facts": &m.Facts, "published_temperature": &m.Temperature,
	}
}

// whenAbsent has the value of each key that a file may lack. That value is not written.
var whenAbsent = map[string]string{
	"names": "{}", "facts": "null", "drawn_tables": "null", "earlier_steps": "0", "planned_steps": "0",
}

// Encode returns the bytes of the policy file.
func (m *Model) Encode() ([]byte, error) {
	f := tensorfile.New(map[string]string{"game": m.Game, "program_version": m.Program})
	for key, field := range m.jsonFields(&m.Net.Shape) {
		value, err := json.Marshal(field)
		if err != nil {
			return nil, err
		}
		if string(value) != whenAbsent[key] {
			f.Metadata[key] = string(value)
		}
	}
	if err := f.Put(m.Net.Tensors()...); err != nil {
		return nil, err
	}
	return Format.Encode(f)
}

// DecodeModel is the opposite of Encode.
func DecodeModel(data []byte) (*Model, error) {
	f, err := Format.Decode(data)
	if err != nil {
		return nil, err
	}
	m := &Model{Game: f.Metadata["game"], Program: f.Metadata["program_version"]}
	var shape nn.Shape
	for key, field := range m.jsonFields(&shape) {
		value := cmp.Or(f.Metadata[key], whenAbsent[key])
		if err := json.Unmarshal([]byte(value), field); err != nil {
			return nil, input.Errorf("its metadata %q cannot be read: %.200w", key, err)
		}
	}
	if m.Temperature < 0 || m.Temperature > 1 {
		return nil, input.Errorf("its published_temperature is %g; it must be from 0 to 1", m.Temperature)
	}
	if shape.Actions > env.MaxListedActions {
		return nil, input.Errorf("it has %d actions; the limit is %d", shape.Actions, env.MaxListedActions)
	}
	if err := shape.Validate(); err != nil {
		return nil, input.Errorf("%w", err)
	}
	if m.Facts != nil {
		if err := m.Facts.Validate(shape.Inputs, shape.Actions); err != nil {
			return nil, input.Errorf("%w", err)
		}
	}
	m.Net = nn.New(shape)
	return m, f.Fill(m.Net.Tensors()...)
}

// Sharpened returns the model as it is published: with its logits divided by a temperature.
func (m Model) Sharpened(temperature float32) *Model {
	m.Net, m.Temperature = m.Net.Clone(), temperature
	m.Net.ScaleLogits(1 / temperature)
	return &m
}

// AsTrained returns a copy of the network with that undone, so that it explores again.
func (m *Model) AsTrained() *nn.Net {
	net := m.Net.Clone()
	net.ScaleLogits(cmp.Or(m.Temperature, 1))
	return net
}

// Fits returns an error unless the model can play the game.
func (m *Model) Fits(spec env.Spec) error {
	if m.Game != spec.ID {
		return input.Errorf("it is a policy for another game: %s, not %s", input.Quote(m.Game), spec.ID)
	}
	if m.LayoutVersion != spec.LayoutVersion {
		return input.Errorf("it reads the unknown layout version %d of %s, and this program has version %d",
			m.LayoutVersion, spec.ID, spec.LayoutVersion)
	}
	switch {
	case m.Facts != nil && spec.SendsJSON():
		return nil
	case m.Facts != nil:
		return input.Errorf("it learned from the JSON of %s, and the game now has an encoder", spec.ID)
	case spec.SendsJSON():
		return input.Errorf("it learned from an encoder's numbers, and %s now sends JSON", spec.ID)
	}
	if err := m.Names.Check(spec); err != nil {
		return err
	}
	if m.Net.Inputs != spec.ObservationSize() || m.Net.Actions != len(spec.Actions) {
		return input.Errorf("it has %d inputs and %d actions, but layout version %d of %s has %d and %d",
			m.Net.Inputs, m.Net.Actions, spec.LayoutVersion, spec.ID, spec.ObservationSize(), len(spec.Actions))
	}
	return nil
}
