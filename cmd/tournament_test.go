package cmd

import (
	"encoding/csv"
	"os"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func TestTournament(t *testing.T) {
	t.Chdir(t.TempDir())
	formula := modeltest.Write(t, "=1+1", "war", nil)
	args := []string{"tournament", "--agents", "random,expert," + formula, "--games", "200"}
	trashgym(t, args...).prints("war: 200 games a pair", "\n1  expert")

	var r tournamentJSON
	args = append(args, "--json", "--csv", "pairs.csv")
	trashgym(t, args...).decode(&r)
	if r.Agents[1].CI95[0] <= r.Agents[0].CI95[1] || r.WinRateCI95[1][0][0] <= 0.5 || r.WinRate[0][1] >= 0.5 {
		t.Errorf("expert does not stand out: %+v", r)
	}
	text, _ := os.ReadFile("pairs.csv")
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) != 7 || rows[6][0] != "'=1+1" || rows[2][4] != "'=1+1" || rows[6][6] != input.FormatFloat(r.WinRate[2][1]) {
		t.Errorf("%v\n%s", err, text)
	}
	trashgym(t, args...).refuses("pairs.csv exists already")
	trashgym(t, "tournament", "--agents", "random,simple", "--rule", "players=3").refuses("need 2 seats")
}
