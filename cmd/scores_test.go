package cmd

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func init() {
	plays := func(game string) bool { return strings.HasPrefix(game, "swap-") }
	for name, agent := range map[string]gametest.Swapper{"keeper": 0, "swapper": 2} {
		agents.Register(agents.Definition{
			Name: name, Plays: plays, New: func(agents.Setup) (env.Agent, error) { return agent, nil },
		})
	}
}

// atSwap registers a game for the test, and returns what runs command lines on it.
func atSwap(t *testing.T, game gametest.Swap) func(line string, more ...string) outcome {
	game.ID = "swap-" + game.ID
	remove, err := env.Add(game.Definition())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(remove)
	return func(line string, more ...string) outcome {
		args := slices.Concat(strings.Fields(line), more, []string{"--game", game.ID})
		return trashgymWith(t.Context(), t, "1\n", args...)
	}
}

func within(ci [2]float64, want float64) bool { return ci[0] <= want && want <= ci[1] }

func TestEvalOfAGameForOne(t *testing.T) {
	run := atSwap(t, gametest.Patience)
	var r evalJSON
	run("eval --games 2000 --json --agents swapper").decode(&r)
	if len(r.Agents) != 1 || !within(r.Agents[0].CI95, 0.75) || r.Points || r.Significant || r.Margin != nil {
		t.Errorf("got %+v", r)
	}
	run("eval --games 2000 --json --agents swapper,keeper,random --rule players=1").decode(&r)
	if r.Games != 2000 || r.Played != 6000 || !within(r.Agents[1].Difference.CI95, -0.25) || !r.Significant {
		t.Errorf("got %+v", r)
	}
	run("eval --games 500 --agents keeper,swapper").prints("500 games each, on the same deals", "keeper wins less often")
	run("eval --agents swapper --partner keeper").refuses("for one player")
	run("exploit swapper").refuses("one side")
	trashgym(t, "eval", "--game", "kuhn", "--agents", "random").refuses("two or more agents")
}

func TestEvalWithAPartnerIsRecorded(t *testing.T) {
	run, file := atSwap(t, gametest.Together), filepath.Join(t.TempDir(), "games.jsonl")
	var r evalJSON
	run("eval --games 1000 --json --agents swapper --partner keeper --rule stake=1000 --record", file).decode(&r)
	if !within(r.Agents[0].RewardCI95, 3500) || r.Partner != "keeper" || r.Payoff != env.Scores {
		t.Errorf("got %+v", r)
	}
	run("replay --number 2", file).prints("1000 games", "Seat 0 is keeper\nSeat 1 is swapper", "All seats play together")
	run("eval --games 2000 --agents swapper,keeper --rule stake=0.001").prints("swapper scores more", "+0.00")
}

func TestEvalOfScoresAndRoles(t *testing.T) {
	run := atSwap(t, gametest.Scoring)
	run("eval --games 1000 --agents keeper,swapper").prints("keeper scores less than swapper")
	run("eval --games 1000 --agents swapper,swapper --roles").prints("is not significant", "swapper  seat 1")
	run("eval --agents swapper,keeper --partner keeper").refuses("all seats play together")
	run("games").prints("It pays scores")

	run = atSwap(t, gametest.Lopsided)
	run("eval --games 100 --agents swapper,keeper").prints("keeper   seat 0 ", "keeper   seats 1 and 2 ")
	var r evalJSON
	run("eval --games 100 --json --agents swapper,keeper").decode(&r)
	a, b := r.Agents[0].Roles, r.Agents[1].Roles
	if !slices.Equal(a[1].Seats, []int{1, 2}) || math.Abs(a[0].WinRate+b[1].WinRate-1) > 1e-9 {
		t.Errorf("the roles are %+v and %+v", a, b)
	}
}

func TestATournamentOfEachKindOfGame(t *testing.T) {
	for _, game := range []gametest.Swap{gametest.Patience, gametest.Together, gametest.Scoring} {
		run, dir := atSwap(t, game), t.TempDir()
		rows, plot := filepath.Join(dir, "rows.csv"), filepath.Join(dir, "plot.svg")
		var r tournamentJSON
		run("tournament --games 500 --json --agents keeper,swapper,random --csv", rows, "--plot", plot).decode(&r)
		oneSide := game.Game().Spec().Sides() == 1
		if r.Ranking[0] != "swapper" || *r.Agents[1].Mean <= *r.Agents[0].Mean || oneSide != (r.Agents[0].Elo == nil) {
			t.Errorf("%s: %+v", game.ID, r)
		}
		if text, _ := os.ReadFile(rows); strings.Count(string(text), "\n") != 7 {
			t.Errorf("%s has the rows\n%s", game.ID, text)
		}
		run("tournament --games 500 --agents keeper,swapper").prints("1  swapper")
	}
}

