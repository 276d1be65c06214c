package training

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Cause is something that a check found, and that may have kept a run from learning.
type Cause struct {
	Text   string `json:"text"`
	Remedy string `json:"remedy,omitempty"` // a setting like "ppo.learning_rate=0.003", if one would help
}

// causes checks the observation. If that is sound, and the run did not learn or hold on to what it had,
// it checks the settings and the metrics.
func (t *trainer) causes(ctx context.Context, v *Verdict, history []Metrics) ([]Cause, error) {
	blank, err := seesNothing(ctx, t.mix.Games()[0])
	if err != nil && !timeUp(ctx, err) {
		return nil, err
	}
	if blank && v.Finding != Worse {
		const text = "The observation, which is all that the policy sees of the game, " +
			"was the same at every decision. Put in it what a player needs to know."
		return []Cause{{Text: text}}, nil
	}
	if v.Finding != Nothing && v.Finding != Worse {
		return nil, nil
	}
	usual, err := t.usualConfig(ctx)
	if err != nil {
		return nil, err
	}
	return t.config.causes(v.Finding, usual, t.spec(), history), nil
}

// usualConfig returns the default settings of a run like this one.
func (t *trainer) usualConfig(ctx context.Context) (c Config, err error) {
	c = DefaultConfig(t.config.Game)
	if t.usual != nil {
		if c, err = t.usual(t.config.Game, t.config.Steps); err != nil {
			return c, err
		}
	}
	c.Steps, c.Algorithm, c.Imitate = t.config.Steps, t.config.Algorithm, t.config.Imitate
	if t.config.Init == "" {
		return c, nil
	}
	m, err := t.startModel(ctx)
	if err != nil {
		return c, err
	}
	p, err := policy.New(m)
	if err == nil {
		c.GoOnFrom(p)
	}
	return c, err
}

func (c *Config) causes(finding Finding, usual Config, spec env.Spec, history []Metrics) (causes []Cause) {
	const fewUpdates, farOff, unforeseen = 50, 10, 0.02
	last := history[len(history)-1]
	rate, usualRate := c.fitConfig().LearningRate, usual.fitConfig().LearningRate
	rateKey := c.method() + ".learning_rate"
	setRate := func(to float64) string { return rateKey + "=" + input.FormatFloat(to) }
	var truncated, foreseen float64
	late := history[len(history)/2:]
	for _, m := range late {
		truncated += m.TruncatedShare / float64(len(late))
		foreseen += m.ExplainedVariance / float64(len(late))
	}
	nothing, fresh := finding == Nothing, c.Init == ""
	add := func(holds bool, remedy, format string, args ...any) {
		if holds {
			causes = append(causes, Cause{Text: fmt.Sprintf(format, args...), Remedy: remedy})
		}
	}
	add(c.Rewards.Center && spec.Sides() == 1, "rewards.center=false",
		"rewards.center makes every reward of a game with one side 0.")
	add(c.method() == byPPO && c.PPO.Entropy > farOff*DefaultConfig(c.Game).PPO.Entropy,
		"ppo.entropy="+input.FormatFloat(usual.PPO.Entropy),
		"ppo.entropy, which pays the policy for playing at random, is %g; %g is usual.",
		c.PPO.Entropy, usual.PPO.Entropy)
	add(!nothing || rate > farOff*usualRate, setRate(min(rate/4, usualRate)),
		"The learning rate, the size of each change to the policy, may be too high: %s is %g, and %g is usual.",
		rateKey, rate, usualRate)
	add(nothing && rate < usualRate/farOff, setRate(usualRate),
		"The learning rate, the size of each change to the policy, is very low: %s is %g, and %g is usual.",
		rateKey, rate, usualRate)
	add(truncated > 0.5 && spec.Payoff != env.Scores, "",
		"%.0f%% of its games were cut off before their end, and those teach nothing about winning.", 100*truncated)
	add(nothing && last.Update < fewUpdates, fmt.Sprint("steps=", 10*last.Steps),
		"The run was short: it changed the policy only %d times, where learning often takes hundreds.", last.Update)
	add(nothing && !fresh, "", "The policy that it began from may be as strong as this many steps can make it.")
	add(nothing && fresh && foreseen < unforeseen && c.method() != byImitation, "",
		"Nothing that the policy sees foretells how a game will end. "+
			"Its observation may leave out what matters, or the game may be all luck.")
	return causes
}

// seesNothing reports whether some random games give the same observation at every decision.
func seesNothing(ctx context.Context, g env.Game) (bool, error) {
	const tables = 4
	probe := &observationProbe{spec: g.Spec()}
	probe.Ended = func(*env.Table) error { return nil }
	probe.Next = func(t *env.Table) (more bool, _ error) {
		probe.games++
		t.Chance.Seed(uint64(probe.games))
		return !probe.done(), nil
	}
	err := env.NewDriver(g, tables).Run(ctx, probe)
	return err == nil && !probe.varies && probe.decisions > 1, err
}

// observationProbe plays at random until it has seen two observations that differ, or enough that do not.
type observationProbe struct {
	env.RandomPlay
	spec             env.Spec
	games, decisions int
	first            string
	varies           bool
}

func (p *observationProbe) done() bool { return p.varies || p.games > 64 || p.decisions > 1000 }

func (p *observationProbe) Decide(ctx context.Context, t *env.Table) error {
	if p.done() {
		return p.RandomPlay.Decide(ctx, t)
	}
	content := env.Content(t.View)
	if !p.spec.SendsJSON() {
		observation := make([]float32, p.spec.ObservationSize())
		t.View.Encode(observation)
		content = observation
	}
	seen, err := json.Marshal(content)
	if err != nil {
		return err
	}
	if p.decisions == 0 {
		p.first = string(seen)
	}
	p.decisions++
	p.varies = string(seen) != p.first
	return p.RandomPlay.Decide(ctx, t)
}
