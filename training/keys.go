package training

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/ppo"
)

// Limits on a config, well above what suits two cores or two hundred.
const (
	maxSteps     = 1e15
	maxBatch     = 1 << 22
	maxSnapshots = 128
	maxTables    = 256
)

// Key is one setting of a [Config], as config files and --set name it.
type Key struct {
	Name  string
	Value string // as it would be typed
	Help  string

	set func(text string) error
}

// Keys lists every setting but Rules and Tables, with its present value.
func (c *Config) Keys() []Key {
	p := &c.PPO
	return []Key{
		textKey("game", &c.Game, "the game to learn"),
		intKey("steps", &c.Steps, 1, maxSteps, "decisions to learn from; every schedule follows this"),
		durationKey("time", &c.Time, "stop after this long, even with steps left; 0 is no limit"),
		seedKey("seed", &c.Seed, "fixes the whole run"),
		intKey("threads", &c.Threads, 0, 1024, "cores to use; 0 is all. The weights do not depend on it"),
		choiceKey("backend", &c.Backend, ppo.Backends, "who works out the gradients: simd (fast) or gorgonia (easy to change)"),
		textKey("init", &c.Init, "a policy to start from, in place of random weights; its shape replaces net.hidden"),
		durationKey("checkpoint_every", &c.CheckpointEvery, "time between saves"),

		widthsKey("net.hidden", &c.Net.Hidden, "the width of each hidden layer"),

		intKey("ppo.batch", &p.Batch, 1, maxBatch, "steps played between updates, near enough: games are played whole"),
		intKey("ppo.minibatch", &p.Minibatch, 1, maxBatch, "steps in one gradient, near enough: the batch is split evenly"),
		intKey("ppo.epochs", &p.Epochs, 1, 100, "passes over each batch"),
		floatKey("ppo.learning_rate", &p.LearningRate, 0, 1e6, "Adam's step size at the start"),
		floatKey("ppo.learning_rate_end_factor", &p.LearningRateEndFactor, 0, 1, "the share of it left at the end; it falls linearly"),
		floatKey("ppo.beta1", &p.Beta1, 0, 0.9999, "Adam's memory of the gradient"),
		floatKey("ppo.beta2", &p.Beta2, 0, 0.99999, "Adam's memory of its square"),
		floatKey("ppo.max_grad_norm", &p.MaxGradNorm, 0, 1e6, "longer gradients are scaled down to this; 0 is no limit"),
		floatKey("ppo.weight_decay", &p.WeightDecay, 0, 100, "each of Adam's steps shrinks the weights by this times the learning rate"),
		floatKey("ppo.lambda", &p.Lambda, 0, 1, "how far advantages trust outcomes over values (GAE)"),
		floatKey("ppo.clip", &p.Clip, 0, 10, "how far the probability ratio may stray from 1"),
		floatKey("ppo.value", &p.Value, 0, 1e6, "weight of the value loss"),
		floatKey("ppo.entropy", &p.Entropy, 0, 1e6, "weight of the entropy bonus at the start"),
		floatKey("ppo.entropy_end_factor", &p.EntropyEndFactor, 1e-6, 1, "the share of it left at the end; it falls geometrically"),
		floatKey("ppo.barrier", &p.Barrier, 0, 1e6, "weight at the start of the log barrier, which keeps rare actions alive"),
		floatKey("ppo.barrier_end_factor", &p.BarrierEndFactor, 1e-6, 1, "the share of it left at the end; it falls geometrically"),
		floatKey("ppo.magnet", &p.Magnet, 0, 1e6, "weight of the pull toward a slow copy of the policy"),
		floatKey("ppo.magnet_rate", &p.MagnetRate, 0, 1, "how far that copy moves to the policy after each batch"),
		floatKey("ppo.average", &p.Average, 0, 1, "publish a moving average of the weights over this share of the steps so far; 0 publishes the latest"),
		floatKey("ppo.temperature", &p.Temperature, 0.01, 1, "publish the logits divided by this; below 1 the policy explores less than it did in training"),

		floatKey("league.past", &c.League.Past, 0, 1, "share of self-play that is against a past snapshot"),
		intKey("league.snapshots", &c.League.Snapshots, 1, maxSnapshots, "snapshots taken, evenly over the run"),
		linesKey("league.opponents", &c.League.Opponents, "fixed agents to train against"),
		floatKey("league.opponent_share", &c.League.OpponentShare, 0, 1, "share of the steps that are against them, if there are any"),

		intKey("eval.points", &c.Eval.Points, 0, 10_000, "times that the policy is measured, evenly over the run"),
		intKey("eval.games", &c.Eval.Games, 1, 1e9, "games against each bot at those times"),
		intKey("eval.final_games", &c.Eval.FinalGames, 0, 1e9, "games against each bot at the end, on other deals; 0 skips that"),
	}
}

