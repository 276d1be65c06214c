package metrics

import (
	"strings"
	"time"

	"github.com/trashgym/trashgym/internal/version"
	"github.com/trashgym/trashgym/training"
)

// state is all that the metrics are read from.
type state struct {
	dir        string
	config     training.Config
	start      training.Summary // where the run stood when this process took it up
	started    time.Time
	updates    int                  // by this process
	updated    time.Time            // or when the run started
	latest     *training.Metrics    // nil before the first update
	evaluation *training.Evaluation // the latest, if any
	notFinite  bool
	workers    func() (present, lost int) // nil without a cluster
}

// learned returns the steps and games of this process. A counter must not hold those before a
// resume: it would fall to the last checkpoint, which Prometheus takes for a rise from 0.
func (s *state) learned() (steps, games int64) {
	if s.latest == nil {
		return 0, 0
	}
	return s.latest.Steps - s.start.Steps, s.latest.Games - s.start.Games
}

// secondsLeft foresees the end by the mean speed of this process, or by the time limit.
func (s *state) secondsLeft() float64 {
	steps, _ := s.learned()
	left := float64(s.config.Steps-s.latest.Steps) * (s.latest.Seconds - s.start.Seconds) / float64(max(steps, 1))
	if s.config.Time > 0 {
		left = min(left, (s.config.Time - time.Since(s.started)).Seconds())
	}
	return max(left, 0)
}

// emit gives one series of a family.
type emit func(value float64, labels ...string)

// family is one metric. A name that ends in _total is a counter, and any other a gauge.
// A value that is not known yet has no series, since a 0 would look like a measurement.
type family struct {
	name, help string
	labels     []string
	read       func(s *state, out emit)
}

func (f family) isCounter() bool { return strings.HasSuffix(f.name, "_total") }

