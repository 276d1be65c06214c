package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

func says(t *testing.T, what string, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("%s: got %v; want %q", what, err, phrase)
	}
}

func newGroup(ctx context.Context, e *Engine) *group { return &group{engine: e, ctx: ctx} }

func TestTheGameIsRegisteredWhileItRuns(t *testing.T) {
	e := must(start(t, ""))
	spec := must(env.New("exec:race", env.Rules{"players": "4", "goal": "30"})).Spec()
	if got := fmt.Sprint(spec.ID, spec.Rules, spec.Teams, spec.Actions, spec.ObservationSize(), e.Has(env.Repeats)); got !=
		"racegoal=30 players=4 trap=false [0 1 0 1] [action 0 action 1 action 2] 100 true" {
		t.Error(got)
	}
	if teams := must(env.New("race", nil)).Spec().Teams; teams != nil {
		t.Errorf("two players have the teams %v", teams)
	}
	_, err := start(t, "")
	says(t, "a second game with the ID", err, "that of another game")
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	_, err = env.New("exec:race", nil)
	says(t, "after its end", err, "is not run here")
	if must(start(t, "", "fickle")).Has(env.Repeats) {
		t.Error("a program that ignores its seeds is taken to repeat")
	}
}

// story plays a game at each table with the last legal action, and returns all that the seats saw.
func story(t *testing.T, g env.Game, tables []env.State, sync func() error) []string {
	stories, view := make([]string, len(tables)), g.NewView()
	for i, table := range tables {
		table.Reset(uint64(i))
	}
	for running := true; running; {
		if running = false; sync() != nil {
			t.Fatal(sync())
		}
		for i, table := range tables {
			if table.Status() != env.Running {
				continue
			}
			table.Look(view, table.Seat())
			legal := env.AppendLegal(nil, view)
			if err := errors.Join(view.Validate(), table.Step(legal[len(legal)-1])); err != nil || len(legal) < 2 {
				t.Fatal(legal, err)
			}
			stories[i], running = stories[i]+string(must(json.Marshal(view))), true
		}
	}
	for i, table := range tables {
		var r env.Result
		stories[i] += fmt.Sprint(g.Spec().ReadResult(&r, table), r.Rewards, r.Turns)
	}
	return stories
}

