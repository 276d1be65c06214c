package agents

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

// guided is a registered agent with a policy, which keeps what it was made from.
type guided struct {
	env.Agent
	Setup
}

func init() {
	Register(Definition{Name: "guided", Options: []string{"policy", "depth"}, New: func(s Setup) (env.Agent, error) {
		if s.Options["depth"] == "deep" {
			return nil, input.Errorf("option depth: too deep")
		}
		random, err := bots.New(s.Game.Spec().ID, "random")
		return guided{random, s}, err
	}})
}

const oddRun = "my runs/é@home/lr@x=1"

// inRuns moves to a folder with runs of trash for three under the locked preset.
func inRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, run := range []string{"run", oddRun, "expert"} {
		modeltest.Write(t, run+"/policy.safetensors", "trash", env.Rules{"preset": "locked", "Players": "3"})
	}
}

func mustOpen(t *testing.T, name string) *Ref {
	t.Helper()
	r, err := Open(name)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func instance(t *testing.T, r *Ref) env.Agent {
	t.Helper()
	e, err := r.Entrant(gametest.New(t, "trash"))
	if err != nil {
		t.Fatal(err)
	}
	agent, err := e.New()
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func TestParse(t *testing.T) {
	for name, want := range map[string]string{
		" Expert ":                                   `expert "" [] map[]`,
		"trained@Temperature= 2 @level=easy":         `trained "trained" [] map[level:easy temperature:2]`,
		"a@b/c@d=1.safetensors@level=hard":           ` "a@b/c@d=1.safetensors" [] map[level:hard]`,
		"runs@level=easy/policy.safetensors":         ` "runs@level=easy/policy.safetensors" [] map[]`,
		"guided@policy=Trained":                      `guided "trained" [] map[policy:Trained]`,
		"guided@policy=a@b/c@d=1/p@depth=2":          `guided "a@b/c@d=1/p" [] map[depth:2 policy:a@b/c@d=1/p]`,
		`EXEC:ssh me@box "my bot" 'a@b=c'@timeout=5`: ` "" ["ssh" "me@box" "my bot" "a@b=c"] map[timeout:5]`,
	} {
		r, err := parse(name)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if have := fmt.Sprintf("%s %q %q %v", r.kind.Name, r.source, r.command, r.options); have != want {
			t.Errorf("%s gave %s, want %s", name, have, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for list, want := range map[string][]string{
		"a, b,":                       {"a", "b", ""},
		"bob's run,ann's run":         {"bob's run", "ann's run"},
		`"a,b/c",exec:py b "1,2",'d'`: {"a,b/c", `exec:py b "1,2"`, "d"},
		`"`:                           {`"`},
	} {
		if have := Split(list); !slices.Equal(have, want) {
			t.Errorf("%s gave %q, want %q", list, have, want)
		}
	}
}

func TestPoliciesByName(t *testing.T) {
	inRuns(t)
	for _, name := range []string{"run", "run/policy.safetensors", oddRun, "./expert"} {
		r := mustOpen(t, name+"@temperature=2@strength=0")
		if info := instance(t, r).(*policy.Policy).Info(); info.Temperature != 2 || info.RandomShare == 0 || !strings.HasSuffix(r.Path(), "policy.safetensors") {
			t.Errorf("%s: %+v from %q", name, info, r.Path())
		}
	}
	if p, err := mustOpen(t, "expert").Policy("trash"); p != nil || err != nil {
		t.Errorf("a folder hid the bot: %v, %v", p, err)
	}
	if g := instance(t, mustOpen(t, "guided@policy="+oddRun+"/@depth=3")).(guided); g.Policy == nil || g.Options["depth"] != "3" {
		t.Errorf("%+v", g.Setup)
	}
}

func TestTrainedFollowsTheShippedPolicies(t *testing.T) {
	for _, d := range env.Definitions() {
		_, err := mustOpen(t, "trained@level=easy").Entrant(gametest.New(t, d.ID))
		shipped := slices.Contains(checkpoints.Games(), d.ID)
		if shipped != (err == nil) || shipped == input.IsBad(err) || shipped != slices.Contains(Names(d.ID), "trained") {
			t.Errorf("%s: %v; the names are %v", d.ID, err, Names(d.ID))
		}
	}
}

func TestInferGameAndWarn(t *testing.T) {
	inRuns(t)
	run := mustOpen(t, "run")
	for _, c := range []struct {
		game  string
		rules env.Rules
		want  string
		warns bool
	}{
		{"", nil, "trash Players=3 preset=locked", false},
		{"", env.Rules{"players": "2"}, "trash players=2 preset=locked", true},
		{"trash", env.Rules{"players": "3"}, "trash players=3 preset=locked", false},
		{"", env.Rules{"players": "3", "slots": "5"}, "trash players=3 preset=locked slots=5", true},
		{"war", nil, "war ", true},
	} {
		game, rules := InferGame(c.game, c.rules, mustOpen(t, "random"), run)
		g, err := env.New(game, rules)
		if err != nil {
			t.Fatal(err)
		}
		if have := game + " " + rules.String(); have != c.want || (run.Warning(g) != "") != c.warns {
			t.Errorf("%+v gave %q, and the warning %q", c, have, run.Warning(g))
		}
	}
}

func TestRefusals(t *testing.T) {
	inRuns(t)
	if err := os.WriteFile("notes.txt", []byte("no policy is in here"), 0o644); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"":                          "empty",
		strings.Repeat("a", 9000):   "limit",
		"exprt":                     `nearest is "expert"`,
		"traned@level=easy":         `nearest is "trained"`,
		"simple":                    "does not play kuhn; these do: random",
		"random@temperature=2":      "random takes none",
		"trained@temprature=2":      `nearest is "temperature"`,
		"trained@easy":              "not of the form @key=value",
		"trained@level=a@level=b":   "twice",
		"run@level=easy@strength=1": "only one",
		"run@strength=50":           "from 0 to 1",
		"trained@level=":            "no value",
		"run@levl=easy":             `nearest is "level"`,
		"run@level=brutal":          "easy, medium, hard",
		"run@temperature=0,5":       "ambiguous",
		"run@temperature=-1":        "temperature -1",
		"run":                       "kuhn",
		"runs/missing":              "no file or folder runs/missing",
		"my runs":                   "holds no policy.safetensors",
		"notes.txt":                 "notes.txt",
		"guided@policy=simple":      `option policy takes "trained"`,
		"guided@policy=run@dpth=2":  `nearest is "depth"`,
		"guided@depth=deep":         "too deep",
		"exec:":                     "command is missing",
		"exec:no-such-program":      "not found",
		"exec:bot@timout=1":         `nearest is "timeout"`,
		"exec:bot@timeout=whenever": "not a length of time",
	} {
		r, err := Open(name)
		if err == nil {
			_, err = r.Entrant(gametest.New(t, "kuhn"))
		}
		if !input.IsBad(err) || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "agent ") {
			t.Errorf("%.40s: %v, want %q", name, err, want)
		}
	}
}

func TestSealedNamesReachNothing(t *testing.T) {
	inRuns(t)
	for _, name := range []string{"run", "guided@policy=run", "exec:" + os.Args[0], " Exec:" + os.Args[0]} {
		if _, err := OpenSealed(name, nil); !input.IsBad(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
	sent, _ := mustOpen(t, "run").Policy("")
	r, err := OpenSealed("elsewhere/run@temperature=3", sent)
	if err != nil {
		t.Fatal(err)
	}
	if info := instance(t, r).(*policy.Policy).Info(); info.Temperature != 3 || r.Path() != "" {
		t.Errorf("%+v from %q", info, r.Path())
	}
}

func FuzzName(f *testing.F) {
	for _, seed := range []string{"expert,simple", "trained@level=easy", `exec:a "b,c"@timeout=1s`, "guided@policy=a@b=c/d@depth=1", "@level=1", "'é"} {
		f.Add(seed)
	}
	game := gametest.New(f, "trash")
	f.Fuzz(func(t *testing.T, list string) {
		for _, name := range Split(list) {
			r, err := OpenSealed(name, nil)
			if err == nil && (r.RunsCommand() || r.namesPath() || r.kind.Name == "") {
				t.Fatalf("%q got past the seal", name)
			}
			if err == nil {
				_, err = r.Entrant(game)
			}
			if err != nil && !input.IsBad(err) {
				t.Errorf("%q is not marked as bad input: %v", name, err)
			}
		}
	})
}
