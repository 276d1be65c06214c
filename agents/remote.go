package agents

import (
	"context"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

// CheckRemote refuses the name of an agent that workers will not play.
func CheckRemote(names ...string) error {
	for _, name := range names {
		if IsCommand(name) {
			return input.Errorf("agent %s cannot be used with --nats: workers never run a command that comes in a job", input.Quote(name))
		}
	}
	return nil
}

// Pack returns the agent as a job for the game, an ID, names it.
func (r *Ref) Pack(game string) (arena.Packed, error) {
	packed := arena.Packed{Name: r.name}
	if err := CheckRemote(r.name); err != nil {
		return packed, err
	}
	p, err := r.Policy(game)
	if err != nil || p == nil {
		return packed, err
	}
	data, err := p.MarshalBinary()
	packed.Policy = remote.Attach(data)
	return packed, err
}

// Unpack undoes [Ref.Pack] on a worker, through [OpenSealed].
func Unpack(ctx context.Context, t *remote.Thread, packed arena.Packed, g env.Game) (_ arena.Entrant, err error) {
	var sent *policy.Policy
	if packed.Policy != nil {
		if sent, err = remote.Load(ctx, t, packed.Policy, "policy", policy.Parse); err != nil {
			return arena.Entrant{}, err
		}
	}
	ref, err := OpenSealed(packed.Name, sent)
	if err != nil {
		return arena.Entrant{}, err
	}
	return ref.Entrant(g)
}
