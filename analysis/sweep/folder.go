package sweep

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/trashgym/trashgym/agents/pinned"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

const (
	planFile  = "sweep.json" // in the sweep's folder
	trialFile = "trial.json" // in a trial's, once it is over
)

// storedVersion is the format version of both files.
const storedVersion = 2

// storedPlan is the plan's file.
type storedPlan struct {
	Version int               `json:"version"`
	Facts   map[string]string `json:"data"`
	// Inherited is the game's own config when the sweep began, as YAML. Version 1 lacks it.
	Inherited string `json:"inherited"`
}

// settings returns the labels of those that the sweep began with.
func (s storedPlan) settings() map[string]bool {
	labels := map[string]bool{}
	for i := 0; s.Facts[settingFact(i)] != ""; i++ {
		labels[s.Facts[settingFact(i)]] = true
	}
	return labels
}

// storedTrial is a trial's file.
type storedTrial struct {
	Version int    `json:"version"`
	Trial   *Trial `json:"data"`
}

// readStoredPlan returns one of Version 0 if no sweep has begun in the folder.
func readStoredPlan(dir string) (storedPlan, error) {
	var stored storedPlan
	err := atomicfile.ReadJSON(filepath.Join(dir, planFile), &stored, &stored.Version, storedVersion)
	return stored, err
}

// load reads what the folder has pinned down.
func (p *plan) load() (err error) {
	p.stored, err = readStoredPlan(p.dir)
	if err != nil {
		return err
	}
	if p.stored.Version == 0 {
		p.agents = pinned.New(p.dir, p.log)
		return nil
	}
	p.agents, err = pinned.Load(p.dir, p.log)
	return err
}

// inherit returns the config under the file's: the game's own, as it was when the sweep began.
// A key that is newer than the sweep has its zero value.
func (p *plan) inherit(game string) (_ training.Config, err error) {
	switch {
	case p.stored.Facts["config.game"] != game:
		p.inherited, err = configs.For(game)
		p.inherited.Keep = 0 // there may be thousands of trials
	case p.stored.Version > 1:
		bare := func(string) (training.Config, error) { return training.BareConfig(), nil }
		p.inherited, err = configs.Parse(training.ConfigFile, []byte(p.stored.Inherited), bare)
	default:
		p.inherited, err = configOfFacts(game, p.stored.Facts)
	}
	return p.inherited, err
}

// fit suits the config that a new sweep inherits to its steps, as train does, unless those vary.
// What varies counts as set.
func (p *plan) fit(axes []axis) error {
	varies := func(key string) bool { return slices.ContainsFunc(axes, func(a axis) bool { return a.key == key }) }
	if p.stored.Version != 0 || varies("steps") {
		return nil
	}
	stack, before := p.shared, p.base.Keys()
	for _, k := range before {
		if varies(k.Name) {
			if err := stack.Flags.Set(k.Name, k.Value); err != nil {
				return err
			}
		}
	}
	stack.Fit(&p.base)
	for i, k := range p.base.Keys() {
		if k.Value != before[i].Value {
			if err := p.inherited.Set(k.Name, k.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

// configOfFacts is for a folder of version 1. Every key that counts is among its facts, and no game's
// own config had rules then.
func configOfFacts(game string, facts map[string]string) (training.Config, error) {
	c, usual := training.BareConfig(), training.DefaultConfig(game)
	c.Seed = usual.Seed
	c.CheckpointEvery = usual.CheckpointEvery
	for name, value := range facts {
		key, ok := strings.CutPrefix(name, "config.")
		if !ok || !slices.Contains(configs.Names(), key) {
			continue
		}
		if key == "net.hidden" {
			value = strings.ReplaceAll(value, ",", ", ")
		}
		if err := c.Set(key, value); err != nil {
			return c, err
		}
	}
	return c, nil
}

// lock takes the plan's folder, if that is empty or holds this very sweep.
func (p *plan) lock() (*flock.Flock, error) {
	entries, _ := os.ReadDir(p.dir) // a folder that cannot be read cannot be locked either
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") })
	if len(entries) > 0 && !hasBegun(p.dir) {
		return nil, input.Errorf("%s holds something other than a sweep (it has %s): choose another folder with --out",
			p.dir, entries[0].Name())
	}
	lock, err := atomicfile.Lock(p.dir, "sweep")
	if err != nil {
		return nil, err
	}
	if err := p.save(); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// hasBegun reports whether a folder holds a sweep.
func hasBegun(dir string) bool { return exists(filepath.Join(dir, planFile)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// save writes the plan down or, if one is there, names the first way in which this one differs.
func (p *plan) save() error {
	facts, err := p.facts()
	if err != nil {
		return err
	}
	stored, err := readStoredPlan(p.dir) // again, now that the folder is locked
	if err != nil {
		return err
	}
	if stored.Version == 0 {
		stored = storedPlan{storedVersion, facts, string(p.inherited.WholeYAML())}
		if err := atomicfile.WriteJSON(filepath.Join(p.dir, planFile), stored); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stored.Facts)) {
		was := stored.Facts[name]
		if now, ok := facts[name]; ok && now != was {
			return input.Errorf("the sweep in %s is another: %s was %s, and is now %s. "+
				"Undo the change, or choose another folder with --out",
				p.dir, name, difference(was, now), difference(now, was))
		}
	}
	return p.agents.Save(p.base.Game)
}

// difference quotes a text from the first word in which it differs from the other.
func difference(text, other string) string {
	start := 0
	for i := 0; i < min(len(text), len(other)) && text[i] == other[i]; i++ {
		if text[i] == ' ' && strings.Contains(text[i:], "=") {
			start = i + 1
		}
	}
	return input.Quote(text[start:])
}

func (p *plan) trialDir(setting int, seed uint64) string {
	width := len(fmt.Sprint(len(p.settings)))
	return filepath.Join(p.dir, fmt.Sprintf("setting-%0*d-seed-%d", width, setting+1, seed))
}
