package training

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/model"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/ppo"
	"github.com/trashgym/trashgym/internal/tensorfile"
	"github.com/trashgym/trashgym/internal/version"
)

var resumeFormat = tensorfile.Format{Name: "trashgym resume file", Version: 1, MaxBytes: (maxSnapshots + 6) * 4 * nn.MaxParameters}

// state is all that a run carries from one update to the next. It has no random streams,
// because each update derives its own from the seed and its number.
type state struct {
	*ppo.State
	published *nn.Net
	progress
}

// progress is the part of the state that is saved as JSON.
type progress struct {
	Updates   int        `json:"updates"`
	Steps     int64      `json:"steps"`
	Games     int64      `json:"games"`
	Seconds   float64    `json:"seconds"`
	Snapshots []snapshot `json:"snapshots"`
	// How many steps a game has given of late, with the learner in every seat or in one.
	SelfPlaySteps float64 `json:"self_play_steps"`
	OneSeatSteps  float64 `json:"one_seat_steps"`
}

// resumeHeader is the metadata of a resume file.
type resumeHeader struct {
	progress
	AdamSteps     int64             `json:"adam_steps"`
	Shape         nn.Shape          `json:"network"`
	Settings      map[string]string `json:"settings"`
	Tables        []env.Rules       `json:"tables"`
	LayoutVersion int               `json:"layout_version"`
	Kernels       string            `json:"kernels"`
}

// nets names the networks of the state, for saving and for loading.
func (s *state) nets() map[string]**nn.Net {
	nets := map[string]**nn.Net{"net.": &s.Net, "mean.": &s.Mean, "square.": &s.Square, "magnet.": &s.Magnet, "published.": &s.published}
	for i := range s.Snapshots {
		nets[fmt.Sprintf("snapshot.%d.", i)] = &s.Snapshots[i].net
	}
	return nets
}

func (t *trainer) resolvedTables() (tables []env.Rules) {
	for _, g := range t.tables.Games() {
		tables = append(tables, g.Spec().Rules)
	}
	return tables
}

func (t *trainer) policyFile() ([]byte, error) {
	spec := t.spec()
	m := model.Model{
		Game: spec.ID, LayoutVersion: spec.LayoutVersion, RulesVersion: spec.RulesVersion, Rules: env.Rules{},
		Steps: t.Steps, Seed: t.config.Seed, Program: version.String(), Net: t.published.Clone(),
		Temperature: float32(t.config.PPO.Temperature),
	}
	m.Net.ScaleLogits(1 / m.Temperature)
	if typed := t.config.tables(); len(typed) == 1 {
		m.Rules = m.Rules.With(typed[0])
	}
	for _, table := range t.resolvedTables() {
		if !slices.ContainsFunc(m.Tables, func(seen env.Rules) bool { return maps.Equal(seen, table) }) {
			m.Tables = append(m.Tables, table)
		}
	}
	return m.Encode()
}

func (t *trainer) resumeFile() ([]byte, error) {
	header, err := json.Marshal(resumeHeader{
		progress: t.progress, AdamSteps: t.AdamSteps, Shape: t.Net.Shape, Settings: t.config.fixedSettings(),
		Tables: t.resolvedTables(), LayoutVersion: t.spec().LayoutVersion, Kernels: t.kernels.Name(),
	})
	if err != nil {
		return nil, err
	}
	f := tensorfile.New(map[string]string{"run": string(header)})
	for prefix, net := range t.nets() {
		if err := f.PutNet(prefix, *net); err != nil {
			return nil, err
		}
	}
	return resumeFormat.Encode(f)
}

// save writes the metrics, the resume file and the policy, in that order: whenever the program
// dies, each is at least as new as the next.
func (t *trainer) save() error {
	for _, net := range t.nets() {
		if !(*net).Finite() {
			return ErrNotFinite
		}
	}
	resume, err := t.resumeFile()
	if err != nil {
		return err
	}
	policy, err := t.policyFile()
	if err != nil {
		return err
	}
	if err := t.folder.metrics.Sync(); err != nil {
		return err
	}
	if err := atomicfile.Write(t.folder.path(ResumeFile), resume); err != nil {
		return err
	}
	if err := atomicfile.Write(t.folder.path(PolicyFile), policy); err != nil {
		return err
	}
	t.savedAt, t.savedSteps = time.Now(), t.Steps
	return nil
}

