package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

const (
	trained = "trained"

	policyKey      = "policy"
	levelKey       = "level"
	strengthKey    = "strength"
	temperatureKey = "temperature"
)

var policyOptions = []string{levelKey, strengthKey, temperatureKey}

func newPolicyAgent(s Setup) (env.Agent, error) {
	strength, err := strengthIn(s.Options)
	if err != nil {
		return nil, err
	}
	return s.Policy.WithStrength(strength, s.Game)
}

func strengthIn(options map[string]string) (float64, error) {
	if options[levelKey] != "" && options[strengthKey] != "" {
		return 0, input.Errorf("a %s is a %s, so give only one of the two", levelKey, strengthKey)
	}
	key := strengthKey
	if options[levelKey] != "" {
		key = levelKey
	}
	strength, err := policy.ParseStrength(cmp.Or(options[key], "1"))
	if err != nil {
		return 0, fmt.Errorf("%s %w", key, err)
	}
	return strength, nil
}

func (r *Ref) namesPath() bool { return r.source != "" && r.source != trained }

// load reads the policy file, or the policy of the run folder.
func (r *Ref) load() error {
	info, err := os.Stat(r.source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return r.notFound()
	case err != nil:
		return input.Errorf("%w", err)
	}
	if r.path = r.source; info.IsDir() {
		r.path = filepath.Join(r.source, runPolicy)
		if _, err := os.Stat(r.path); errors.Is(err, fs.ErrNotExist) {
			return input.Errorf("the folder holds no %s, so it is not a run, or one that has saved nothing yet; of a folder of policies, name one", runPolicy)
		}
	}
	if filepath.Base(r.path) == runPolicy {
		r.planned = PlannedSteps(filepath.Dir(r.path))
	}
	if r.loaded, err = policy.Load(r.path); errors.Is(err, env.ErrNotKnown) {
		return explainUnknownGame(err, filepath.Dir(r.path))
	}
	return err
}

// notFound works out what was meant by a path that leads nowhere.
func (r *Ref) notFound() error {
	if m := lastOption.FindStringSubmatch(r.source); m != nil {
		if _, err := os.Stat(m[1]); err == nil {
			return r.unknownOption(m[2])
		}
	}
	switch name, _, _ := strings.Cut(r.source, "@"); {
	case strings.ContainsAny(name, `/\.`):
		return input.Errorf("there is no file or folder %s", r.source)
	case r.kind.Name != "":
		return input.Errorf("option %s takes %q, a policy file or a run folder, not %s", policyKey, trained, input.Quote(r.source))
	default:
		return input.Errorf("it is not a known name, a file or a folder%s", input.Suggest(name, Names("")))
	}
}

// Policy returns the policy behind the name, with its temperature, or nil if it has none. Its strength
// needs a table, so only [Ref.Entrant] gives it that. The game, an ID, matters only for "trained".
func (r *Ref) Policy(game string) (*policy.Policy, error) {
	p, err := r.policy(game)
	if err != nil {
		return nil, blame(r.name, err)
	}
	return p, nil
}

// Weights is [Ref.Policy] for a policy to start training from, which the name must have.
func (r *Ref) Weights(spec env.Spec) (*policy.Model, error) {
	p, err := r.Policy(spec.ID)
	if p == nil {
		return nil, cmp.Or(err, input.Errorf("%s has no weights: name a policy file, a run folder or trained", input.Quote(r.name)))
	}
	return p.Model(), p.Fits(spec)
}

func (r *Ref) policy(game string) (p *policy.Policy, err error) {
	if p = r.loaded; p == nil && r.source == trained {
		p, err = checkpoints.Policy(game)
	}
	if err != nil || r.kind.Name != "" && r.kind.Name != trained { // other kinds read their own options
		return p, err
	}
	if _, err := strengthIn(r.options); err != nil {
		return nil, err
	}
	text, given := r.options[temperatureKey]
	if !given {
		return p, nil
	}
	temperature, err := input.Float(text, math.Inf(-1), math.Inf(1)) // the policy knows the range
	if err != nil {
		return nil, fmt.Errorf("option %s: %w", temperatureKey, err)
	}
	return p.WithTemperature(temperature)
}

// Unfinished returns a sentence if the agent's policy comes from a run that had steps left, or else "".
func (r *Ref) Unfinished() string {
	if r.loaded == nil {
		return ""
	}
	info := r.loaded.Info()
	planned := cmp.Or(info.PlannedSteps, r.planned)
	if info.Steps >= planned {
		return ""
	}
	return fmt.Sprintf("%s is from a run that is not finished: it has learned from %s of %s steps", r.name, terminal.Count(info.Steps), terminal.Count(planned))
}
