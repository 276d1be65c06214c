package engine

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/child"
)

// The test binary is also the program under test, when its first argument is "host".
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "host" {
		os.Exit(m.Run())
	}
	h := host{tables: map[int]*race{}}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var orders []request
		if err := json.Unmarshal(lines.Bytes(), &orders); err != nil {
			panic(err)
		}
		var answers []string
		for _, o := range orders {
			answers = append(answers, h.answer(o))
		}
		fmt.Println("[" + strings.Join(answers, ",") + "]")
	}
}

type request struct {
	Op                        string
	Table, Seed, Action, Seat int
	Rules                     struct {
		Players, Goal int
		Trap          bool
	}
}

// race is a game in which the seats take turns to add 1, 2 or 3, and who reaches the goal wins.
// One short of the goal, the move is forced.
type race struct{ players, seat, sum, goal int }

const raceDescription = `"version":1,"id":"race","layout_version":1,"players":[2,4],"teams":[0,1,0,1],"observation":100,"actions":3,` +
	`"options":[{"name":"goal","type":"int","default":20,"min":9,"max":90},{"name":"trap","type":"bool","default":false}],` +
	`"bots":["slow"],"extras":["observe","text"]`

// host plays race. Its arguments are more fields for its description, and the answer to a reset
// under the rule trap.
type host struct {
	tables map[int]*race
	resets int
}

func (h *host) answer(o request) string {
	r := h.tables[o.Table]
	switch o.Op {
	case "describe":
		return "{" + strings.TrimSuffix(raceDescription+","+os.Args[2], ",") + "}"
	case "bot":
		return `{"action":0}`
	case "observe":
		return fmt.Sprintf(`{"indices":[%d],"values":[-1]}`, o.Seat)
	case "text":
		return fmt.Sprintf(`{"text":"seat %d sees %d"}`, o.Seat, r.sum)
	case "reset":
		if h.resets++; o.Rules.Trap {
			return trap(os.Args[3])
		} else if slices.Contains(os.Args, "fickle") {
			o.Seed = h.resets
		}
		r = &race{players: o.Rules.Players, sum: o.Seed % 7, goal: o.Rules.Goal}
		h.tables[o.Table] = r
	case "step":
		if r.sum += o.Action + 1; r.sum >= r.goal {
			return fmt.Sprintf(`{"winners":[%d,%d]}`, r.seat, (r.seat+2)%r.players)
		}
		r.seat = (r.seat + 1) % r.players
	}
	return fmt.Sprintf(`{"seat":%d,"legal":[%s],"indices":[%d]}`, r.seat, "0,1,2"[:2*min(3, r.goal-r.sum)-1], r.sum)
}

func trap(answer string) string {
	switch answer {
	case "crash":
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(3)
	case "hang":
		time.Sleep(time.Hour)
	case "chatter":
		fmt.Println("dealing...")
	}
	return answer
}

func start(t *testing.T, args ...string) (*Engine, error) {
	e, err := Start(t.Context(), "exec:race", child.Program{Command: append([]string{os.Args[0], "host"}, args...), Timeout: time.Minute})
	if err == nil {
		t.Cleanup(func() { _ = e.Close() })
	}
	return e, err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// trapped returns a game whose first position is the program's trap.
func trapped(e *Engine) env.Game {
	g := *must(env.New(e.ID, nil)).(*Game)
	g.rules = []byte(`{"trap":true}`)
	return &g
}
