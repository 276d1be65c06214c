package training

import (
	"fmt"
	"log/slog"
	"math"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func add(t *testing.T, d env.Definition) { t.Cleanup(must(env.Add(d))) }

// swap returns a short run on a game whose best play is known.
func swap(t *testing.T, g gametest.Swap, settings ...string) Config {
	return small(t, append([]string{
		"game=" + g.ID, "steps=12000", "critic.hidden=8", "ppo.learning_rate=0.02", "eval.final_games=2000",
		"dmc.batch=600", "dmc.minibatch=100", "dmc.learning_rate=0.01",
		"imitation.batch=600", "imitation.minibatch=100",
	}, settings...)...)
}

// opening returns how likely a run's policy is to swap, and its value, in the first position of a fixed deal.
func opening(s Summary, c Config) (swaps, value float64) {
	g := must(c.FirstTable())
	table, view := g.NewState(), g.NewView()
	table.Reset(1)
	table.Look(view, 0)
	var chances [2]float64
	value = must(must(policy.Load(s.Policy)).Evaluate(chances[:], view))
	return chances[gametest.Redraw], value
}

func TestEachSideLearnsToRaiseItsOwnReward(t *testing.T) {
	for _, c := range []struct {
		game         gametest.Swap
		random, best float64
	}{{gametest.Patience, 0.5, 0.75}, {gametest.Together, 3, 4}, {gametest.Scoring, 1.5, 2}} {
		add(t, c.game.Definition())
		for _, setting := range []string{"algorithm=ppo", "algorithm=dmc", "replicas=2"} {
			e := train(t, swap(t, c.game, setting), Options{}).Evaluation
			score, slack := e.Opponents[0], 0.2*(c.best-c.random)
			figure, _ := score.Figure(e.Points)
			other := *score.OpponentFigure(e.Points)
			off := max(math.Abs(figure-c.best), math.Abs(other-c.random))
			if off > slack || e.Lead(score) != 1 || e.Payoff != c.game.Payoff {
				t.Errorf("%s, %s: %g against %g, in %+v", c.game.ID, setting, figure, other, e)
			}
		}
	}
}

// shifted adds to every score of a game.
type shifted struct {
	env.Game
	by float64
}

type shiftedState struct {
	env.State
	by float64
}

func (g shifted) NewState() env.State { return shiftedState{g.Game.NewState(), g.by} }

func (s shiftedState) Result(dst *env.Result) {
	s.State.Result(dst)
	for seat := range dst.Rewards {
		dst.Rewards[seat] += s.by
	}
}

func addShifted(t *testing.T, g gametest.Swap) {
	d, plain := g.Definition(), g.Definition().New
	d.New = func(o *env.Options) (env.Game, error) {
		by := o.Float("offset", 0, -1e6, 1e6, "is added to each score")
		game, err := plain(o)
		return shifted{game, by}, err
	}
	add(t, d)
}

func TestTheUnitAndTheOffsetOfTheRewardsDoNotMatter(t *testing.T) {
	addShifted(t, gametest.Scoring)
	for _, setting := range []string{"league.past=0.5", "algorithm=dmc", "imitate=random", "replicas=2"} {
		c := swap(t, gametest.Scoring, setting, "steps=3000", "eval.final_games=0")
		wantSwaps, wantValue := opening(train(t, c, Options{}), c)
		for _, paid := range []struct{ stake, offset float64 }{{1000, 0}, {1e-5, 0}, {2, -1000}} {
			c.Rules = env.Rules{"stake": fmt.Sprint(paid.stake), "offset": fmt.Sprint(paid.offset)}
			swaps, value := opening(train(t, c, Options{}), c)
			value = (value - paid.offset) / paid.stake
			if math.Abs(swaps-wantSwaps) > 0.02 || math.Abs(value-wantValue) > 0.02 {
				t.Errorf("%s, %+v: it swaps with %g and expects %g, want %g and %g",
					setting, paid, swaps, value, wantSwaps, wantValue)
			}
		}
	}
}

// A seat of this game expects from 1.5 to 3 stakes once it has seen its card. Centred, it has half its lead over 2.
func TestValuesAreInTheGamesOwnUnits(t *testing.T) {
	add(t, gametest.Scoring.Definition())
	c := swap(t, gametest.Scoring, "eval.final_games=0")
	c.Rules = env.Rules{"stake": "1000"}
	first := train(t, c, Options{})
	_, want := opening(first, c)
	if want < 1400 || want > 3100 {
		t.Fatalf("the value is %g", want)
	}
	refined := c
	refined.Refine(first.Run)
	refined.Steps = 1200
	if _, value := opening(train(t, refined, Options{}), c); math.Abs(value-want) > 200 {
		t.Errorf("after init the value is %g, and was %g", value, want)
	}
	c.Rewards.Center = true
	if _, value := opening(train(t, c, Options{}), c); math.Abs(value-(want-2000)/2) > 150 {
		t.Errorf("with centred rewards the value is %g, and without %g", value, want)
	}
}

func TestOneSideHasNoOpponents(t *testing.T) {
	add(t, gametest.Together.Definition())
	for _, setting := range []string{"league.past=0.5", "league.opponents=random"} {
		refused(t, swap(t, gametest.Together, setting), Options{Dir: t.TempDir()}, "has one side")
	}
}

// tied ends every game in a tie, as partners do that were not declared as such.
type tied struct{ env.Game }

type tiedState struct{ env.State }

func (g tied) NewState() env.State       { return tiedState{g.Game.NewState()} }
func (tiedState) Result(dst *env.Result) { dst.SetWinners(2, func(int) bool { return true }) }

func TestARunSaysIfEveryGameIsATie(t *testing.T) {
	g := gametest.Swap{ID: "tied", Players: 2, Payoff: env.Win}
	d := g.Definition()
	d.New = func(o *env.Options) (env.Game, error) {
		game, err := g.Definition().New(o)
		return tied{game}, err
	}
	add(t, d)
	add(t, gametest.Scoring.Definition())
	for _, game := range []gametest.Swap{g, gametest.Scoring} {
		var log strings.Builder
		c := swap(t, game, "steps=1200", "eval.final_games=0")
		train(t, c, Options{Log: slog.New(slog.NewTextHandler(&log, nil))})
		if strings.Contains(log.String(), "put them all in one team") != (game.ID == g.ID) {
			t.Errorf("%s: the log is %q", game.ID, &log)
		}
	}
}
