package training

import (
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/input"
)

// otherNames answers the names that Stable-Baselines3, CleanRL and ML-Agents have for their settings.
// Several look like a key of ours that means something else.
var otherNames = []struct{ names, answer string }{
	{"lr", `here that is "ppo.learning_rate"`},
	{"total_timesteps timesteps max_steps", `here that is "steps"`},
	{"n_steps num_steps buffer_size", `"ppo.batch" is the steps between updates, over all tables together`},
	{"batch_size", `the steps in one gradient are "ppo.minibatch", and those between updates are "ppo.batch"`},
	{"minibatch_size", `here that is "ppo.minibatch"`},
	{"num_minibatches n_minibatches", `"ppo.minibatch" sets the size of each, in steps`},
	{"n_epochs update_epochs num_epoch num_epochs", `here that is "ppo.epochs"`},
	{"gae_lambda lambd", `here that is "ppo.lambda"`},
	{"clip_range clip_coef epsilon", `here that is "ppo.clip"`},
	{"ent_coef entropy_coef beta", `the weight of the entropy bonus is "ppo.entropy"`},
	{"vf_coef value_coef", `here that is "ppo.value"`},
	{"anneal_lr learning_rate_schedule lr_schedule", `"ppo.learning_rate_end_factor" sets how far the rate falls; 1 keeps it constant`},
	{"beta_schedule", `"ppo.entropy_end_factor" sets how far the entropy bonus falls; 1 keeps it constant`},
	{"net_arch hidden_units num_layers hidden_size policy_kwargs", `"net.hidden" lists the width of each layer`},
	{"env_id env", `here that is "game"`},
	{"init_path", `here that is "init"`},
	{"checkpoint_interval save_freq", `"checkpoint_every" is the time between saves`},
	{"window", `here that is "league.snapshots"`},
	{"save_steps swap_steps team_change", `"league.snapshots" are taken evenly over the run, and drawn anew for each few games`},
	{"play_against_latest_model_ratio", `"league.past" is the share of the rest`},
	{"gamma discount", "there is no such key: the one reward comes at the end of a game, and is not discounted"},
	{"n_envs num_envs", `there is no such key: tables are dealt as needed, and "threads" sets the cores`},
	{"time_horizon", "there is no such key: games are played whole"},
	{"norm_adv normalize_advantage", "there is no such key: advantages are always normalised"},
	{"norm_reward normalize_reward reward_scale reward_scaling", `"rewards.normalize" finds the scale by itself`},
	{"clip_range_vf clip_vloss target_kl epsilon_schedule use_sde activation_fn ortho_init device cuda summary_freq", "there is no such setting here"},
	{"normalize norm_obs", `observations are read as they are, and "rewards.normalize" is for the rewards`},
	{"keep_checkpoints", `here that is "keep"`},
}

// SuggestKey ends a message about an unknown config key, with what may have been meant.
func SuggestKey(typed string) string {
	last := input.Fold(typed[strings.LastIndex(typed, ".")+1:])
	group, _, _ := strings.Cut(input.Fold(typed), ".")
	ofPPO := group != byDMC && group != byImitation
	for _, other := range otherNames {
		if ofPPO && slices.ContainsFunc(strings.Fields(other.names), func(name string) bool { return input.Fold(name) == last }) {
			return "; " + other.answer
		}
	}
	var names []string
	for _, k := range new(Config).Keys() {
		names = append(names, k.Name)
	}
	return input.Suggest(typed, append(names, "rules", "tables"))
}

// Idle returns, for each key whose value can have no effect beside the others, the reason.
func (c *Config) Idle() map[string]string {
	p, l := c.PPO, c.League
	noSelfPlay := len(l.Opponents) > 0 && l.OpponentShare == 1
	const allFixed = "every game is against league.opponents, since league.opponent_share is 1"
	const noGames = "a run that imitates a file plays no games"
	idle, fromFile := map[string]string{}, c.imitatesFiles()
	for _, rule := range []struct {
		key    string
		holds  bool
		reason string
	}{
		{"net.hidden", c.initHasOtherShape(), "the network has the shape of the policy that init names"},
		{"ppo.learning_rate_end_factor", p.LearningRate == 0, "ppo.learning_rate is 0"},
		{"ppo.clip", p.Epochs == 1 && p.Minibatch == p.Batch, "each batch gives one gradient, from the very weights that played it"},
		{"ppo.entropy_end_factor", p.Entropy == 0, "ppo.entropy is 0"},
		{"ppo.barrier_end_factor", p.Barrier == 0, "ppo.barrier is 0"},
		{"ppo.magnet_rate", p.Magnet == 0, "ppo.magnet is 0"},
		{"ppo.average", p.Average > 0 && p.Average*float64(c.Steps) <= float64(p.Batch), "that share of the steps is less than one batch"},
		{"league.past", noSelfPlay, allFixed},
		{"league.snapshots", noSelfPlay, allFixed},
		{"league.snapshots", l.Past == 0, "league.past is 0"},
		{"league.opponent_share", len(l.Opponents) == 0, "league.opponents names nobody"},
		{"eval.games", c.Eval.Points == 0, "eval.points is 0"},
		{"algorithm", c.Imitate != "", "the run imitates"},
		{"loss", c.Imitate != "" && c.Loss != "", "the run imitates"},
		{"backend", c.method() != byPPO, "only PPO has a choice of it"},
		{"critic.hidden", c.method() != byPPO && len(c.Critic.Hidden) > 0, "only PPO has a critic"},
		{"imitation.average", fromFile, "the run publishes the weights that do best on the held-out decisions"},
		{"league.past", fromFile, noGames},
		{"league.opponent_share", fromFile, noGames},
		{"league.opponents", fromFile, noGames + ", and is only measured against them"},
	} {
		if rule.holds {
			idle[rule.key] = rule.reason
		}
	}
	for _, k := range c.Keys() {
		if !c.uses(k.Name) {
			idle[k.Name] = "the run learns by " + c.method()
		}
	}
	return idle
}

func (c *Config) initHasOtherShape() bool {
	if c.Init == "" {
		return false
	}
	ref, err := agents.Open(c.Init)
	if err != nil {
		return false
	}
	p, _ := ref.Policy(c.Game)
	return p != nil && !slices.Equal(p.Info().Hidden, c.Net.Hidden)
}
