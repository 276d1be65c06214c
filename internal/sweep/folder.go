package sweep

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
)

const (
	planFile  = "sweep.json" // in the sweep's folder
	trialFile = "trial.json" // in a trial's, once it is over
)

// stored is the frame of both files.
type stored[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

func save[T any](path string, data T) error {
	text, err := json.MarshalIndent(stored[T]{formatVersion, data}, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(text, '\n'))
}

// load reports whether the file is there, and if so reads it into dst.
func load[T any](path string, dst *T) (bool, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var s stored[T]
	err = json.Unmarshal(text, &s)
	switch {
	case s.Version > formatVersion:
		return false, input.Errorf("%s has the newer format version %d, and this program reads up to %d: upgrade trashgym", path, s.Version, formatVersion)
	case err != nil || s.Version < 1:
		return false, input.Errorf("%s is damaged: it is not as a sweep wrote it", path)
	}
	*dst = s.Data
	return true, nil
}

// claim locks a folder that is empty or holds this very sweep.
func (p *Plan) claim(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, input.Errorf("cannot make the sweep's folder: %w", err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, input.Errorf("cannot read the sweep's folder: %w", err)
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") })
	if len(entries) > 0 && !Holds(dir) {
		return nil, input.Errorf("%s holds something other than a sweep (it has %s): choose another folder with --out", dir, entries[0].Name())
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, input.Errorf("cannot write to the sweep's folder: %w", err)
	} else if !locked {
		return nil, input.Errorf("another sweep is using %s", dir)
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
	var was map[string]string
	if found, err := load(filepath.Join(dir, planFile), &was); err != nil {
		return err
	} else if !found {
		return save(filepath.Join(dir, planFile), now)
	}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if is, both := now[name]; both && is != was[name] {
			return input.Errorf("the sweep in %s is another: %s was %s, and is now %s. Undo the change, or choose another folder with --out",
				dir, name, difference(was[name], is), difference(is, was[name]))
		}
	}
	return nil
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