func TestABatchPlaysAsTablesAloneDo(t *testing.T) {
	e := must(start(t, ""))
	g, b := must(env.New("race", env.Rules{"players": "4", "goal": "9"})), newGroup(t.Context(), e)
	defer b.Close()
	var alone, together []env.State
	for place := range 20 {
		alone, together = append(alone, g.NewState()), append(together, b.Table(place, g))
	}
	want, got := story(t, g, alone, func() error { return nil }), story(t, g, together, b.Sync)
	if unsynced := story(t, g, together, func() error { return nil }); !slices.Equal(unsynced, want) {
		t.Errorf("a group's tables are no whole states without Sync:\n%s", strings.Join(unsynced, "\n"))
	}
	const forced = `{"seat":0,"legal":[0,1,2],"indices":[5],"values":[1]}<nil> [-1 1 -1 1] 2`
	if !slices.Equal(got, want) || !slices.Contains(got, forced) {
		t.Errorf("together:\n%s\nalone:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestATableAlone(t *testing.T) {
	must(start(t, ""))
	g := must(env.New("race", nil))
	first, twin, view := g.NewState().(*table), g.NewState().(*table), g.NewView()
	first.Reset(1)
	if err := first.Step(3); !errors.Is(err, env.ErrIllegal) {
		t.Errorf("an illegal action: %v", err)
	}
	must(0, first.Step(1))
	twin.CopyFrom(first)
	if twin.Look(view, 1); !twin.looksLike(first) || !strings.HasPrefix(view.String(), "seat 1 sees") {
		t.Errorf("the copy shows %s", view)
	}
	rng := rand.New(new(env.Rand))
	must(0, twin.Step(must(Bot("slow").Act(t.Context(), view, rng))))
	_, err := Bot("slow").Act(t.Context(), view, rng)
	says(t, "a bot at a table that has moved on", err, "only where its own table waits")
	if first.Look(view, 0); !slices.Equal(view.(*View).Values, []float32{-1}) {
		t.Errorf("the seat that waits sees %v", view.(*View).Values)
	}
}

func TestBatchesGetCopiesOfTheProgramAndReuseItsTables(t *testing.T) {
	e := must(start(t, ""))
	g := must(env.New("race", nil))
	view := g.NewView()
	for range 3 {
		batches := []*group{newGroup(t.Context(), e), newGroup(t.Context(), e)}
		for _, b := range batches {
			b.seesAll = true
			table := b.Table(0, g)
			table.Reset(1)
			must(0, b.Sync())
			table.Look(view, 1)
			if got := string(must(json.Marshal(view))); got != `{"seat":1,"legal":[],"indices":[1],"values":[-1]}` || b.tables[0].number != 0 {
				t.Errorf("the other seat of table %d has %s", b.tables[0].number, got)
			}
		}
		batches[0].Close()
		batches[1].Close()
	}
	if len(e.copies) != 2 {
		t.Errorf("%d copies ran", len(e.copies))
	}
}

func TestBadDescriptions(t *testing.T) {
	for field, want := range map[string]string{
		`"version":2,"players":{}`: "newer version 2",
		`"version":0`:              `"version" must be`,
		`"id":"../up"`:             `"id" has "../up"`,
		`"layout_version":1.5`:     `"layout_version" cannot hold`,
		`"layout_version":0`:       `"layout_version"`,
		`"players":[0,2]`:          `"players" must be`,
		`"teams":[0,1]`:            "each of the 4 seats",
		`"payoff":"coins"`:         `and not "coins"`,
		`"players":[1],"teams":[0],"payoff":"points"`: `declare the payoff "scores"`,
		`"observation":2e6`:                           "from 1 to 1048576",
		`"actions":32769`:                             "2 to 32768",
		`"actions":["a","b","a"]`:                     `"a" for action 2`,
		`"bots":["a\"","b"]`:                          `"bots" has`,
		`"bots":["Best","best"]`:                      "twice",
		`"extras":["look"]`:                           `"extras" has "look"`,
		`"team":[0,1]`:                                `unknown field "team"`,
		`"options":[{"type":"word"}]`:                 `its "type"`,
		`"error":"no\u001b"`:                          `it says: no\x1b`,
		`"options":[{"name":"players","type":"bool","default":true}]`: `"players" twice`,
		`"options":[{"name":"n","type":"int","default":-1}]`:          `from its "min"`,
	} {
		_, err := start(t, field)
		says(t, field, err, want)
	}
}

func TestBadPositions(t *testing.T) {
	e := must(start(t, ""))
	g := must(env.New("race", nil))
	const decision = `"seat":0,"legal":[0,1]`
	for text, want := range map[string]string{
		`{"legal":[0,1],"indices":[]}`:                           `the "seat" that decides`,
		`{"seat":2,"legal":[0,1],"indices":[]}`:                  "from 0 to 1",
		`{"seat":0,"legal":[],"indices":[]}`:                     "one or more",
		`{"seat":0,"legal":[0,3],"indices":[]}`:                  `"legal" has 3`,
		`{"seat":0,"legal":[0,0.5],"indices":[]}`:                `"legal" has 0.5`,
		`{"seat":0,"legal":[true,false],"indices":[]}`:           `"true" is not a finite number`,
		`{` + decision + `}`:                                     `either the "observation"`,
		`{` + decision + `,"observation":[1,2]}`:                 "has 2 numbers",
		`{` + decision + `,"observation":[[1],[2]]}`:             `"observation": "[1"`,
		`{` + decision + `,"indices":[100]}`:                     "from 0 to 99",
		`{` + decision + `,"bits":"4"}`:                          "hexadecimal",
		`{` + decision + `,"bits":[4]}`:                          "hexadecimal",
		`{` + decision + `,"bits":"00000000000000000000000008"}`: "has 100",
		`{` + decision + `,"indices":[4,4]}`:                     "4 twice",
		`{` + decision + `,"indices":[4],"values":[]}`:           `0 "values" for 1`,
		`{` + decision + `,"indices":[4],"values":[null]}`:       `"null" is not a finite`,
		`{` + decision + `,"indices":[4],"values":[NaN]}`:        `"NaN" is not a finite`,
		`{` + decision + `,"indices":[4],"values":[1e39]}`:       `"1e39" is not a finite`,
		`{` + decision + `,"indices":[4],"value":[2]}`:           `the nearest is "values"`,
		`{` + decision + `,"indices":[4],"rewards":[0,0]}`:       "both",
		`{"rewards":[70,50]}`:                                    "must sum to 0",
		`{"rewards":[0]}`:                                        "each of the 2 seats",
		`{"winners":[2]}`:                                        `"winners" has 2`,
		`{"truncated":1}`:                                        "true or false",
		`{"truncated":true},{"truncated":true}`:                  "2 answers to a list of 1",
		`{"truncated":true}][`:                                   "one line of JSON",
		`null`:                                                   "one line of JSON",
	} {
		_, err := arriveAt(e, g, text)
		says(t, text, err, want)
	}
}

func arriveAt(e *Engine, g env.Game, text string) (*table, error) {
	t, answers := newGroup(context.Background(), e).Table(0, g).(*table), make([]answer, 1)
	if err := parseAnswers(answers, []byte("["+text+"]")); err != nil {
		return nil, err
	}
	return t, t.arrive(&answers[0])
}

func TestGoodPositions(t *testing.T) {
	e := must(start(t, `"observation":100.0`))
	g := must(env.New("race", nil))
	for text, want := range map[string]string{
		` { "seat" : 1.0 , "legal" : [ 2 , 0.0, 2 ] , "observation" : [ 0 , -2.5E-1 , 1234567890` + strings.Repeat(",0", 97) + ` ] } `: "1 [0 2] [0 -0.25 1.234568e+09]",
		`{"seat":0,"legal":[0,1],"indices":[2,0],"winners":null,"truncated":false,"error":""}`:                                         "0 [0 1] [1 0 1]",
		`{"winners":[1]}`:                  "finished [-1 1] [0 1]",
		`{"winners":[]}`:                   "finished [0 0] [0.5 0.5]",
		`{"rewards":[3,-3]}`:               "finished [3 -3] [1 0]",
		`{"rewards":[3,-3],"winners":[1]}`: "finished [3 -3] [0 1]",
		`{"truncated":true}`:               "truncated [0 0] [0.5 0.5]",
	} {
		table := must(arriveAt(e, g, text))
		got := fmt.Sprint(table.status, table.end.Rewards, table.end.Shares)
		if view, inputs := g.NewView(), make([]float32, 100); table.status == env.Running {
			table.Look(view, table.seat)
			view.Encode(inputs)
			got = fmt.Sprint(table.seat, env.AppendLegal(nil, view), inputs[:3])
		}
		if got != want {
			t.Errorf("%s: got %s; want %s", text, got, want)
		}
	}
	table := must(arriveAt(e, g, `{"seat":0,"legal":[0]}`))
	table.moves = maxMoves
	says(t, "an endless game", table.arrive(&answer{}), "does not end")
}

func TestEndsOfOneSideAndOfScores(t *testing.T) {
	const solo, pair, scores = `"players":[1],"teams":[]`, `"teams":[0,0,0,0]`, `"payoff":"scores"`
	for _, c := range []struct{ description, end, want string }{
		{solo, `{"winners":[0]}`, "[1] [1]"},
		{solo, `{"winners":[]}`, "[-1] [0]"},
		{solo, `{"rewards":[-20]}`, "[-20] [0]"},
		{solo, `{"rewards":[7],"winners":[]}`, "[7] [0]"},
		{solo, `{"truncated":true}`, "[-1] [0]"},
		{solo, `{"truncated":true,"rewards":[1]}`, "[1] [0]"},
		{solo + "," + scores, `{"truncated":true}`, "must send those made so far"},
		{solo + "," + scores, `{"truncated":true,"rewards":[1]}`, "[1] [0]"},
		{pair, `{"winners":[0,1]}`, "[1 1] [0.5 0.5]"},
		{pair, `{"rewards":[4,4]}`, "[4 4] [0.5 0.5]"},
		{pair, `{"winners":[0]}`, "partners are paid alike"},
		{scores, `{"rewards":[70,50]}`, "[70 50] [1 0]"},
		{scores, `{"rewards":[70,50],"winners":[1]}`, "[70 50] [0 1]"},
		{`"payoff":"win"`, `{"rewards":[3,-3]}`, `declare "points"`},
		{``, `{"rewards":[70,50]}`, `declare the payoff "scores"`},
	} {
		e := &Engine{}
		must(0, e.read([]byte("{"+strings.TrimSuffix(raceDescription+","+c.description, ",")+"}")))
		g := &Game{engine: e, spec: e.layout}
		g.spec.Players = int(e.Players.list[0])
		g.spec.Teams = e.teams(g.spec.Players)
		table, err := arriveAt(e, g, c.end)
		got := fmt.Sprint(table.end.Rewards, table.end.Shares)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s, %s: got %s; want %s", c.description, c.end, got, c.want)
		}
	}
}

func TestFlagsInPlaceOfNumbersAreDoubted(t *testing.T) {
	const mask, list = `{"seat":0,"legal":[1,1,0],"indices":[]}`, `{"seat":0,"legal":[2,0,2],"indices":[]}`
	const flags, seats = `{"winners":[1,0]}`, `{"winners":[1]}`
	for answers, want := range map[[2]string]string{
		{mask, mask}: "like a mask", {flags, flags}: "for each seat", {mask, list}: "", {flags, seats}: "",
	} {
		e := &Engine{}
		must(0, e.read([]byte("{"+raceDescription+"}")))
		g := &Game{engine: e, spec: e.layout}
		g.spec.Players = 2
		must(arriveAt(e, g, answers[0]))
		must(arriveAt(e, g, answers[1]))
		if got := strings.Join(g.Doubts(), ""); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q; want %q", answers, got, want)
		}
	}
	must(start(t, ""))
	if doubts := must(env.Doubts(t.Context(), must(env.New("race", nil)))); doubts != nil {
		t.Errorf("a sound game is doubted: %s", doubts)
	}
}

