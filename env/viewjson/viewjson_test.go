package viewjson_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	_ "github.com/trashgym/trashgym/agents" // every game
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/internal/input"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// views returns every seat's view at each step of a random game, the end included.
func views(g env.Game, seed uint64) (all []env.View) {
	table := g.NewState()
	table.Reset(seed)
	for step := uint64(0); ; step++ {
		for seat := range g.Spec().Players {
			all = append(all, g.NewView())
			table.Look(all[len(all)-1], seat)
		}
		if table.Status() != env.Running {
			return all
		}
		legal := all[len(all)-g.Spec().Players+table.Seat()].Legal()
		must(0, table.Step(legal.Nth(int(env.Derive(seed, step)%uint64(legal.Count())))))
	}
}

// validator returns a function that checks JSON against the game's schema.
func validator(g env.Game) func(data []byte) error {
	parse := func(data []byte) any { return must(jsonschema.UnmarshalJSON(bytes.NewReader(data))) }
	c := jsonschema.NewCompiler()
	must(0, c.AddResource("view.json", parse(must(json.Marshal(viewjson.Schema(g))))))
	schema := c.MustCompile("view.json")
	return func(data []byte) error { return schema.Validate(parse(data)) }
}

func tensor(g env.Game, v env.View) []float32 {
	dst := make([]float32, g.Spec().ObservationSize())
	v.Encode(dst)
	return dst
}

