package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/trashgym/trashgym/cmd/internal/sweep"
	"github.com/trashgym/trashgym/env"
)

// trialJob is a whole training run. Its result is a sweep.Outcome as JSON.
type trialJob struct {
	Config string `json:"config"` // as YAML
}

// DispatchTrials sends the trials of a sweep of the game to the workers: all at once, unless o
// limits that.
func (c *Client) DispatchTrials(o *sweep.Options, game env.Spec) {
	o.Parallel = cmp.Or(o.Parallel, width)
	o.Dispatch = func(ctx context.Context, config []byte) (trained sweep.Outcome, _ error) {
		j := newJob(game)
		j.Trial = &trialJob{string(config)}
		made, err := c.do(ctx, j)
		if err != nil {
			return trained, err
		}
		if err := json.Unmarshal(made, &trained); err != nil {
			return trained, fmt.Errorf("a worker's trial cannot be read: %.200w", err)
		}
		return trained, nil
	}
}

// play trains on one thread, since the worker's others have jobs of their own.
func (j *trialJob) play(ctx context.Context) ([]byte, error) {
	trained, err := sweep.Train(ctx, []byte(j.Config), 1)
	if err != nil {
		return nil, err
	}
	return json.Marshal(trained)
}
