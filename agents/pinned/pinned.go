// Package pinned keeps the agents that a run or a sweep began with, in its folder. A name like
// runs/rival or trained may stand for other weights later, or in another working folder.
//
// A policy is copied. A program cannot be, so its working folder is noted, with a checksum of the
// files that its command names. So is that of a game that another program runs.
package pinned

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
)

const (
	subfolder     = "agents"
	indexFile     = "index.json"
	formatVersion = 1
)

type index struct {
	Version int            `json:"version"`
	Agents  map[string]pin `json:"agents"` // by name
}

// pin is what a name stood for.
type pin struct {
	Game     string `json:"game"`
	Folder   string `json:"folder"` // the working folder
	Checksum string `json:"checksum"`
	Copy     string `json:"copy,omitempty"` // the file that holds its policy, if it has one
}

// Set opens agents for one folder, each once.
type Set struct {
	// Fresh opens a name that the folder does not keep. It is [agents.Open] unless it is changed.
	Fresh func(name string) (*agents.Ref, error)

	dir  string
	log  *slog.Logger
	pins map[string]pin
	refs map[string]*agents.Ref
}

// New returns a set that keeps nothing yet, for the folder dir.
func New(dir string, log *slog.Logger) *Set {
	return &Set{Fresh: agents.Open, dir: filepath.Join(dir, subfolder), log: log, pins: map[string]pin{}, refs: map[string]*agents.Ref{}}
}

// Load returns the set that dir keeps, which may be empty.
func Load(dir string, log *slog.Logger) (*Set, error) {
	s := New(dir, log)
	stored := index{Agents: s.pins}
	return s, atomicfile.ReadJSON(filepath.Join(s.dir, indexFile), &stored, &stored.Version, formatVersion)
}

// Has reports whether the folder keeps the agent.
func (s *Set) Has(name string) bool {
	_, kept := s.pins[name]
	return kept
}

// Refs returns the agents that have been opened, by name. The map is the set's own.
func (s *Set) Refs() map[string]*agents.Ref { return s.refs }

// Open returns the agent as it was kept, and warns if its name stands for another by now.
// For a name that has been opened it is safe for concurrent use.
func (s *Set) Open(name string) (ref *agents.Ref, err error) {
	if ref = s.refs[name]; ref != nil {
		return ref, nil
	}
	if s.Has(name) {
		ref, err = s.reopen(name, s.pins[name])
	} else {
		ref, err = s.Fresh(name)
	}
	if err == nil {
		s.refs[name] = ref
	}
	return ref, err
}

// StartEngine starts a game that is another program: where it ran before, if the folder keeps it.
// [Set.Save] then keeps it.
func (s *Set) StartEngine(ctx context.Context, name string) (*agents.Engine, error) {
	folder := s.pins[name].folder()
	if ref, err := agents.Reopen(name, folder, nil); err == nil { // or else the start says what is wrong
		if s.refs[name] = ref; s.Changed(ref) {
			s.log.Warn("a file of this game's command has changed since the start, so the game may differ from here on", "game", name)
		}
	}
	return agents.StartEngine(ctx, name, folder, s.log)
}

// folder returns the working folder, or "" if it is gone, as on another machine.
func (p pin) folder() string {
	if _, err := os.Stat(p.Folder); err != nil {
		return ""
	}
	return p.Folder
}

func (s *Set) reopen(name string, was pin) (*agents.Ref, error) {
	was.Folder = was.folder()
	now, err := agents.Reopen(name, was.Folder, nil)
	changed := err == nil && s.Changed(now)
	if was.Copy == "" {
		if changed {
			s.log.Warn("a file of this agent's command has changed since the start, so it may play differently from here on", "agent", name)
		}
		return now, err
	}
	path := filepath.Join(s.dir, filepath.Base(was.Copy))
	kept, err := policy.Load(path)
	if err != nil {
		return nil, fmt.Errorf("the copy of agent %s: %w", input.Quote(name), err)
	}
	if changed {
		s.log.Warn("this agent has changed since the start, so the copy from then plays", "agent", name, "copy", path)
	}
	return agents.Reopen(name, was.Folder, kept)
}

// Changed reports whether the folder keeps another agent under this one's name.
func (s *Set) Changed(ref *agents.Ref) bool {
	was, kept := s.pins[ref.Name()]
	if !kept {
		return false
	}
	now, err := ref.Checksum(was.Game)
	return err != nil || now != was.Checksum
}

// Save keeps the agents that have been opened for a game, but for bots and those that are kept already.
func (s *Set) Save(game string) error {
	before := len(s.pins)
	for name, ref := range s.refs {
		if s.Has(name) {
			continue
		}
		if err := s.keep(name, ref, game); err != nil {
			return err
		}
	}
	if len(s.pins) == before {
		return nil
	}
	return atomicfile.WriteJSON(filepath.Join(s.dir, indexFile), index{formatVersion, s.pins})
}

func (s *Set) keep(name string, ref *agents.Ref, game string) error {
	own, err := ref.Policy(game)
	if err != nil || own == nil && !ref.RunsCommand() {
		return err
	}
	p := pin{Game: game}
	if p.Folder, err = filepath.Abs(ref.Folder()); err != nil {
		return err
	}
	if p.Checksum, err = ref.Checksum(game); err != nil {
		return err
	}
	s.pins[name] = p
	if err := os.MkdirAll(s.dir, 0o755); err != nil || own == nil {
		return err
	}
	weights, err := own.MarshalBinary()
	if err != nil {
		return err
	}
	p.Copy = p.Checksum[:16] + ".safetensors"
	s.pins[name] = p
	return atomicfile.Write(filepath.Join(s.dir, p.Copy), weights)
}
