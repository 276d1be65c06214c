package policy

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// The levels, and the strength of each.
var (
	levels    = []string{"easy", "medium", "hard"}
	strengths = []float64{0.25, 0.6, 1}
)

// ParseStrength reads a level, or a number from 0 to 1.
func ParseStrength(text string) (float64, error) {
	if s, err := input.Float(text, 0, 1); err == nil {
		return s, nil
	}
	i, err := input.Choice(text, levels)
	if err != nil {
		return 0, fmt.Errorf("%w; a number from 0 to 1 is a strength", err)
	}
	return strengths[i], nil
}

// WithLevel is [Policy.WithStrength] for "easy", "medium", "hard" or a number, at the first table that the policy
// trained on.
func (p *Policy) WithLevel(level string) (*Policy, error) {
	s, err := ParseStrength(level)
	if err != nil {
		return nil, fmt.Errorf("level %w", err)
	}
	if s < 1 && len(p.families()) > 0 {
		return p.WithStrength(s, p.families()[0].Example)
	}
	g, err := env.New(p.model.Game, nil)
	if err != nil {
		return nil, err
	}
	return p.WithStrength(s, g)
}

// WithStrength returns the policy as a weaker opponent. At a table of g, with the full policy on any other sides,
// its mean reward lies that share of the way from random play's to the full policy's own.
//
// It picks evenly among the moves that it likes almost as well as its favourite, and so keeps clear of
// the worst. How much slack that takes is found when it is first needed: see [Policy.Calibrate].
func (p *Policy) WithStrength(strength float64, g env.Game) (*Policy, error) {
	if !(strength >= 0 && strength <= 1) {
		return nil, input.Errorf("strength %g must be from 0 to 1", strength)
	}
	changed := *p
	changed.strength, changed.weakening = strength, nil
	if strength > 0 && strength < 1 {
		shared := p.weakenings.get(g.Spec().Rules)
		changed.weakening = func(ctx context.Context) (float64, error) {
			c, err := shared.find(ctx, p, g)
			if err != nil {
				return 0, fmt.Errorf("finding how to play at strength %g: %w", strength, err)
			}
			return c.slack(c.rung(1 - strength)), nil
		}
	}
	return &changed, p.Fits(g.Spec())
}

// Strength is that of Info, without the games that Info may have to play.
func (p *Policy) Strength() float64 { return p.strength }

// Calibrate plays the seeded games that a strength between 0 and 1 needs, unless they have been played for any
// strength at this table. The first move does so too. Call it before Info or Evaluate, which cannot be cancelled.
func (p *Policy) Calibrate(ctx context.Context) error {
	_, err := p.slack(ctx)
	return err
}

func (p *Policy) slack(ctx context.Context) (float64, error) {
	if p.weakening == nil {
		return 0, nil
	}
	return p.weakening(ctx)
}

// loosen overwrites logits with those of [Info.Slack], which hold the temperature too.
func loosen(logits []float32, temperature, slack float64) {
	top := float64(slices.Max(logits))
	for i, z := range logits {
		gap := top - float64(z)
		loss := math.Pow(min(gap/slack, 100), 8)
		if temperature > 0 {
			loss = min(loss, gap/temperature)
		}
		logits[i] = float32(-loss)
	}
}

// weakenings keeps the curves of one model, by the rules of the table.
type weakenings struct {
	sync.Mutex
	curves map[string]*sharedCurve
}

func (w *weakenings) get(rules env.Rules) *sharedCurve {
	const most = 1024 // a server's users choose the rules
	key := fmt.Sprint(rules)
	w.Lock()
	defer w.Unlock()
	if w.curves[key] == nil {
		if w.curves == nil || len(w.curves) == most {
			w.curves = map[string]*sharedCurve{}
		}
		w.curves[key] = &sharedCurve{busy: make(chan struct{}, 1)}
	}
	return w.curves[key]
}

// sharedCurve is found by one caller while the others wait. If that one leaves or fails, the next begins anew.
type sharedCurve struct {
	busy  chan struct{}
	found atomic.Pointer[curve]
}

func (s *sharedCurve) find(ctx context.Context, p *Policy, g env.Game) (*curve, error) {
	if c := s.found.Load(); c != nil {
		return c, nil
	}
	select {
	case s.busy <- struct{}{}:
		defer func() { <-s.busy }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if c := s.found.Load(); c != nil {
		return c, nil
	}
	c, err := p.calibrate(ctx, g)
	s.found.Store(c)
	return c, err
}
