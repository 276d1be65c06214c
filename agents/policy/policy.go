// Package policy is the neural agent: it loads a policy file, and turns views into moves.
//
// Its dependencies are light, so that a front end can embed it. Import the package of the game
// too, for its View.
package policy

import (
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/simd"
)

// Policy is a trained network with a way of playing it. It is immutable, and unlike other agents
// it can serve many goroutines at once. It is an [env.Strategy] and an [env.BatchAgent].
type Policy struct {
	model       *Model
	viewType    reflect.Type
	runners     *sync.Pool
	families    func() []*env.Family // of its tables, made when first needed
	temperature float64
	strength    float64
	weakening   func(context.Context) (float64, error) // gives the slack for that strength; nil at 0 and 1
	weakenings  *weakenings
}

// Info says what a policy is and how it plays.
type Info struct {
	Game           string      `json:"game"`
	LayoutVersion  int         `json:"layout_version"`
	Rules          env.Rules   `json:"rules"`                  // as they were typed; empty if it trained on a mix
	Tables         []env.Rules `json:"tables"`                 // all that it trained on, with every option
	DrawnTables    []env.Rules `json:"drawn_tables,omitempty"` // and those whose options were drawn for each game
	Hidden         []int       `json:"hidden"`                 // the widths of its layers
	Steps          int64       `json:"steps"`
	PlannedSteps   int64       `json:"planned_steps,omitempty"` // of its run, if that had steps left
	Seed           uint64      `json:"seed,string"`
	ProgramVersion string      `json:"program_version"` // that trained it
	// PublishedTemperature is the run's ppo.temperature, which is in the weights already.
	PublishedTemperature float32 `json:"published_temperature"`
	// The probabilities are (1 - RandomShare) softmax(logits / Temperature) + RandomShare / n
	// over the n legal actions. At temperature 0 the first of the largest logits takes all.
	Temperature float64 `json:"temperature"`
	RandomShare float64 `json:"random_share"`
	// With a Slack, an action whose logit is d below the largest has, in that softmax,
	// -min(d / Temperature, (d / Slack)^8). So all that are within about the slack count alike.
	Slack float64 `json:"slack"`
	// Strength is what [Policy.WithStrength] was given, or else 1. It sets the slack, or at 0 the random share.
	Strength float64 `json:"strength"`
}

// TypedTables returns the tables that the policy trained on, each with only the options that have to be typed.
func (i Info) TypedTables() []env.Rules {
	if len(i.Rules) > 0 || len(i.Tables)+len(i.DrawnTables) == 0 {
		return []env.Rules{i.Rules}
	}
	tables := make([]env.Rules, len(i.Tables))
	for n, table := range i.Tables {
		tables[n] = table.Brief(i.Game)
	}
	return append(tables, i.DrawnTables...)
}

// Load reads a policy file. Its game must be registered.
func Load(path string) (*Policy, error) {
	data, err := Format.Read(path)
	if err != nil {
		return nil, err
	}
	return parse("policy "+path, data)
}

// Parse is [Load] for a file's bytes.
func Parse(data []byte) (*Policy, error) { return parse("policy", data) }

func parse(name string, data []byte) (p *Policy, err error) {
	m, err := DecodeModel(data)
	if err == nil {
		p, err = New(m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// New returns the policy that plays m, which must not change any more.
func New(m *Model) (*Policy, error) {
	game, err := env.New(m.Game, nil)
	if err != nil {
		return nil, err
	}
	if err := m.Fits(game.Spec()); err != nil {
		return nil, err
	}
	kernels, err := simd.Active()
	if err != nil {
		return nil, err
	}
	runners := &sync.Pool{New: func() any { return newRunner(kernels, m) }}
	return &Policy{
		model: m, viewType: reflect.TypeOf(game.NewView()), runners: runners, families: sync.OnceValue(m.families),
		temperature: 1, strength: 1, weakenings: new(weakenings),
	}, nil
}

// Model returns what the policy plays, which must not be changed.
func (p *Policy) Model() *Model { return p.model }

// MarshalBinary returns the policy's file, which holds no temperature or strength.
func (p *Policy) MarshalBinary() ([]byte, error) { return p.model.Encode() }

// Info describes the policy.
func (p *Policy) Info() Info {
	m := p.model
	slack, _ := p.slack(context.Background()) // every move reports its error
	info := Info{
		Game: m.Game, LayoutVersion: m.LayoutVersion, Rules: env.Rules{}.With(m.Rules), Hidden: slices.Clone(m.Net.Hidden),
		Steps: m.Steps, PlannedSteps: m.PlannedSteps, Seed: m.Seed, ProgramVersion: m.Program, PublishedTemperature: m.Temperature,
		Temperature: p.temperature, Slack: slack, Strength: p.strength,
	}
	if p.strength == 0 {
		info.RandomShare = 1
	}
	for _, table := range m.Tables {
		info.Tables = append(info.Tables, maps.Clone(table))
	}
	for _, table := range m.DrawnTables {
		info.DrawnTables = append(info.DrawnTables, maps.Clone(table))
	}
	return info
}

// Fits returns an error unless the policy can sit at a table of this game.
func (p *Policy) Fits(spec env.Spec) error { return p.model.Fits(spec) }

// TrainedOn reports whether the policy has practised under just these rules.
// Under others it plays legally, but maybe less well.
func (p *Policy) TrainedOn(spec env.Spec) bool {
	return spec.RulesVersion == p.model.RulesVersion && slices.ContainsFunc(p.families(), func(f *env.Family) bool { return f.Has(spec) })
}

// families resolves the model's tables again, which gives any option that is newer than the model its
// default. It leaves out those that the game now refuses.
func (m *Model) families() (all []*env.Family) {
	for _, table := range slices.Concat(m.Tables, m.DrawnTables) {
		if f, err := env.NewFamily(m.Game, table); err == nil {
			all = append(all, f)
		}
	}
	return all
}

// WithTemperature returns the policy with its logits divided by t. At 1 it plays as it was
// trained, above that more loosely, and at 0 it always takes its favourite.
func (p *Policy) WithTemperature(t float64) (*Policy, error) {
	const lowest, highest = 1e-3, 1e3
	if t != 0 && (t < lowest || t > highest || math.IsNaN(t)) {
		return nil, input.Errorf("temperature %g must be 0, or from %g to %g", t, lowest, highest)
	}
	changed := *p
	changed.temperature = t
	return &changed, nil
}
