package cmd

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training"
)

// trainedOn returns the game and the tables of a run's policy.
func trainedOn(t *testing.T, dir string) string {
	t.Helper()
	p, err := policy.Load(filepath.Join(dir, training.PolicyFile))
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(p.Info().Game, p.Info().TypedTables())
}

func TestAnOptionIsLaidOverEveryTable(t *testing.T) {
	t.Chdir(t.TempDir())
	const mix = "tables: [{players: 3}, {players: 4}]\n"
	trashgym(t, tinyTrain(saved(t, "a.yaml", mix), "--rule", "jokers=true", "--out", "a")...).prints()
	trashgym(t, tinyTrain(saved(t, "b.yaml", mix+"rules: {jokers: true}"), "--out", "b")...).prints()
	if got := trainedOn(t, "a"); got != "trash[jokers=true players=3 jokers=true players=4]" {
		t.Errorf("it trained on %s", got)
	}
	samePolicy(t, "a", "b")
}

func TestASettingWithoutEffectIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	brief := "steps: 1k\neval: {points: 0, final_games: 0}\n"
	trashgym(t, "train", saved(t, "a.yaml", brief+"init: trained\nnet: {hidden: [256, 256]}")).warns("net.hidden has no effect")
	trashgym(t, tinyTrain("--opponent", "simple", "--set", "league.past=0.5")...).warns("league.past has no effect")
	trashgym(t, tinyTrain("--rules", saved(t, "b.yaml", brief))...).warns("takes only the game and the rules", "steps")
	for _, args := range [][]string{tinyTrain(), {"eval", "--agents", "simple,random", "--games", "2"}} {
		trashgym(t, append(args, "--rule", "hands=3", "--rule", "match=round")...).warns("rule hands has no effect")
	}
	trashgym(t, "exploit", "random", "--game", "kuhn", "--steps", "5").warns("--steps has no effect")
	trashgym(t, "eval", "--agents", "simple,random", "--games", "2", "--rules", saved(t, "c.yaml", "tables: [{}, {jokers: true}]")).warns("first of the mix")
	for _, args := range [][]string{tinyTrain("--out", "plain"), {"train", "plain/config.yaml"}, {"train", "runs/trash-1/config.yaml"}} {
		if o := trashgym(t, args...).prints(); strings.Contains(o.stderr, "WARN") {
			t.Errorf("%q warns:\n%s", args, o.stderr)
		}
	}
	t.Setenv("TRASHGYM_LEARNING_RATE", "1")
	t.Setenv("TRASHGYM_PPO_EPOCHS", "1")
	trashgym(t, tinyTrain()...).warns("TRASHGYM_LEARNING_RATE is not known", "TRASHGYM_PPO_LEARNING_RATE")
	trashgym(t, "exploit", "random", "--game", "kuhn").warns("TRASHGYM_PPO_EPOCHS has no effect on exploit")
}

func TestWhatCouldBeReadTwoWaysIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, args := range [][]string{
		{"--set", "net.hidden=1,024"}, {"--set", "net.hidden=64,1,536"}, {"--steps", "500.000"}, {"--seed", "1.000"}, {"--rule", "wilds="}, {"--game", ""},
		{saved(t, "a.yaml", "rules:\n  wilds:\n")}, {saved(t, "a.yaml", "game:\n")}, {saved(t, "a.json", `{"tables": [{"wilds": null}]}`)},
		{saved(t, "a.yaml", "net: {hidden: [1,536]}")}, {saved(t, "a.toml", "steps = 500.000")},
	} {
		trashgym(t, append([]string{"train"}, args...)...).refuses("ambiguous")
	}
	trashgym(t, "train", saved(t, "a.yaml", "# mine\n%YAML 1.2\n---\nsteps: 1k\n")).refuses("line 2", "%YAML 1.2")
	trashgym(t, tinyTrain("--set", "net.hidden=2, 128", "--out", "narrow")...).prints()
	trashgym(t, "train", "--resume", "--out", "narrow").prints()
}