// resume returns the saved state, or a new one if the run died before its first save.
func (t *trainer) resume() (*state, error) {
	path := t.folder.path(ResumeFile)
	data, err := resumeFormat.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		if t.folder.has(PolicyFile) {
			return nil, input.Errorf("%s is missing, so the run cannot go on; --init starts a new one from its policy", path)
		}
		t.log.Warn("nothing has been saved here, so the run starts from the beginning", "run", t.folder.dir)
		return t.newState()
	}
	if err != nil {
		return nil, err
	}
	s, err := t.decodeState(data)
	if err != nil {
		return nil, fmt.Errorf("cannot resume from %s: %w", path, err)
	}
	return s, nil
}

func (t *trainer) decodeState(data []byte) (*state, error) {
	f, err := resumeFormat.Decode(data)
	if err != nil {
		return nil, err
	}
	var h resumeHeader
	if err := json.Unmarshal([]byte(f.Metadata["run"]), &h); err != nil || h.SelfPlaySteps <= 0 || h.OneSeatSteps <= 0 {
		return nil, input.Errorf("its metadata cannot be read")
	}
	if err := t.sameRun(&h); err != nil {
		return nil, err
	}
	if err := t.config.checkSize(h.Shape); err != nil {
		return nil, err
	}
	if h.Kernels != t.kernels.Name() {
		t.log.Warn("the run goes on with other kernels, so its weights will not be bit-reproducible", "was", h.Kernels, "now", t.kernels.Name())
	}
	s := &state{State: &ppo.State{AdamSteps: h.AdamSteps}, progress: h.progress}
	for prefix, net := range s.nets() {
		if *net, err = f.Net(prefix, h.Shape); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// sameRun names what the config has changed that a run cannot change on the way.
func (t *trainer) sameRun(h *resumeHeader) error {
	now := t.config.fixedSettings()
	for _, k := range t.config.Keys() {
		if was, ok := h.Settings[k.Name]; ok && was != now[k.Name] {
			return input.Errorf("the run has %s=%s, not %s", k.Name, input.Quote(was), input.Quote(k.Value))
		}
	}
	tables, spec := t.resolvedTables(), t.spec()
	if len(tables) != len(h.Tables) {
		return input.Errorf("the run has other rules: %d tables, not %d", len(h.Tables), len(tables))
	}
	for i, was := range h.Tables {
		var changed []string
		for _, key := range slices.Sorted(maps.Keys(was)) {
			if was[key] != tables[i][key] {
				changed = append(changed, fmt.Sprintf("%s=%s, not %s", key, input.Quote(was[key]), input.Quote(tables[i][key])))
			}
		}
		if changed != nil {
			return input.Errorf("the run has other rules: %s", strings.Join(changed, "; "))
		}
	}
	if h.Steps > t.config.Steps {
		return input.Errorf("the run has already done %d steps, so steps cannot be %d", h.Steps, t.config.Steps)
	}
	saved := model.Model{Game: spec.ID, LayoutVersion: h.LayoutVersion, Net: &nn.Net{Shape: h.Shape}}
	return saved.Fits(spec)
}

// fixedSettings returns the settings that stay the same for a whole run.
func (c *Config) fixedSettings() map[string]string {
	free := []string{"steps", "time", "threads", "checkpoint_every"}
	if c.Init != "" {
		free = append(free, "net.hidden") // it has no effect
	}
	settings := map[string]string{}
	for _, k := range c.Keys() {
		if !slices.Contains(free, k.Name) && !strings.HasPrefix(k.Name, "eval.") {
			settings[k.Name] = k.Value
		}
	}
	return settings
}