// Set changes one setting to a value as a person would type it.
func (c *Config) Set(key, value string) error {
	keys := c.Keys()
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.Name
	}
	i, err := input.Choice(key, names)
	if err != nil {
		return input.Errorf("config key %s is not known%s", input.Quote(key), SuggestKey(key))
	}
	if err := keys[i].set(strings.TrimSpace(value)); err != nil {
		return fmt.Errorf("%s: %w", names[i], err)
	}
	return nil
}

// Validate returns an error that names the first setting with which no run can start.
func (c *Config) Validate() error {
	trial := *c
	for _, k := range c.Keys() {
		if err := trial.Set(k.Name, k.Value); err != nil {
			return err
		}
	}
	if c.PPO.Minibatch > c.PPO.Batch {
		return input.Errorf("ppo.minibatch (%d) must not be over ppo.batch (%d)", c.PPO.Minibatch, c.PPO.Batch)
	}
	games, err := c.games()
	if err != nil || c.Init != "" { // the size of that policy is checked once it is read
		return err
	}
	return c.checkSize(c.shape(games[0].Spec()))
}

// tables returns the rules, as typed, of each table that is trained on.
func (c *Config) tables() []env.Rules {
	if len(c.Tables) == 0 {
		return []env.Rules{c.Rules}
	}
	tables := make([]env.Rules, len(c.Tables))
	for i, table := range c.Tables {
		tables[i] = table.With(c.Rules)
	}
	return tables
}

func (c *Config) games() ([]env.Game, error) {
	tables := c.tables()
	if len(tables) > maxTables {
		return nil, input.Errorf("tables has %d entries; the limit is %d", len(tables), maxTables)
	}
	games := make([]env.Game, len(tables))
	for i, rules := range tables {
		var err error
		if games[i], err = env.New(c.Game, rules); err != nil {
			if len(tables) > 1 {
				err = fmt.Errorf("tables, entry %d: %w", i+1, err)
			}
			return nil, err
		}
	}
	return games, nil
}

// newKey makes a key that leaves its field alone when the text is bad.
func newKey[T any](name string, field *T, value, help string, parse func(string) (T, error)) Key {
	return Key{name, value, help, func(text string) error {
		v, err := parse(text)
		if err == nil {
			*field = v
		}
		return err
	}}
}

func textKey(name string, field *string, help string) Key {
	return newKey(name, field, *field, help, func(s string) (string, error) { return s, nil })
}

func intKey[T int | int64](name string, field *T, low, high T, help string) Key {
	return newKey(name, field, fmt.Sprint(*field), help, func(s string) (T, error) { return input.Int(s, low, high) })
}

func floatKey(name string, field *float64, low, high float64, help string) Key {
	return newKey(name, field, input.FormatFloat(*field), help, func(s string) (float64, error) { return input.Float(s, low, high) })
}

func seedKey(name string, field *uint64, help string) Key {
	return newKey(name, field, strconv.FormatUint(*field, 10), help, input.Seed)
}

func choiceKey(name string, field *string, choices []string, help string) Key {
	return newKey(name, field, *field, help, func(s string) (string, error) {
		i, err := input.Choice(s, choices)
		return choices[i], err
	})
}

func durationKey(name string, field *time.Duration, help string) Key {
	return newKey(name, field, field.String(), help, func(s string) (time.Duration, error) {
		d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(s, " ", "")))
		if err != nil || d < 0 {
			return 0, input.Errorf("%s is not a length of time, like 90s, 5m or 1h30m", input.Quote(s))
		}
		return d, nil
	})
}

// thousands finds what is more likely one width, like 1,024, than two.
var thousands = regexp.MustCompile(`\b[1-4],\d{3}\b|\d, *0\d`)

func widthsKey(name string, field *[]int, help string) Key {
	value := strings.Join(input.List(fmt.Sprint(*field)), ",")
	if thousands.MatchString(value) {
		value = strings.ReplaceAll(value, ",", ", ")
	}
	return newKey(name, field, value, help, func(s string) (widths []int, err error) {
		items := input.List(s)
		if len(items) == 0 || len(items) > nn.MaxLayers {
			return nil, input.Errorf("%s must list 1 to %d widths, like 128,128", input.Quote(s), nn.MaxLayers)
		}
		if thousands.MatchString(s) {
			return nil, input.Errorf("%s is ambiguous: a comma ends a width, so write a thousand as 1000, and put a space after a comma between widths", input.Quote(s))
		}
		widths = make([]int, len(items))
		for i, item := range items {
			if widths[i], err = input.Int(item, 1, nn.MaxWidth); err != nil {
				return nil, err
			}
		}
		return widths, nil
	})
}

// linesKey takes one item a line, because an agent's name may hold commas and spaces.
func linesKey(name string, field *[]string, help string) Key {
	return newKey(name, field, strings.Join(*field, "\n"), help, func(s string) (items []string, _ error) {
		for line := range strings.Lines(s) {
			if line = strings.TrimSpace(line); line != "" {
				items = append(items, line)
			}
		}
		return items, nil
	})
}