func TestTheNamesOfOtherLibrariesAreAnswered(t *testing.T) {
	for args, want := range map[string]string{
		"--set ppo.gamma=0.99": "not discounted", "--set ppo.lr=3e-4": `"ppo.learning_rate"`, "--set ppo.batch_size=64": `"ppo.minibatch"`,
		"--set hyperparameters.beta=0.1": `"ppo.entropy"`, "--total-timesteps 5": `"steps"`, "--learning-rate 1": `"ppo.learning_rate"`,
		"--set ppo.momentum=1": "\"ppo.momentum\" is not known\n",
	} {
		trashgym(t, strings.Fields("train "+args)...).refuses(want)
	}
}

func TestInitBringsItsGameAndRules(t *testing.T) {
	t.Chdir(t.TempDir())
	trashgym(t, tinyTrain("--game", "war", "--rule", "max_turns=500", "--out", "first")...).prints()
	trashgym(t, tinyTrain("--init", "first", "--rule", "players=3", "--out", "second")...).warns("come from the policy", "game=war", "max_turns=500")
	if got := trainedOn(t, "second"); got != "war[max_turns=500 players=3]" {
		t.Errorf("it trained on %s", got)
	}

	mix := saved(t, "mix.yaml", "tables: [{players: 3, preset: locked}, {jokers: true}]")
	trashgym(t, tinyTrain(mix, "--out", "mix")...).prints("--rule players=3 --rule preset=locked")
	trashgym(t, "eval", "--agents", "mix,random", "--games", "2").prints("Rules: jokers=true\n")
	trashgym(t, tinyTrain("--init", "mix", "--out", "more")...).prints()
	if a, b := trainedOn(t, "mix"), trainedOn(t, "more"); a != b {
		t.Errorf("after %s it trained on %s", a, b)
	}
}

func TestTablesDrawTheirOptions(t *testing.T) {
	testenv.Long(t)
	t.Chdir(t.TempDir())
	const house = "game: toss\ntables:\n  - {}\n  - paper: {count: {uniform: [1, 3]}, on_target: [0.5, {uniform: [0.2, 0.9]}, 0.5]}\n" +
		"    can.on_target: {choices: [0.5, [0.1, 0.2, 0.3]]}\n"
	trashgym(t, tinyTrain(saved(t, "house.yaml", house), "--set", "critic.hidden=8", "--out", "a")...).prints()
	const want = `toss[ can.on_target={choices: [0.5, "0.1, 0.2, 0.3"]} paper.count={uniform: [1, 3]} paper.on_target=0.5, {uniform: [0.2, 0.9]}, 0.5]`
	if got := trainedOn(t, "a"); got != want {
		t.Errorf("it trained on %s", got)
	}
	trashgym(t, "train", "a/config.yaml", "--out", "b", "--threads", "2").prints()
	samePolicy(t, "a", "b")
	trashgym(t, "train", "--resume", "--out", "a", "--steps", "3k").prints()
	trashgym(t, "export", "a", "--out", "export", "--cases", "20").prints("17 tables")

	match := strings.Fields("eval --agents a,random --games 2 --rule can.on_target=0.5 --rule paper.on_target=0.5,0.4,0.5 --rule")
	if o := trashgym(t, append(match, "paper.count=3")...).prints(); o.stderr != "" {
		t.Errorf("at one of its tables it warns: %s", o.stderr)
	}
	trashgym(t, append(match, "paper.count=4")...).warns("was not trained on")

	trashgym(t, tinyTrain("--rule", "players={uniform: [3, 4]}")...).prints("--rule players=")
	for text, want := range map[string]string{"{log_uniform: [2, 4]}": "drawn by", "{uniform: 3}": "drawn by", "{choices: [2,03]}": "ambiguous", "{uniform: [2, 9]}": "out of range"} {
		trashgym(t, "train", saved(t, "bad.yaml", "tables: [{players: "+text+"}]")).refuses(want)
	}
}
