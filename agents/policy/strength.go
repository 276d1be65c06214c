package policy

import (
	"fmt"
	"math"
	"slices"
	"sync"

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

// WithLevel is [Policy.WithStrength] for "easy", "medium", "hard" or a number, at the first table that the policy trained on.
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

// WithStrength returns the policy as a weaker opponent. At a table of g, its result against the full
// policy lies that share of the way from random play's to an even one.
//
// It picks evenly among the moves that it likes almost as well as its favourite, and so keeps clear of
// the worst. Before its first move, or its Info, it finds how much slack that takes, in a few thousand seeded games.
func (p *Policy) WithStrength(strength float64, g env.Game) (*Policy, error) {
	if !(strength >= 0 && strength <= 1) {
		return nil, input.Errorf("strength %g must be from 0 to 1", strength)
	}
	changed := *p
	changed.strength, changed.weakening = strength, nil
	if strength > 0 && strength < 1 {
		changed.weakening = p.weakenings.get(fmt.Sprint(strength, g.Spec().Rules), func() (float64, error) { return p.calibrate(strength, g) })
	}
	return &changed, p.Fits(g.Spec())
}

// Strength is that of Info, without the games that Info may have to play.
func (p *Policy) Strength() float64 { return p.strength }

func (p *Policy) slack() (float64, error) {
	if p.weakening == nil {
		return 0, nil
	}
	slack, err := p.weakening()
	if err != nil {
		return 0, fmt.Errorf("finding how to play at strength %g: %w", p.strength, err)
	}
	return slack, nil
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

// weakenings keeps the slacks that have been found for one model.
type weakenings struct {
	sync.Mutex
	found map[string]func() (float64, error)
}

func (w *weakenings) get(key string, find func() (float64, error)) func() (float64, error) {
	const most = 1024 // a server's users choose the rules
	w.Lock()
	defer w.Unlock()
	if w.found[key] == nil {
		if w.found == nil || len(w.found) == most {
			w.found = map[string]func() (float64, error){}
		}
		w.found[key] = sync.OnceValues(find)
	}
	return w.found[key]
}