func TestBitsAreIndicesFromTheLeft(t *testing.T) {
	answers := make([]answer, 2)
	must(0, parseAnswers(answers, []byte(`[{"bits": "5000aF"},{"bits":""}]`)))
	if got := answers[0].indices.all; !slices.Equal(got, []float64{1, 3, 16, 18, 20, 21, 22, 23}) {
		t.Errorf("the indices are %v", got)
	}
	if none := answers[1].indices; !none.given || len(none.all) > 0 {
		t.Errorf("no bits are %+v", none)
	}
}

// What package json reads as a list of numbers, the parser reads alike.
func FuzzNumbers(f *testing.F) {
	for _, seed := range []string{"[]", "[0, 12,-3.5e2\t]", "[123456789,1234567891011]", "[1,]", `["1"]`, "[1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		answers := make([]answer, 1)
		err := parseAnswers(answers, []byte(`[{"values":`+text+`}]`))
		var want []float64
		if json.Unmarshal([]byte(text), new([]float32)) != nil || strings.ContainsAny(text, "n\n") {
			return
		}
		if must(0, json.Unmarshal([]byte(text), &want)); err != nil || !slices.Equal(answers[0].values.all, want) {
			t.Errorf("%s: %v, %v", text, answers[0].values.all, err)
		}
	})
}

