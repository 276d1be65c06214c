package agents

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Ref is an agent's name, read and checked, with its policy file loaded if it has one.
// It is immutable and safe to share, and is tied to a game only by [Ref.Entrant].
type Ref struct {
	name    string
	kind    Definition // without a Name for a path or a command
	options map[string]string
	command []string
	timeout time.Duration  // for each answer of a command
	folder  string         // in which a command runs; "" is the working one
	source  string         // of its policy: "", "trained" or a path
	path    string         // the policy file that source led to
	loaded  *policy.Policy // from that file
	planned int64          // steps of the run that the file is in, if the run says
}

// Open reads a name that the user gave, who may name any file or command.
func Open(name string) (*Ref, error) {
	r, err := parse(name)
	if err == nil && r.namesPath() {
		err = r.load()
	}
	if err == nil && r.RunsCommand() {
		if _, err = exec.LookPath(r.command[0]); err != nil {
			err = input.Errorf("%w", err)
		}
	}
	if err != nil {
		return nil, blame(name, err)
	}
	return r, nil
}

// OpenSealed reads a name that came from the network. It never opens a path, and refuses a command.
// A name with a path gets the policy p in place of the file, and is refused if p is nil.
// "trained" gets it too, since another build may ship other weights.
func OpenSealed(name string, p *policy.Policy) (*Ref, error) {
	r, err := parse(name)
	switch {
	case err != nil:
	case r.RunsCommand():
		err = input.Errorf("commands are not run here")
	case r.namesPath() && p == nil:
		err = input.Errorf("it is not known, and files are not opened here%s", input.Suggest(r.source, Names("")))
	case r.source != "":
		r.loaded = p
	}
	if err != nil {
		return nil, blame(name, err)
	}
	return r, nil
}

// Reopen is [Open] for a name that was first opened in another working folder, or at another time.
// The name gets the policy p, unless that is nil, and a command is run in folder.
func Reopen(name, folder string, p *policy.Policy) (*Ref, error) {
	r, err := parse(name)
	if err != nil {
		return nil, blame(name, err)
	}
	if r.folder, r.loaded = folder, p; p == nil && r.namesPath() {
		if !filepath.IsAbs(r.source) {
			r.source = filepath.Join(folder, r.source)
		}
		if err := r.load(); err != nil {
			return nil, blame(name, err)
		}
	}
	return r, nil
}

func blame(name string, err error) error {
	return fmt.Errorf("agent %s: %w", input.Quote(name), err)
}

// Name returns the name as it was given.
func (r *Ref) Name() string { return r.name }

// RunsCommand reports whether the agent is another program.
func (r *Ref) RunsCommand() bool { return r.command != nil }

// Folder returns the working folder that was given to [Reopen], or "".
func (r *Ref) Folder() string { return r.folder }

// Path returns the policy file that [Open] loaded, or "".
func (r *Ref) Path() string { return r.path }

// Entrant returns a maker of the agent's instances for g. It tries one out, unless that would run a
// command, so that a bad option or a policy that does not fit is found now.
func (r *Ref) Entrant(g env.Game) (arena.Entrant, error) {
	setup, err := r.setup(g)
	if err == nil && !r.RunsCommand() {
		var trial env.Agent
		trial, err = r.kind.New(setup)
		if closer, ok := trial.(io.Closer); ok && err == nil {
			err = closer.Close()
		}
	}
	if err != nil {
		return arena.Entrant{}, blame(r.name, err)
	}
	return arena.Entrant{
		Name: r.name,
		New:  func() (env.Agent, error) { return r.kind.New(setup) },
		Pack: sync.OnceValues(func() (arena.Packed, error) { return r.Pack(g.Spec().ID) }),
	}, nil
}

func (r *Ref) setup(g env.Game) (Setup, error) {
	spec := g.Spec()
	p, err := r.policy(spec.ID)
	switch {
	case err != nil:
		return Setup{}, err
	case !r.kind.plays(spec.ID):
		return Setup{}, input.Errorf("it does not play %s%s; these do: %s", spec.ID, r.kind.needs, strings.Join(Names(spec.ID), ", "))
	case p != nil:
		err = p.Fits(spec)
	}
	return Setup{Game: g, Options: r.options, Policy: p}, err
}