func TestAPersonPlaysEachKindOfGame(t *testing.T) {
	endings := map[string]bool{}
	alone := atSwap(t, gametest.Patience)
	for _, seed := range []string{"1", "2", "3", "4", "5", "6"} {
		text := alone("play --seed", seed).prints("You play alone.").stdout
		won := strings.Contains(text, "You hold a 2") || strings.Contains(text, "You hold a 3")
		ending := map[bool]string{true: "You win!", false: "You lose."}[won]
		endings[ending] = true
		if !strings.Contains(text, ending) {
			t.Errorf("it does not end with %q:\n%s", ending, text)
		}
	}
	if len(endings) != 2 {
		t.Errorf("the only endings are %v", endings)
	}
	alone("play --partner keeper").refuses("--partner needs a game with teams")

	together, file := atSwap(t, gametest.Together), filepath.Join(t.TempDir(), "game.jsonl")
	together("play --seat 0 --partner keeper --record", file).prints("Seat 1 is your partner, keeper.", "Your team scores ")
	together("replay", file).prints("Seat 0 is person\nSeat 1 is keeper")
	together("play --seat 0 --agents swapper").prints("Seat 1 is your partner, swapper.")
	together("play --agents swapper,keeper").refuses("no opponents")
	atSwap(t, gametest.Scoring)("play --seat 0").prints("You score ", "Seat 1 scores ")
}

func TestSearchPlaysForItsOwnScoreInAnyUnit(t *testing.T) {
	run := atSwap(t, gametest.Together)
	for stake, unit := range map[string]float64{"0.001": 0.001, "1000": 1000} {
		var r evalJSON
		run("eval --games 300 --json --agents swapper,search@simulations=100 --rule stake=" + stake).decode(&r)
		if gap := r.Agents[1].Difference.Mean / unit; gap < -0.1 {
			t.Errorf("at a stake of %s, search is %.2f from the best play", stake, gap)
		}
	}
}

func TestAGameInGoThatAlwaysTiesIsDoubted(t *testing.T) {
	run := atSwap(t, gametest.Swap{ID: "unsplit", Players: 2, Payoff: env.Scores, Pooled: true})
	run("eval --games 10 --agents random,random").warns("games of random play were ties", "one team")
	const ties = "games of random play were ties"
	run("balance --reference random --games 10 --sample 1").prints(ties).warns(ties)
	dir := t.TempDir()
	file := filepath.Join(dir, "sweep.yaml")
	const plan = "config: {game: swap-unsplit, steps: 1k, net: {hidden: 8}, eval: {points: 0, final_games: 0}}\n"
	writeText(t, file, plan+"seeds: [1, 2]\nrank: {games: 20}\n")
	trashgym(t, "sweep", file, "--out", filepath.Join(dir, "sweep")).warns(ties)
	run("serve --addr no-such-port").refuses(ties)
	if o := atSwap(t, gametest.Scoring)("eval --games 10 --agents random,random").prints(); strings.Contains(o.stderr, "ties") {
		t.Errorf("a sound game is doubted: %s", o.stderr)
	}
}

func TestTheCallerOfEnvHasEverySeatOfTheOnlySide(t *testing.T) {
	atSwap(t, gametest.Together)
	run := func(flags string) outcome { return trashgym(t, strings.Fields("env --game swap-together "+flags)...) }
	run("--opponent random").prints(`"teams":[0,0],"payoff":"scores"`)
	run("--opponent swapper").refuses("one side")
	run("--partner swapper").refuses("--partner needs --evaluate")
	trashgym(t, strings.Fields("env --game kuhn --evaluate 9 --opponent random --partner random")...).refuses("2 sides")
}

func TestBalanceOfOneSideAndOfScores(t *testing.T) {
	const line = "balance --reference swapper --games 1000 --sample 20"
	atSwap(t, gametest.Patience)(line).prints("the only side wins 7", "Skill counts", "the computer wins 2")
	run := atSwap(t, gametest.Scoring)
	run(line).prints("No seat has a clear edge", "Skill counts", "more points a game")
	run("balance --reference keeper --games 1000 --sample 20").prints("Skill is not shown to count")
}

func TestASweepOfOneSideRanksTrialsByThemselves(t *testing.T) {
	atSwap(t, gametest.Together)
	dir := t.TempDir()
	file := filepath.Join(dir, "sweep.yaml")
	const plan = "config: {game: swap-together, steps: 1k, net: {hidden: 8}, eval: {points: 0, final_games: 0}}\n"
	writeText(t, file, plan+"seeds: [1, 2]\nrank: {games: 200}\n")
	trashgym(t, "sweep", file, "--out", filepath.Join(dir, "alone")).prints("reward", "200 games by itself")
	writeText(t, file, plan+"seeds: [1]\nrank: {opponents: random}\n")
	trashgym(t, "sweep", file, "--out", filepath.Join(dir, "against")).refuses("has one side")
}

func TestUnderScoresAResponseGainsOnlyBeyondTheAgent(t *testing.T) {
	var r exploitJSON
	atSwap(t, gametest.Scoring)("exploit swapper --json --steps 1k --games 2000").decode(&r)
	if r.Response.MeanReward < 0.9 || r.CI95[0] > 0 {
		t.Errorf("the best play is exploited by %v, with the response %+v", r.CI95, r.Response)
	}
}
