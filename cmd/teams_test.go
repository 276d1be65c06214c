package cmd

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/trashgym/trashgym/internal/testkit/pairtest"
)

// inPairs runs a command line on the game "pairs", in which only two good partners win.
func inPairs(t *testing.T, line string, more ...string) outcome {
	return trashgym(t, slices.Concat(strings.Fields(line), more, []string{"--game", "pairs"})...)
}

func TestEvalSeatsPartnersTogether(t *testing.T) {
	for flags, want := range map[string]string{
		"expert,simple":                                    "4 players: expert 1 1, simple 0 -1,",
		"expert,expert":                                    "4 players: expert 0.5 0, expert 0.5 0, tied",
		"expert,simple --rule players=3":                   "3 players: expert 1 1, simple 0 -1,",
		"simple,simple --rule players=3":                   "3 players: simple 0.5 0, simple 0.5 0, tied",
		"expert,simple --rule players=6":                   "6 players: expert 1 1, simple 0 -0.5, simple 0 -0.5,",
		"simple,expert,simple":                             "5 players: simple 0 -0.5, expert 1 1, simple 0 -0.5,",
		"expert,simple --rule players=3 --rule pay=points": "3 players: expert 1 2, simple 0 -2, in points",
	} {
		var r evalJSON
		inPairs(t, "eval --games 60 --json --agents "+flags).decode(&r)
		have := r.Rules["players"] + " players:"
		for _, a := range r.Agents {
			have += fmt.Sprintf(" %s %g %g,", a.Name, a.WinRate, a.MeanReward)
		}
		if r.Ties > 0 {
			have += " tied"
		}
		if r.Points {
			have += " in points"
		}
		if even := 1 / float64(len(r.Agents)); have != want || math.Abs(r.SeatWinRate[1]-even) > 1e-9 {
			t.Errorf("%s gives %q with the seats at %v, want %q", flags, have, r.SeatWinRate, want)
		}
	}
	inPairs(t, "eval --games 60 --agents expert,simple").prints("Teams: seats 0 and 2 against seats 1 and 3.", "Games tied: 0.")
	inPairs(t, "eval --agents expert,simple,expert,simple").refuses("these 4 agents need 4 teams", "one agent plays all the seats of a team")
	inPairs(t, "eval --agents expert,simple,random --rule players=4").refuses("need 3 teams", "for 4 players has 2")
}

func TestATournamentIsOfTeams(t *testing.T) {
	var r tournamentJSON
	inPairs(t, "tournament --games 200 --json --agents simple,expert,random").decode(&r)
	if r.Rules["players"] != "4" || r.Ranking[0] != "expert" || r.WinRate[1][0] != 1 || r.Points {
		t.Errorf("got %+v", r)
	}
	inPairs(t, "tournament --agents simple,expert --rule players=6").refuses("need 2 teams", "has 3")
}

func TestATeamsGamesAreReplayed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "games.jsonl")
	inPairs(t, "eval --games 4 --agents expert,simple --rule players=3 --record", file).prints()
	trashgym(t, "replay", file, "--seat", "2").prints("Teams: seat 0 against seats 1 and 2.", "Seat 2 chose")
	trashgym(t, "replay", file, "--seat", "3").refuses("0 to 2")
}

func TestAPersonPlaysWithAPartner(t *testing.T) {
	play := func(keys, flags string) outcome {
		return trashgymWith(t.Context(), t, keys, strings.Fields("play --game pairs --seed 1 --seat 1 "+flags)...)
	}
	hinted := play("hint\n3\n", "").prints("Seat 2 is expert. Seat 3 is your partner, expert.", "Your team loses.", "The expert bot would choose ")
	_, advice, _ := strings.Cut(hinted.stdout, "would choose ")
	play(advice[:1]+"\n", "--agents simple --partner expert").prints("Seat 0 is simple. Seat 2 is simple. Seat 3 is your partner, expert.", "Your team wins!")
	play(advice[:1]+"\n", "--agents simple").prints("Your team shares the win.")
	play("3\n", "--agents simple,expert").prints("Seat 0 is simple. Seat 2 is expert. Seat 3 is your partner, simple. Seat 4 is expert.")
	play("", "--partner expert --rule players=2").refuses("--partner needs a game with teams")
}

func TestAUsersBotsAreBaselines(t *testing.T) {
	trashgym(t, "games", "pairs").prints("Bots: random, simple, expert", "Teams: seats 0 and 2")
	trashgym(t, "eval", "--game", "kuhn", "--agents", "simple,random").refuses("does not play kuhn")

	alone := inPairs(t, "train --steps 1k --set eval.points=0 --set eval.final_games=2 --rule players=2 --out", filepath.Join(t.TempDir(), "run"))
	alone.warns("left out of the evaluations", "it needs a game with teams")
	if alone.prints("\nrandom ", "\nexpert "); strings.Contains(alone.stdout, "simple") {
		t.Errorf("a bot that refuses the rules is measured against:\n%s", alone.stdout)
	}
}

func TestATeamLearnsToPlayTogether(t *testing.T) {
	run := filepath.Join(t.TempDir(), "run")
	var trained trainResult
	inPairs(t, "train --json --steps 40k --threads 1 --set net.hidden=32 --set critic.hidden=32 --set ppo.batch=1024 --set ppo.minibatch=256 "+
		"--set ppo.learning_rate=0.01 --set eval.points=0 --set eval.final_games=400 --rule players=3 --out", run).decode(&trained)
	e := trained.Evaluation
	if len(e.Opponents) != 3 || e.Opponents[1].Opponent != "simple" || e.Opponents[1].WinRate < 0.9 || e.Sides() != 2 || e.Points {
		t.Errorf("the evaluation is %+v", e)
	}

	// A searcher that took its partner for an enemy would fold, and only tie.
	var searched evalJSON
	inPairs(t, "eval --games 100 --json --rule players=3 --agents", "search@simulations=32@policy="+run+",simple").decode(&searched)
	if searched.Agents[0].WinRate < 0.9 {
		t.Errorf("search has %+v", searched.Agents[0])
	}
}
