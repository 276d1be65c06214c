package toss

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func isAim(a env.Action) bool { return strings.HasPrefix(actionNames[a], "aim") }

// Nobody knows how a piece will fly, and the defender does not know the aim.
var secrets = &envtest.Secrets{
	Scramble: func(table env.State, seat int, rng *rand.Rand) {
		s := table.(*state)
		s.chance.Seed(rng.Uint64())
		if s.decision == DecideGuard && seat != s.thrower {
			s.aim = Lane(rng.IntN(NumLanes))
		}
	},
	Reveals: func(e env.Event, _ int) bool {
		return slices.Contains([]string{"score", "batted", "rim", "miss"}, e.Kind)
	},
	Alike: func(a, b env.Action) bool { return isAim(a) && isAim(b) },
}

func TestContracts(t *testing.T) {
	unencoded := []string{"rules.players", "rules.rim", "rules.pieces.paper.count", "rules.pieces.bottle.count", "rules.pieces.can.count"}
	for _, rules := range [][]string{
		nil,
		{"paper.count=0", "bottle.count=0", "can.count=1"},
		{"paper.count=10", "bottle.count=0", "paper.on_target=1,0,0.5", "paper.batted=0", "rim=1"},
	} {
		if err := envtest.Check(gametest.New(t, "toss", rules...), envtest.Config{Games: 8, Secrets: secrets, Unencoded: unencoded}); err != nil {
			t.Error(err)
		}
	}
	gametest.Playthrough(t, "default", gametest.New(t, "toss"), 1)
	gametest.Page(t, "../../docs/games/toss.md", "toss")
}

func TestOptions(t *testing.T) {
	for typed, want := range map[string]string{"[0.1, .2, 3e-1]": "0.1,0.2,0.3", "50%": "0.5,0.5,0.5"} {
		if have := gametest.New(t, "toss", "Can.On-Target="+typed).Spec().Rules["can.on_target"]; have != want {
			t.Errorf("%s is read as %s", typed, have)
		}
	}
	for name, rules := range map[string]env.Rules{
		"players":          {"players": "3"},
		"paper.count":      {"paper.count": "-1"},
		"bottle.count":     {"bottle.count": "11"},
		"can.count":        {"paper.count": "0", "bottle.count": "0", "can.count": "0"},
		"paper.on_target":  {"paper.on_target": "0.5,1.1,0.5"},
		"bottle.on_target": {"bottle.on_target": "0.5,0.5"},
		"can.on_target":    {"can.on_target": ""},
		"can.batted":       {"can.batted": "NaN"},
		"rim":              {"rim": "2"},
	} {
		if _, err := env.New("toss", rules); !input.IsBad(err) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", rules, err)
		}
	}
}

func play(t *testing.T, s env.State, actions ...env.Action) {
	t.Helper()
	for _, a := range actions {
		if err := s.Step(a); err != nil {
			t.Fatal(err)
		}
	}
}

func TestHowThrowsLand(t *testing.T) {
	const throws = 10_000
	s, log := gametest.New(t, "toss").NewState().(*state), new(env.Log)
	s.SetLog(log)
	for _, c := range []struct {
		piece      Piece
		aim, guard Lane
		want       map[string]float64
	}{
		{Paper, Left, Right, map[string]float64{"batted": 0, "score": 0.45, "rim": 0.55 * 0.3, "miss": 0.55 * 0.7}},
		{Can, Centre, Centre, map[string]float64{"batted": 0.6, "score": 0.4 * 0.85, "rim": 0.06 * 0.3, "miss": 0.06 * 0.7}},
	} {
		counts := map[string]float64{}
		for seed := range uint64(throws) {
			log.Clear()
			s.Reset(seed)
			play(t, s, Pick(c.piece), Aim(c.aim), Guard(c.guard))
			e := log.Seen(1, 3)[0]
			counts[e.Kind]++
			if (e.Kind == "score") != (s.seats[0].Score == 1) || !strings.Contains(e.Text, c.aim.String()) {
				t.Fatalf("%+v leaves %+v", e, s.seats)
			}
		}
		for kind, p := range c.want {
			if math.Abs(counts[kind]-p*throws) > 4*math.Sqrt(throws*p*(1-p)) {
				t.Errorf("%+v: %v", c, counts)
			}
		}
	}
}

func TestHigherScoreWinsAndTiesShare(t *testing.T) {
	g := gametest.New(t, "toss", "paper.count=0", "bottle.count=0", "can.count=1", "can.on_target=1", "can.batted=1")
	for guards, want := range map[[players]Lane]float64{{Left, Left}: 0.5, {Right, Right}: 0.5, {Right, Left}: 1, {Left, Right}: 0} {
		s, r := g.NewState(), new(env.Result)
		s.Reset(0)
		play(t, s, Aim(Left), Guard(guards[0]), Aim(Left), Guard(guards[1])) // a lone kind is picked unasked
		if s.Result(r); s.Status() != env.Finished || r.Shares[0] != want || r.Turns != 2 {
			t.Errorf("guards %v: %s with %+v", guards, s.Status(), r)
		}
	}
}

func TestEveryPieceIsThrownOnceAndInTurn(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(200) {
		want := ByPiece[int]{rng.IntN(maxCount + 1), rng.IntN(3), 1 + rng.IntN(maxCount)}
		g := gametest.New(t, "toss", fmt.Sprint("paper.count=", want.Paper), fmt.Sprint("bottle.count=", want.Bottle), fmt.Sprint("can.count=", want.Can))
		s, v := g.NewState(), new(View)
		var thrown [players]ByPiece[int]
		s.Reset(seed)
		for turn := 0; s.Status() == env.Running; {
			s.Look(v, s.Seat())
			if v.Decision == DecideAim {
				*thrown[turn%players].Of(v.Piece)++
				if turn++; v.Seat == turn%players {
					t.Fatalf("throw %d is by seat %d", turn, v.Seat)
				}
			}
			play(t, s, v.Legal().Nth(rng.IntN(v.Legal().Count())))
		}
		if thrown[0] != want || thrown[1] != want {
			t.Fatalf("%v thrown of %v", thrown, want)
		}
	}
}

func TestValidateNamesTheField(t *testing.T) {
	s := gametest.New(t, "toss").NewState()
	s.Reset(0)
	play(t, s, Pick(Can), Aim(Left))
	for _, c := range [][2]string{
		{"rules.players", `{"rules":{"players":3}}`},
		{"rules.pieces.can.on_target.left", `{"rules":{"pieces":{"can":{"on_target":{"left":2}}}}}`},
		{"seat ", `{"seat":2}`},
		{"seats has", `{"seats":[{}]}`},
		{"seats have", `{"seats":[{},{"pieces":{"can":1}}]}`},
		{"seats[0].pieces.can", `{"seats":[{"pieces":{"can":2}},{}]}`},
		{"seats[1].score", `{"seats":[{},{"score":1}]}`},
		{"thrower", `{"piece":"none"}`},
		{"piece", `{"rules":{"pieces":{"can":{"count":0}}}}`},
		{"decision", `{"decision":"aim"}`},
	} {
		v := new(View)
		s.Look(v, 1)
		if err := json.Unmarshal([]byte(c[1]), v); err != nil {
			t.Fatal(err)
		}
		if err := v.Validate(); err == nil || !strings.HasPrefix(err.Error(), c[0]) {
			t.Errorf("%s: %v", c, err)
		}
	}
}

func BenchmarkDecision(b *testing.B) { gametest.Benchmark(b, gametest.New(b, "toss")) }