func TestRealViewsAreReadAndFitTheSchema(t *testing.T) {
	for _, d := range env.Definitions() {
		standard := must(env.New(d.ID, nil))
		validate, tables := validator(standard), []env.Game{standard}
		for _, o := range d.Options() {
			if len(o.Choices) == 0 {
				continue
			}
			if g, err := env.New(d.ID, env.Rules{o.Name: o.Choices[len(o.Choices)-1]}); err == nil {
				tables = append(tables, g)
			}
		}
		for seed, g := range tables {
			all := views(g, uint64(seed))
			for i := len(all) - 1; i >= 0; i -= 1 + len(all)/60 {
				data := must(json.Marshal(all[i]))
				if err := validate(data); err != nil {
					t.Fatalf("%s: %v\n%s", d.ID, err, data)
				}
				v, err := viewjson.Decode(standard, data)
				if err != nil {
					t.Fatalf("%s: %v\n%s", d.ID, err, data)
				}
				if again := must(json.Marshal(v)); !bytes.Equal(again, data) || !slices.Equal(tensor(g, v), tensor(g, all[i])) {
					t.Fatalf("%s: the view\n%s\nwas read as\n%s", d.ID, data, again)
				}
			}
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	g := must(env.New("war", nil))
	validate, good := validator(g), string(must(json.Marshal(views(g, 1)[0])))
	const wall = `{"fallen":false,"damage":0,"pieces":[]}`
	for _, c := range []struct {
		old, new, want string
		schema         bool // whether the schema sees it too
	}{
		{`"seat":0`, `"Seat":0`, `field "Seat" is not known; the nearest is "seat"`, true},
		{`"damage":0`, `"damge":0`, `field "seats[0].walls[0].damge" is not known; the nearest is "damage"`, true},
		{`"fallen":false,`, ``, "seats[0].walls[0].fallen is missing; it must be true or false", true},
		{`"seat":0`, `"seat":"0"`, `seat is "0"; it must be a whole number`, true},
		{`"seat":0`, `"seat":null`, "seat is null", true},
		{`"seat":0`, `"seat":0.5`, "seat is 0.5", true},
		{`"seat":0`, `"seat":1e300`, "seat is 1e300", true},
		{`"seat":0`, `"seat":[0]`, "seat is a list", true},
		{`"damage":0`, `"damage":256`, "damage is 256; it must be a whole number from -128 to 127", true},
		{`"redraw":"phase"`, `"redraw":"phse"`, `rules.redraw: "phse" is not known; the nearest is "phase"`, true},
		{`"redraw":"phase"`, `"redraw":0`, "rules.redraw is 0; it must be one of the strings phase, immediate", true},
		{wall + ",", "", "seats[0].walls has 2 entries; it must have 3", true},
		{wall, wall + "," + wall, "seats[0].walls has 4 entries", true},
		{good, "null", "it is null; it must be an object", true},
		{good, "{}", "rules is missing", true},
		{`"seat":0`, `"seat":0,"seat":0`, "seat is given twice", false},
		{`"seat":0`, `"seat":7`, "seat is 7", false},
		{good, "", "not valid JSON", false},
		{good, good + "{}", "not valid JSON", false},
		{good, strings.Repeat("[", 100_000), "not valid JSON", false},
		{good, good + strings.Repeat(" ", viewjson.MaxBytes), "the limit is 262144", false},
	} {
		data := []byte(strings.Replace(good, c.old, c.new, 1))
		if _, err := viewjson.Decode(g, data); !input.IsBad(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: the error is %v, want %s", c.new, err, c.want)
		}
		if c.schema && validate(data) == nil {
			t.Errorf("%.40s fits the schema", c.new)
		}
	}
}

func TestOtherSpellingsReadAlike(t *testing.T) {
	g := must(env.New("war", nil))
	want := views(g, 1)[0]
	text := "\ufeff" + strings.NewReplacer("\n", "\r\n", `"seat": 0`, `"seat": 0.0`, `"phase"`, `"Phase"`, "[]", "null").
		Replace(string(must(json.MarshalIndent(want, "", "\t"))))
	if v, err := viewjson.Decode(g, []byte(text)); err != nil || !slices.Equal(tensor(g, v), tensor(g, want)) {
		t.Errorf("the view differs, with error %v", err)
	}
}

// ownGame has a view of the Go types that no built-in game uses.
type ownGame struct{ env.Game }

type ownView struct {
	env.View `json:"-"`
	Name     string
	Seed     uint64         `json:"seed,string"`
	Bytes    []byte         `json:"bytes"`
	Scores   map[string]int `json:"scores"`
	Next     *ownView       `json:"next"`
	Earlier  []ownView      `json:"earlier,omitempty"`
}

func (ownGame) NewView() env.View { return new(ownView) }
func (*ownView) Validate() error  { return nil }

func TestOwnGame(t *testing.T) {
	g := ownGame{must(env.New("kuhn", nil))}
	data := must(json.Marshal(ownView{
		Name: "a", Seed: 1<<64 - 1, Bytes: []byte{1}, Scores: map[string]int{"a": 1}, Next: &ownView{}, Earlier: []ownView{{}},
	}))
	if err := validator(g)(data); err != nil {
		t.Error(err)
	}
	if again := must(json.Marshal(must(viewjson.Decode(g, data)))); !bytes.Equal(again, data) {
		t.Errorf("%s was read as %s", data, again)
	}
}

// FuzzDecode holds that any text is either refused as bad input, or gives a view that is safe to use.
func FuzzDecode(f *testing.F) {
	var games []env.Game
	for i, d := range env.Definitions() {
		games = append(games, must(env.New(d.ID, nil)))
		all := views(games[i], 1)
		for j := 0; j < len(all); j += 1 + len(all)/12 {
			f.Add(uint8(i), must(json.Marshal(all[j])))
		}
	}
	f.Fuzz(func(t *testing.T, game uint8, data []byte) {
		g := games[int(game)%len(games)]
		v, err := viewjson.Decode(g, data)
		if err != nil {
			if !input.IsBad(err) || len(err.Error()) > 1000 {
				t.Fatalf("the error is not a short one for bad input: %v", err)
			}
			return
		}
		for a := range v.Legal().All() {
			_ = g.Spec().Actions[a] + env.Describe(g.Spec(), v, a)
		}
		again := must(viewjson.Decode(g, must(json.Marshal(v))))
		if !slices.Equal(tensor(g, v), tensor(g, again)) || v.String() != again.String() {
			t.Fatal("the view changes on a trip through JSON")
		}
	})
}
