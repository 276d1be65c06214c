package cmd

import (
	"errors"
	"time"

	"github.com/trashgym/trashgym/cmd/internal/metrics"
	"github.com/trashgym/trashgym/cmd/internal/tensorboard"
	"github.com/trashgym/trashgym/training"
)

// trainMonitors passes a run's news on to the progress display, the metrics server and the TensorBoard file.
type trainMonitors struct {
	config      *training.Config
	started     time.Time
	progress    *progress
	server      *metrics.Server // or nil
	tensorboard bool            // whether that file was asked for

	board *tensorboard.Writer // or nil
	from  int64               // the steps that the run had done at the start
}

func (t *trainMonitors) plan(c training.Config) {
	*t.config = c
	if t.server != nil {
		t.server.Plan(c.Steps)
	}
}

func (t *trainMonitors) start(from training.Summary) {
	t.from = from.Steps
	if t.tensorboard || tensorboard.Used(from.Run) {
		var err error
		if t.board, err = tensorboard.Start(from.Run); err != nil {
			t.closeBoard(err)
		}
	}
	timeLeft := t.config.Time
	if timeLeft > 0 {
		timeLeft = max(time.Nanosecond, timeLeft-time.Since(t.started))
	}
	t.progress.startAt(from.Steps, timeLeft)
	t.progress.update(from.Steps, t.config.Steps)
	t.server.Start(from)
}

func (t *trainMonitors) updatePhase(p training.Progress) {
	t.progress.updatePhase(p.Phase, p.Unit, int64(p.Done), int64(p.Total))
}

func (t *trainMonitors) update(m training.Metrics) {
	if m.Evaluation != nil {
		t.progress.annotate(latestScore(m.Evaluation))
	}
	t.progress.update(m.Steps, t.config.Steps)
	t.progress.log.Debug("update",
		"steps", m.Steps, "policy_loss", m.PolicyLoss, "value_loss", m.ValueLoss, "entropy", m.Entropy, "kl", m.KL)
	if t.server != nil {
		t.server.Update(m)
	}
	if t.board != nil {
		if err := t.board.Update(m); err != nil {
			t.closeBoard(err)
		}
	}
}

// closeBoard only warns of a failure, since the run matters more than a copy of its curves.
func (t *trainMonitors) closeBoard(err error) {
	if t.board != nil {
		err = errors.Join(err, t.board.Close())
		t.board = nil
	}
	if err != nil {
		t.progress.log.Warn("the TensorBoard file ends here", "error", err)
	}
}
