package training

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/tensorfile"
	"github.com/trashgym/trashgym/training/internal/imitate"
	"github.com/trashgym/trashgym/training/internal/optim"
)

var resumeFormat = tensorfile.Format{Name: "trashgym resume file", Version: 2, MaxBytes: (maxSnapshots + 16) * 4 * nn.MaxParameters}

// resumeHeader is the metadata of a resume file. Format version 1 has no rules version and no typed
// tables, and only the settings that cannot change. It has the optimiser's count of steps here.
type resumeHeader struct {
	progress
	AdamSteps     *int64            `json:"adam_steps,omitempty"`
	Shape         nn.Shape          `json:"network"`
	Settings      map[string]string `json:"settings"`
	Tables        []env.Rules       `json:"tables"` // with every option
	TypedTables   []env.Rules       `json:"typed_tables"`
	LayoutVersion int               `json:"layout_version"`
	RulesVersion  *int              `json:"rules_version"`
	Names         env.Names         `json:"names,omitzero"` // an older run has none
	Kernels       string            `json:"kernels"`
	Decisions     string            `json:"decisions,omitempty"` // the checksum of those that it imitates
}

func (t *trainer) resumeFile() ([]byte, error) {
	h := resumeHeader{
		progress: t.progress, Shape: t.Net.Shape, Settings: t.config.settings(),
		Tables: t.mix.Rules(), TypedTables: t.config.TableRules(), Names: t.spec().Names(),
		LayoutVersion: t.spec().LayoutVersion, RulesVersion: new(t.spec().RulesVersion),
		Kernels: t.machine.Kernels.Name(), Decisions: t.source.checksum(),
	}
	header, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	f := tensorfile.New(map[string]string{"run": string(header)})
	if err := f.Put(t.tensors()...); err != nil {
		return nil, err
	}
	return resumeFormat.Encode(f)
}

// Saved is what a run had pinned down at its last save.
type Saved struct {
	// Config is the run's own, whatever the defaults have become. Its Steps are 0 if they are lost.
	Config Config

	dir    string
	header resumeHeader
	file   *tensorfile.File
}

// ReadSaved reads the resume file in a run folder. Without one, its error wraps [fs.ErrNotExist].
func ReadSaved(dir string) (*Saved, error) {
	path := filepath.Join(dir, ResumeFile)
	data, err := resumeFormat.Read(path)
	if err != nil {
		return nil, err
	}
	s := &Saved{dir: dir}
	if err := s.decode(data, dir); err != nil {
		return nil, fmt.Errorf("cannot resume from %s: %w", path, err)
	}
	return s, nil
}

func (s *Saved) decode(data []byte, dir string) (err error) {
	if s.file, err = resumeFormat.Decode(data); err != nil {
		return err
	}
	h, c := &s.header, &s.Config
	err = json.Unmarshal([]byte(s.file.Metadata["run"]), h)
	if err != nil || h.SelfPlaySteps <= 0 || h.OneSeatSteps <= 0 || len(h.Tables) == 0 {
		return input.Errorf("its metadata cannot be read")
	}
	usual := DefaultConfig("")
	*c = BareConfig()
	c.Net.Hidden = h.Shape.Hidden
	c.Tables = h.TypedTables
	c.Eval = usual.Eval
	c.CheckpointEvery = usual.CheckpointEvery
	delete(h.Settings, "net.hidden")
	if err := c.setAll(h.Settings); err != nil {
		return err
	}
	if h.RulesVersion == nil { // format version 1 has the rest in the folder's other files
		c.Steps, c.Tables = agents.PlannedSteps(dir), h.Tables
		if p, err := policy.Load(filepath.Join(dir, PolicyFile)); err == nil {
			m := p.Model()
			h.RulesVersion = &m.RulesVersion
			if len(h.Tables) == 1 {
				c.Tables = []env.Rules{m.Rules}
			}
		}
	}
	if h.Facts != nil {
		if err := h.Facts.Validate(h.Shape.Inputs, h.Shape.Actions); err != nil {
			return input.Errorf("%w", err)
		}
	}
	if h.AdamSteps != nil {
		var steps optim.Counter
		steps.Set(*h.AdamSteps)
		return s.file.Put(steps.Tensor())
	}
	return nil
}