func TestAFailureEndsAllAndIsTold(t *testing.T) {
	for trap, want := range map[string]string{
		"crash":          `exit status 3); its last words were "out of cheese"`,
		"chatter":        "other output belongs on standard error",
		`{"error":"no"}`: `"op":"reset"`,
	} {
		e := must(start(t, "", trap))
		table, other := trapped(e).NewState(), newGroup(t.Context(), e)
		if table.Reset(1); table.Status() != env.Failed {
			t.Errorf("%s: the table is %v", trap, table.Status())
		}
		says(t, trap, table.Step(0), want)
		says(t, trap, env.Spec{}.ReadResult(new(env.Result), table), want)
		other.Table(0, must(env.New("race", nil))).Reset(1)
		says(t, trap, other.Sync(), want)
		if err := e.Close(); input.IsBad(err) || !errors.Is(err, other.Sync()) {
			t.Errorf("%s: Close gives %v", trap, err)
		}
	}
}

func TestRulesThatTheProgramRefusesAreBadInput(t *testing.T) {
	e := must(start(t, "", `{"error":"no traps today"}`))
	_, err := env.New("race", env.Rules{"trap": "true"})
	if says(t, "the rules", err, "no traps today"); !input.IsBad(err) || e.Close() != nil {
		t.Errorf("bad input: %v; the engine's failure: %v", input.IsBad(err), e.Err())
	}
}

func TestAHangEndsWithTheContextOrTheTimeout(t *testing.T) {
	e := must(start(t, "", "hang"))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	b := newGroup(ctx, e)
	b.Table(0, trapped(e)).Reset(1)
	if err := b.Sync(); !errors.Is(err, context.DeadlineExceeded) || e.Err() != nil {
		t.Errorf("the batch: %v; the engine: %v", err, e.Err())
	}
	e.program.Timeout = 20 * time.Millisecond // for the next copy
	trapped(e).NewState().Reset(1)
	says(t, "a hang", e.Close(), "no answer within 20ms")
}
