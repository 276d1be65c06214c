package library

import (
	"fmt"

	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/export/bridge"
	"github.com/trashgym/trashgym/internal/input"
)

func openPolicy(r request) (any, error) {
	p, err := bridge.Open(r.data, r.Level, r.Temperature)
	if err != nil {
		return nil, err
	}
	return map[string]any{"handle": policies.add(p), "info": p.Info(), "actions": p.Game.Spec().Actions}, nil
}

func act(p bridge.Policy, r request) (any, error) {
	seed, err := r.seed()
	if err != nil {
		return nil, err
	}
	return p.Decide(r.data, seed)
}

func encode(p bridge.Policy, r request) (any, error) {
	v, err := viewjson.Decode(p.Game, r.data)
	if err != nil {
		return nil, err
	}
	observation, mask := bridge.Inputs(p.Game.Spec(), v)
	return map[string]any{"observation": observation, "mask": mask}, nil
}

func (r request) seed() (uint64, error) {
	seed, err := input.Seed(r.Seed)
	if err != nil {
		return 0, fmt.Errorf("seed: %w", err)
	}
	return seed, nil
}
