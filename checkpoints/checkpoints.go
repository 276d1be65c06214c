// Package checkpoints holds the shipped policies, which commands call "trained".
package checkpoints

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

//go:embed *.safetensors
var files embed.FS

var parsed sync.Map // by game; a policy keeps what it has found out about its strengths

const extension = ".safetensors"

// Games lists the IDs of the games that have a shipped policy.
func Games() []string {
	names, _ := fs.Glob(files, "*"+extension) // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, extension)
	}
	return names
}

// Policy returns the shipped policy for a game, whose package must have been imported.
func Policy(game string) (*policy.Policy, error) {
	d, err := env.Lookup(game)
	if err != nil {
		return nil, err
	}
	if p, ok := parsed.Load(d.ID); ok {
		return p.(*policy.Policy), nil
	}
	data, err := files.ReadFile(d.ID + extension)
	if err != nil {
		return nil, input.Errorf("no policy is shipped for %s: train one with `trashgym train --game %s`", d.ID, d.ID)
	}
	p, err := policy.Parse(data)
	if err == nil {
		parsed.Store(d.ID, p)
	}
	return p, err
}
