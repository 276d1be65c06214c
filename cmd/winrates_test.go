package cmd

import (
	"math"
	"regexp"
	"strconv"
	"testing"
)

// holdWinRate checks a win rate of "trained" that the manual states. With 12,000 games, the tolerance
// is over three standard errors.
func holdWinRate(t *testing.T, stated, game, bot string, rules ...string) {
	t.Helper()
	const games, tolerance = "12000", 0.015
	args := []string{"eval", "--game", game, "--agents", "trained," + bot, "--games", games, "--json"}
	for _, rule := range rules {
		args = append(args, "--rule", rule)
	}
	var match struct {
		Agents []struct {
			WinRate float64 `json:"win_rate"`
		}
	}
	trashgym(t, args...).decode(&match)
	want, err := strconv.ParseFloat(stated, 64)
	if have := match.Agents[0].WinRate; err != nil || math.Abs(have-want) > tolerance {
		t.Errorf("in %s %v, trained wins %.3f of %s games against %s, and the manual says %s", game, rules, have, games, bot, stated)
	}
}

func TestTheWinRatesOfTheReadmeHold(t *testing.T) {
	if testing.Short() {
		t.Skip("many games")
	}
	row := regexp.MustCompile("the shipped `(\\w+)` policy against `(\\w+)` \\| wins ([\\d.]+)")
	rows := row.FindAllStringSubmatch(string(runFile(t, "..", "README.md")), -1)
	if len(rows) != 2 {
		t.Fatalf("found %d win rates", len(rows))
	}
	for _, r := range rows {
		holdWinRate(t, r[3], r[1], r[2])
	}
}

// In one round a shorter row is no help, as fewer cards fit it.
func TestAShorterRowIsAHeadStartOnlyOverSeveralRounds(t *testing.T) {
	gain := func(match string) float64 {
		var wins [2]float64
		for i, slots := range []string{"10", "10,8"} {
			var result struct {
				Seats []float64 `json:"seat_win_rate"`
			}
			games := map[string]string{"round": "20000", "ladder": "500"}[match]
			trashgym(t, "eval", "--agents", "simple,simple", "--games", games, "--json",
				"--rule", "match="+match, "--rule", "slots="+slots).decode(&result)
			wins[i] = result.Seats[1]
		}
		return wins[1] - wins[0]
	}
	if round, ladder := gain("round"), gain("ladder"); round > 0 || ladder < 0.05 {
		t.Errorf("seat 1 gains %.3f in a round and %.3f in the ladder", round, ladder)
	}
	if !regexp.MustCompile("`slots=10,8` [^.]*only in ").Match(runFile(t, "../docs/games", "trash.md")) {
		t.Error("the game's page does not say where the head start holds")
	}
}
