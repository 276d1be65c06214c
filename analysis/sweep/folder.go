package sweep

import (
	"cmp"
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

// storedTrial is a trial's.
type storedTrial struct {
	Version int    `json:"version"`
	Trial   *Trial `json:"data"`
}

// recall reads what the folder has pinned down.
func (p *Plan) recall() (err error) {
	if err := atomicfile.ReadJSON(filepath.Join(p.dir, planFile), &p.begun, &p.begun.Version, storedVersion); err != nil {
		return err
	}
	if p.agents = pinned.New(p.dir, p.log); p.begun.Version > 0 {
		p.agents, err = pinned.Load(p.dir, p.log)
	}
	return err
}

// inherit returns the config under the file's: the game's own, as it was when the sweep began.
// A key that is newer than the sweep has its zero value.
func (p *Plan) inherit(game string) (_ training.Config, err error) {
	switch {
	case p.begun.Facts["config.game"] != game:
		p.inherited, err = configs.For(game)
		p.inherited.Keep = 0 // there may be thousands of trials
	case p.begun.Version > 1:
		p.inherited, err = configs.Parse(training.ConfigFile, []byte(p.begun.Inherited), func(string) (training.Config, error) { return training.BareConfig(), nil })
	default: // every key that counts is among the facts, and no game's own config had rules
		usual := training.DefaultConfig(game)
		p.inherited = training.BareConfig()
		p.inherited.Seed, p.inherited.CheckpointEvery = usual.Seed, usual.CheckpointEvery
		for name, value := range p.begun.Facts {
			if key, ok := strings.CutPrefix(name, "config."); ok && slices.Contains(configs.Names(), key) {
				if key == "net.hidden" {
					value = strings.ReplaceAll(value, ",", ", ")
				}
				err = cmp.Or(err, p.inherited.Set(key, value))
			}
		}
	}
	return p.inherited, err
}

// claim locks a folder that is empty or holds this very sweep.
func (p *Plan) claim(dir string) (*flock.Flock, error) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read cannot be locked either
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") })
	if len(entries) > 0 && !Holds(dir) {
		return nil, input.Errorf("%s holds something other than a sweep (it has %s): choose another folder with --out", dir, entries[0].Name())
	}
	lock, err := atomicfile.Lock(dir, "sweep")
	if err != nil {
		return nil, err
	}
	if err := p.record(dir); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// Holds reports whether a sweep has begun in a folder.
func Holds(dir string) bool { return exists(filepath.Join(dir, planFile)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// record writes the plan down or, if one is there, names the first way in which this one differs.
func (p *Plan) record(dir string) error {
	now, err := p.facts()
	if err != nil {
		return err
	}
	var stored storedPlan // read again, now that the folder is locked
	if err := atomicfile.ReadJSON(filepath.Join(dir, planFile), &stored, &stored.Version, storedVersion); err != nil {
		return err
	}
	if stored.Version == 0 {
		if err := atomicfile.WriteJSON(filepath.Join(dir, planFile), storedPlan{storedVersion, now, string(p.inherited.WholeYAML())}); err != nil {
			return err
		}
	}
	was := stored.Facts
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if is, both := now[name]; both && is != was[name] {
			return input.Errorf("the sweep in %s is another: %s was %s, and is now %s. Undo the change, or choose another folder with --out",
				dir, name, difference(was[name], is), difference(is, was[name]))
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

func (p *Plan) trialDir(dir string, setting int, seed uint64) string {
	width := len(fmt.Sprint(len(p.settings)))
	return filepath.Join(dir, fmt.Sprintf("setting-%0*d-seed-%d", width, setting+1, seed))
}
