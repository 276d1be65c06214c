package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/internal/input"
)

// task is a thread of a worker, as jobs see it. It knows nothing of NATS.
type task struct {
	cache  *cache
	fetch  func(context.Context, objectRef) ([]byte, error)
	player *player // of the latest rollout, kept for its buffers
}

// run does a job. A panic in a user's game or agent fails the job, and spares the worker.
func (t *task) run(ctx context.Context, message []byte) (_ []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			t.player, err = nil, fmt.Errorf("panic: %v", cause)
		}
	}()
	return t.play(ctx, message)
}

func (t *task) play(ctx context.Context, message []byte) (made []byte, err error) {
	const room = 1 << 20 // for the outcome
	j, err := parseJob(message)
	switch {
	case err != nil:
	case j.Match != nil:
		made, err = j.Match.play(ctx, t, j.Game)
	case j.Rollout != nil:
		made, err = j.Rollout.play(ctx, t, j.Game)
	case j.Trial != nil:
		made, err = j.Trial.play(ctx)
	default:
		err = errors.New("the job is of no known kind")
	}
	if len(made) > maxBytes-room {
		return nil, fmt.Errorf("its result has %d bytes; the limit is %d", len(made), maxBytes-room)
	}
	return made, err
}

// agentSpec is an agent in a job. Its policy comes along, since a worker opens no path.
type agentSpec struct {
	Name   string     `json:"name"`
	Policy *objectRef `json:"policy,omitempty"`
}

// pack returns the spec of an agent, and the objects that it needs.
func (c *Client) pack(ref *agents.Ref, game string) (agentSpec, []*object, error) {
	spec := agentSpec{Name: ref.Name()}
	if err := CheckAgents(ref.Name()); err != nil {
		return spec, nil, err
	}
	p, err := ref.Policy(game)
	if err != nil || p == nil {
		return spec, nil, err
	}
	data, err := p.MarshalBinary()
	if err != nil {
		return spec, nil, err
	}
	o := c.newObject(data)
	spec.Policy = &o.objectRef
	return spec, []*object{o}, nil
}

func (a agentSpec) open(ctx context.Context, t *task, game string) (*agents.Ref, error) {
	if a.Policy == nil {
		return agents.OpenSealed(a.Name, nil)
	}
	return load(ctx, t, *a.Policy, game+" "+a.Name, func(data []byte) (*agents.Ref, error) {
		sent, err := policy.Parse(data)
		if err != nil {
			return nil, err
		}
		return agents.OpenSealed(a.Name, sent)
	})
}

// CheckAgents refuses the name of an agent that workers will not play.
func CheckAgents(names ...string) error {
	for _, name := range names {
		if agents.IsCommand(name) {
			return input.Errorf("agent %s cannot be used with --nats: workers never run a command that comes in a job", input.Quote(name))
		}
	}
	return nil
}