// resume returns the saved state, or a new one if the run died before its first save.
func (t *trainer) resume(ctx context.Context) (*state, error) {
	path := t.folder.path(ResumeFile)
	saved, err := ReadSaved(t.folder.dir)
	if errors.Is(err, fs.ErrNotExist) {
		if t.folder.has(PolicyFile) {
			return nil, input.Errorf("%s is missing, so the run cannot go on; --init starts a new one from its policy", path)
		}
		t.log.Warn("nothing has been saved here, so the run starts from the beginning", "run", t.folder.dir)
		return t.firstState(ctx)
	} else if err != nil {
		return nil, err
	}
	s, err := t.restore(saved)
	if err != nil {
		return nil, fmt.Errorf("cannot resume from %s: %w", path, err)
	}
	return s, t.replan(s, saved.Config.Steps)
}

func (t *trainer) restore(saved *Saved) (*state, error) {
	h := &saved.header
	if err := cmp.Or(t.sameSettings(saved.Config), t.sameGame(h), t.config.checkSize(h.Shape)); err != nil {
		return nil, err
	}
	if t.source.checksum() != h.Decisions {
		return nil, input.Errorf("%s: it holds other decisions than the run began with; "+
			"--init starts a new run from its policy", imitate.Name(t.config.DecisionFiles()))
	}
	if h.Steps > t.config.Steps {
		return nil, input.Errorf("the run has already done %d steps, so steps cannot be %d", h.Steps, t.config.Steps)
	}
	if h.Kernels != t.machine.Kernels.Name() {
		t.log.Warn("the run goes on with other kernels, so its weights will not be bit-reproducible", "was", h.Kernels, "now", t.machine.Kernels.Name())
	}
	for name, ref := range t.agents.Refs() {
		if p, _ := ref.Policy(t.config.Game); !t.agents.Has(name) && (p != nil || ref.RunsCommand()) {
			t.log.Warn("the run kept no copy of this opponent, so it goes on against what the name stands for now", "agent", name)
		}
	}
	s, err := t.newState(nn.New(h.Shape))
	if err != nil {
		return nil, err
	}
	s.progress = h.progress
	for i := range s.Snapshots {
		s.Snapshots[i].net = nn.New(h.Shape)
	}
	return s, saved.file.Fill(s.tensors()...)
}

// sameSettings names a setting that has changed, and that a run cannot change on the way.
func (t *trainer) sameSettings(was Config) error {
	free := []string{"steps", "time", "threads", "checkpoint_every", "keep"}
	if was.imitatesFiles() && t.config.imitatesFiles() {
		free = append(free, "imitate") // the files may have moved
	}
	if was.Init != "" {
		free = append(free, "net.hidden") // it has no effect
	}
	now := t.config.Keys()
	for i, k := range was.Keys() {
		if k.Value != now[i].Value && was.uses(k.Name) && !slices.Contains(free, k.Name) && !strings.HasPrefix(k.Name, "eval.") {
			return input.Errorf("the run has %s=%s, not %s", k.Name, input.Quote(k.Value), input.Quote(now[i].Value))
		}
	}
	return nil
}

// sameGame names a difference between the run's tables and those of the config.
func (t *trainer) sameGame(h *resumeHeader) error {
	tables, spec := t.mix.Rules(), t.spec()
	if h.RulesVersion != nil && *h.RulesVersion != spec.RulesVersion {
		return input.Errorf("the run began under version %d of the rules of %s, and this program has version %d; --init starts a new run from its policy",
			*h.RulesVersion, spec.ID, spec.RulesVersion)
	}
	if len(tables) != len(h.Tables) {
		return input.Errorf("the run has other rules: %d tables, not %d", len(h.Tables), len(tables))
	}
	for i, was := range h.Tables {
		if g, err := env.New(spec.ID, was); err == nil { // an option that is newer than the run had its default
			was = g.Spec().Rules
		}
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
	saved := policy.Model{
		Game: spec.ID, LayoutVersion: h.LayoutVersion, Names: h.Names, Facts: h.Facts, Net: &nn.Net{Shape: h.Shape},
	}
	return saved.Fits(spec)
}
