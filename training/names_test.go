package training

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// editSpec stands for a change to the source of the game "edited".
var editSpec = func(*env.Spec) {}

type editedGame struct {
	env.Game
	spec env.Spec
}

func (g editedGame) Spec() env.Spec { return g.spec }

func init() {
	market := gametest.Market("edited", 40)
	env.Register(env.Definition{ID: market.ID, New: func(o *env.Options) (env.Game, error) {
		g := must(market.New(o))
		spec := g.Spec()
		spec.Actions = slices.Clone(spec.Actions)
		spec.Segments = slices.Clone(spec.Segments)
		editSpec(&spec)
		return editedGame{g, spec}, nil
	}})
}

func edit(t *testing.T, change func(*env.Spec)) {
	editSpec = change
	t.Cleanup(func() { editSpec = func(*env.Spec) {} })
}

func TestAGameWhoseNamesHaveMovedIsRefused(t *testing.T) {
	c := small(t, "game=edited", "steps=100")
	s := train(t, c, Options{})
	for want, change := range map[string]func(*env.Spec){
		`action 0 was "good_0", and is now "good_39"`:         func(s *env.Spec) { slices.Reverse(s.Actions) },
		`part 0 was "turn" of size 17, and is now "lead" of `: func(s *env.Spec) { slices.Reverse(s.Segments) },
	} {
		edit(t, change)
		if _, err := policy.Load(s.Policy); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the policy gives %v, want %s", err, want)
		}
		refused(t, c, Options{Dir: s.Run, Resume: true}, want)
		refused(t, small(t, "game=edited", "init="+s.Run), Options{Dir: t.TempDir()}, want)
		refused(t, small(t, "game=edited", "imitate="+s.Run), Options{Dir: t.TempDir()}, want)
	}
}

func TestAWorkerWithOtherNamesRefusesJobs(t *testing.T) {
	version := must(env.New("edited", nil)).Spec().Version()
	reverse := func(Summary) { edit(t, func(s *env.Spec) { slices.Reverse(s.Actions) }) }
	o := Options{Dir: t.TempDir(), Remote: new(workbench), OnStart: reverse}
	_, err := Run(t.Context(), small(t, "game=edited", "steps=100"), o)
	if err == nil || !strings.Contains(err.Error(), `action 0 was "good_0"`) {
		t.Errorf("a job of training gives %v", err)
	}
	if _, err := version.New(nil); err == nil || !strings.Contains(err.Error(), "other names") {
		t.Errorf("any other job gives %v", err)
	}
}

func TestADecisionsNamesCount(t *testing.T) {
	line := strings.TrimSuffix(decisions(t, 1)[0], "}")
	spec := must(env.New("trash", nil)).Spec()
	last := spec.Actions[len(spec.Actions)-1]
	for fields, want := range map[string]string{
		fmt.Sprintf(`"name":%q`, last):                     fmt.Sprintf("was %q, and is now", last),
		`"agent":"human","name":"dance"`:                   `was "dance", and is now`,
		`"names":{"inputs":[{"name":"weather","size":3}]}`: `part 0 was "weather" of size 3`,
	} {
		file := fileOf(t, line+","+fields+"}")
		refused(t, fitted(t, "imitate="+file), Options{Dir: filepath.Join(t.TempDir(), "run")}, want)
	}
	players := fileOf(t, line+`,"name":"north","names":["north","south"]}`)
	train(t, fitted(t, "imitate="+players, "steps=10"), Options{})
}

func TestManyLongNamesFitInAPolicy(t *testing.T) {
	edit(t, func(s *env.Spec) {
		for a := range s.Actions {
			s.Actions[a] += strings.Repeat("x", 110_000) // as much as 27,000 names of 160 letters
		}
	})
	s := train(t, small(t, "game=edited", "steps=1", "keep=0"), Options{})
	must(policy.Load(s.Policy))
	must(ReadSaved(s.Run))
}
