package rollout

import (
	"context"

	"github.com/trashgym/trashgym/agents"
)

// Remote has a batch's jobs, which share one learner, played elsewhere. It overwrites the result of
// each, and those are good until its next call.
type Remote func(ctx context.Context, tables *Tables, opponents map[string]*agents.Ref, jobs []Job, results []Result) error

type remoteKey struct{}

// WithRemote returns a context under which the trainer hands its jobs to r. It goes by the context
// because the trainer's options are public, and jobs are not.
func WithRemote(ctx context.Context, r Remote) context.Context {
	return context.WithValue(ctx, remoteKey{}, r)
}

// RemoteOf returns what [WithRemote] was given, or nil.
func RemoteOf(ctx context.Context) Remote {
	r, _ := ctx.Value(remoteKey{}).(Remote)
	return r
}