var families = []family{
	{"trashgym_train_info", "Always 1; its labels describe the run.", []string{"run", "game", "backend", "version"}, func(s *state, out emit) {
		out(1, label(s.dir), s.config.Game, s.config.Backend, version.String())
	}},
	always("trashgym_train_target_steps", "Steps at which the run ends.", func(s *state) float64 { return float64(s.config.Steps) }),
	update("trashgym_train_run_steps", "Decisions that the run has learned from, before and after any resume.", func(m *training.Metrics) float64 { return float64(m.Steps) }),
	update("trashgym_train_run_games", "Games that the run has played to learn from.", func(m *training.Metrics) float64 { return float64(m.Games) }),
	update("trashgym_train_run_updates", "Batches that the run has learned from.", func(m *training.Metrics) float64 { return float64(m.Update) }),
	always("trashgym_train_steps_total", "Decisions learned from since the process started.", func(s *state) float64 { steps, _ := s.learned(); return float64(steps) }),
	always("trashgym_train_games_total", "Games played to learn from since the process started.", func(s *state) float64 { _, games := s.learned(); return float64(games) }),
	always("trashgym_train_updates_total", "Batches learned from since the process started.", func(s *state) float64 { return float64(s.updates) }),
	{"trashgym_train_remaining_seconds", "Time left until the target or the time limit, at the mean speed so far.", nil, func(s *state, out emit) {
		if s.latest != nil {
			out(s.secondsLeft())
		}
	}},
	update("trashgym_train_steps_per_second", "Speed of the latest update.", func(m *training.Metrics) float64 { return m.StepsPerSecond }),
	update("trashgym_train_learning_rate", "Step size of the optimiser.", func(m *training.Metrics) float64 { return m.LearningRate }),
	update("trashgym_train_policy_loss", "The algorithm's loss on the moves.", func(m *training.Metrics) float64 { return m.PolicyLoss }),
	update("trashgym_train_value_loss", "Half the squared error of the values.", func(m *training.Metrics) float64 { return m.ValueLoss }),
	update("trashgym_train_entropy_nats", "Mean entropy of the policy.", func(m *training.Metrics) float64 { return m.Entropy }),
	update("trashgym_train_kl_nats", "KL divergence from the policy that played the batch.", func(m *training.Metrics) float64 { return m.KL }),
	update("trashgym_train_clip_ratio", "Clip fraction: the share of steps outside the clip range.", func(m *training.Metrics) float64 { return m.ClipFraction }),
	update("trashgym_train_explained_variance_ratio", "Share of the variance of the returns that the values foresaw.", func(m *training.Metrics) float64 { return m.ExplainedVariance }),
	update("trashgym_train_gradient_norm", "Length of the gradient before clipping.", func(m *training.Metrics) float64 { return m.GradNorm }),
	update("trashgym_train_truncated_ratio", "Share of the latest update's games that were cut off before their end.", func(m *training.Metrics) float64 { return m.TruncatedShare }),
	always("trashgym_train_non_finite", "1 if a number that is not finite has stopped the run, or else 0.", func(s *state) float64 { return flag(s.notFinite) }),
	always("trashgym_train_last_update_timestamp_seconds", "When the latest update ended, or else when the run started.", func(s *state) float64 { return unix(s.updated) }),
	{"trashgym_train_last_checkpoint_timestamp_seconds", "When the run was last saved.", nil, func(s *state, out emit) {
		if s.latest != nil && !s.latest.CheckpointTime.IsZero() {
			out(unix(s.latest.CheckpointTime))
		}
	}},
	always("trashgym_train_checkpoint_interval_seconds", "Time meant to pass between saves.", func(s *state) float64 { return s.config.CheckpointEvery.Seconds() }),
	{"trashgym_eval_pays_points", "1 if the game pays in points, so that the mean reward counts and the win rate does not, or else 0.", nil, func(s *state, out emit) {
		if s.evaluation != nil {
			out(flag(s.evaluation.Points))
		}
	}},
	score("trashgym_eval_reward", "Mean reward in the latest evaluation.", func(s training.Score) float64 { return s.MeanReward }),
	score("trashgym_eval_reward_lower", "Lower end of its 95% interval.", func(s training.Score) float64 { return s.RewardCI95[0] }),
	score("trashgym_eval_reward_upper", "Upper end of its 95% interval.", func(s training.Score) float64 { return s.RewardCI95[1] }),
	score("trashgym_eval_win_ratio", "Win rate in the latest evaluation.", func(s training.Score) float64 { return s.WinRate }),
	score("trashgym_eval_win_lower_ratio", "Lower end of its 95% interval.", func(s training.Score) float64 { return s.CI95[0] }),
	score("trashgym_eval_win_upper_ratio", "Upper end of its 95% interval.", func(s training.Score) float64 { return s.CI95[1] }),
	score("trashgym_eval_games", "Games behind that reward and win rate.", func(s training.Score) float64 { return float64(s.Games) }),
	{"trashgym_eval_exploitability", "What a best response gains, in games that can be solved exactly.", nil, func(s *state, out emit) {
		if s.evaluation != nil && s.evaluation.Exploitability != nil {
			out(*s.evaluation.Exploitability)
		}
	}},
	workers("trashgym_cluster_workers", "Workers on the NATS server; only with --nats.", func(present, _ int) int { return present }),
	workers("trashgym_cluster_lost_workers_total", "Workers that fell silent without leaving.", func(_, lost int) int { return lost }),
}

func unix(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

func always(name, help string, value func(*state) float64) family {
	return family{name, help, nil, func(s *state, out emit) { out(value(s)) }}
}

func update(name, help string, value func(*training.Metrics) float64) family {
	return family{name, help, nil, func(s *state, out emit) {
		if s.latest != nil {
			out(value(s.latest))
		}
	}}
}

func workers(name, help string, value func(present, lost int) int) family {
	return family{name, help, nil, func(s *state, out emit) {
		if s.workers != nil {
			out(float64(value(s.workers())))
		}
	}}
}

// The bounds on labels.
const (
	maxOpponents   = 16
	maxLabelLength = 80
)

func score(name, help string, value func(training.Score) float64) family {
	return family{name, help, []string{"opponent"}, func(s *state, out emit) {
		if s.evaluation == nil {
			return
		}
		seen := map[string]bool{} // two series with one label would fail the whole scrape
		for _, score := range s.evaluation.Opponents {
			if name := label(score.Opponent); !seen[name] && len(seen) < maxOpponents {
				seen[name] = true
				out(value(score), name)
			}
		}
	}}
}

// label makes a user's text valid UTF-8. Of a long one it keeps both ends, which tell paths apart.
func label(text string) string {
	runes := []rune(text)
	if half := maxLabelLength / 2; len(runes) > maxLabelLength {
		return string(runes[:half-1]) + "…" + string(runes[len(runes)-half:])
	}
	return string(runes)
}
