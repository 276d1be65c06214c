package training

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

var duel = gametest.Swap{ID: "duel", Players: 2, Payoff: env.Win}

// judged returns a run that is long enough to learn a game of Swap, and has the games to show it.
func judged(t *testing.T, g gametest.Swap, settings ...string) Config {
	usual := []string{"net.hidden=8", "critic.hidden=", "steps=24k", "eval.final_games=20k", "ppo.temperature=0.1"}
	return swap(t, g, append(usual, settings...)...)
}

func finds(t *testing.T, c Config, o Options, want Finding, cause string) *Verdict {
	t.Helper()
	v := train(t, c, o).Verdict
	named := slices.ContainsFunc(v.Causes, func(c Cause) bool { return strings.Contains(c.Text+c.Remedy, cause) })
	if v.Finding != want || named != (cause != "") {
		t.Errorf("%s: want %s for %q, got %s with %+v over random, %+v over the start, %+v over halfway and %v",
			c.Game, want, cause, v.Finding, v.OverRandom, v.OverStart, v.OverHalfway, v.Causes)
	}
	return v
}

func TestEveryKindOfGameLevelsOffOnceItIsLearned(t *testing.T) {
	for _, g := range []gametest.Swap{duel, gametest.Patience, gametest.Together, gametest.Scoring, gametest.Lopsided} {
		add(t, g.Definition())
		finds(t, judged(t, g), Options{}, Levelled, "")
	}
	dmc := judged(t, duel, "algorithm=dmc", "dmc.learning_rate=0.005", "steps=40k", "dmc.average=0.3")
	finds(t, dmc, Options{}, Levelled, "")
	finds(t, judged(t, duel, "league.opponents=random"), Options{}, Levelled, "")
}

func TestAFallingLearningRateDoesNotPassForAPlateau(t *testing.T) {
	slow := []string{"ppo.learning_rate=0.006", "ppo.temperature=1", "steps=12k", "eval.final_games=10k"}
	for _, g := range []gametest.Swap{duel, gametest.Together} {
		add(t, g.Definition())
		v := finds(t, judged(t, g, slow...), Options{}, Improving, "")
		if v.OverHalfway.Steps < 3000 || v.OverHalfway.Steps > 4500 {
			t.Errorf("halfway was at step %d of 12,000", v.OverHalfway.Steps)
		}
	}
	fixed := judged(t, duel, append(slow, "league.opponents=random")...)
	if v := finds(t, fixed, Options{}, Improving, ""); v.Opponent == "" {
		t.Error("a run against a fixed opponent was not measured against it")
	}
	finds(t, judged(t, duel, append(slow, "keep=0")...), Options{}, Improving, "")
}

func TestHalfwayFollowsTheLearningRate(t *testing.T) {
	var falling, constant []Metrics
	for step := range int64(1000) {
		falling = append(falling, Metrics{Steps: step + 1, LearningRate: 1 - float64(step)/1000})
		constant = append(constant, Metrics{Steps: step + 1})
	}
	a, b := learningDone(falling)[293], learningDone(constant)[500]
	if math.Abs(a-0.5) > 0.002 || math.Abs(b-0.5) > 1e-9 {
		t.Errorf("%g and %g of the learning were done", a, b)
	}
}

func TestAGameOfBluffingIsJudgedByItsExploitability(t *testing.T) {
	c := small(t, "game=kuhn", "ppo.learning_rate=0.002", "eval.final_games=1000")
	if v := finds(t, c, Options{}, Improving, ""); !v.Exact || v.OverHalfway.Games != 0 {
		t.Errorf("it played %d games", v.OverHalfway.Games)
	}
}

// blank hides everything from an encoder's observation.
type (
	blank      struct{ env.Game }
	blankState struct{ env.State }
	blankView  struct{ env.View }
)

func (g blank) NewState() env.State              { return blankState{g.Game.NewState()} }
func (g blank) NewView() env.View                { return &blankView{g.Game.NewView()} }
func (s blankState) Look(dst env.View, seat int) { s.State.Look(dst.(*blankView).View, seat) }
func (*blankView) Encode(dst []float32)          { clear(dst) }

func TestARunThatLearnedNothingIsToldWhy(t *testing.T) {
	d := duel.Definition()
	d.ID = "blank"
	hidden := gametest.Swap{ID: d.ID, Players: 2, Payoff: env.Win}
	d.New = func(o *env.Options) (env.Game, error) {
		g, err := hidden.Definition().New(o)
		return blank{g}, err
	}
	add(t, d)
	add(t, duel.Definition())
	add(t, gametest.Together.Definition())
	short := []string{"steps=6000", "eval.final_games=4000"}
	finds(t, judged(t, hidden, short...), Options{}, Nothing, "the same at every decision")
	finds(t, judged(t, duel, "steps=6000", "ppo.learning_rate=0"), Options{}, Nothing, "ppo.learning_rate=0.003")
	centred := judged(t, gametest.Together, append(short, "rewards.center=true", "ppo.temperature=1")...)
	finds(t, centred, Options{}, Nothing, "rewards.center=false")
}

func TestARunIsMeasuredAgainstThePolicyThatItBeganFrom(t *testing.T) {
	add(t, duel.Definition())
	first := train(t, judged(t, duel, "eval.final_games=0"), Options{})
	c := judged(t, duel, "steps=3000", "init="+first.Run)
	finds(t, c, Options{}, Nothing, "that it began from")
	c.PPO.LearningRate = 3
	finds(t, c, Options{}, Worse, "ppo.learning_rate=0.00053")
}

func TestAVerdictWaitsForEnoughGamesAndChangesNoWeight(t *testing.T) {
	add(t, duel.Definition())
	c, dir := judged(t, duel, "eval.final_games=10"), t.TempDir()
	finds(t, c, Options{Dir: dir}, Unclear, "")
	before := must(os.ReadFile(filepath.Join(dir, PolicyFile)))

	c = judged(t, duel)
	resumed := finds(t, c, Options{Dir: dir, Resume: true}, Levelled, "")
	unbroken := train(t, c, Options{})
	if !bytes.Equal(before, weights(unbroken)) || !reflect.DeepEqual(resumed, unbroken.Verdict) {
		t.Errorf("the weights differ, or the verdicts: %+v and %+v", resumed, unbroken.Verdict)
	}
	if games := resumed.OverStart.Games + resumed.OverHalfway.Games; games > c.Eval.FinalGames/2 {
		t.Errorf("it took %d games", games)
	}
	train(t, judged(t, duel, "eval.final_games=10"), Options{Dir: dir, Resume: true}) // which must lose nothing
	history := must(ReadMetrics(dir))
	if games := history[len(history)-1].Evaluation.Opponents[0].Games; games != c.Eval.FinalGames {
		t.Errorf("the metrics hold %d games", games)
	}
	stored := must(ReadVerdict(dir, c.Steps))
	if !reflect.DeepEqual(stored, resumed) || must(ReadVerdict(dir, 1)) != nil {
		t.Errorf("the folder holds %+v", stored)
	}
}

func TestARunThatIsCutShortHasAVerdict(t *testing.T) {
	add(t, duel.Definition())
	c := judged(t, duel, "eval.final_games=4000", "ppo.learning_rate=0.2")
	c.Time = time.Nanosecond // which allows one update
	if v := finds(t, c, Options{}, Unclear, ""); !v.Unkept {
		t.Errorf("one update had a halfway: %+v", v.OverHalfway)
	}
}
