package balance

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/scratch"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/training"
)

// practise returns an agent that has trained under the game's rules, and says in words what it is.
// A reference that has a policy stays what it was, at the same strength and with any search, but for the weights.
func (o Options) practise(ctx context.Context, g env.Game, reference *agents.Ref) (arena.Entrant, string, error) {
	o.Stage("training")
	start, err := reference.Policy(g.Spec().ID)
	if err != nil {
		return arena.Entrant{}, "", err
	}
	name, description := reference.Name(), reference.Name()
	if start == nil {
		reference, name, description = nil, "./practised", "a new policy"
	}
	practised, err := o.train(ctx, g.Spec(), reference)
	if err != nil {
		return arena.Entrant{}, "", err
	}
	agent, err := agents.OpenSealed(name, practised)
	if err != nil {
		return arena.Entrant{}, "", err
	}
	entrant, err := agent.Entrant(g)
	return entrant, fmt.Sprintf("%s, after %s steps under these rules", description, terminal.Count(o.Steps)), err
}

// train runs the game's own config at one table, from the weights of start unless that is nil.
func (o Options) train(ctx context.Context, spec env.Spec, start *agents.Ref) (*policy.Policy, error) {
	c, err := configs.For(spec.ID)
	if err != nil {
		return nil, err
	}
	c.Rules, c.Tables = spec.Rules, nil
	c.Steps, c.Seed, c.Threads = o.Steps, o.Seed, o.Threads
	c.Eval.Points, c.Eval.FinalGames, c.Keep = 0, 0, 0
	if start != nil {
		c.Refine(start.Name())
		if p, _ := start.Policy(spec.ID); p != nil { // the trainer reports one that cannot be read
			c.KeepMixing(p)
		}
	}
	dir, err := scratch.Folder("balance")
	if err != nil {
		return nil, err
	}
	defer dir.Remove() //nolint:errcheck // The next command tries again.
	summary, err := training.Run(ctx, c, training.Options{
		Dir: filepath.Join(dir.Path, "run"), Log: o.Log,
		Open: func(name string) (*agents.Ref, error) {
			if name == c.Init {
				return start, nil
			}
			return agents.Open(name)
		},
		OnUpdate: func(m training.Metrics) { o.Progress(int(100*m.Steps/o.Steps), 100) },
	})
	if err != nil {
		return nil, err
	}
	return policy.Load(summary.Policy)
}
