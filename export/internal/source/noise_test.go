//go:build bindings

package source_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
)

// awkward holds strings of JSON that differ from one another, and that a careless port would confuse or run.
var awkward = []string{
	`"a"`, `"A"`, `"a.b"`, `"a=b"`, `"\"a.b\""`, `"a\\"`, `"a\\\\"`, `"a[0]"`, `"a#"`, `"a<0"`, `"a,b"`, `"a:b"`, `"~"`,
	`"{}"`, `"10"`, `"9"`, `"$&"`, `"дракон"`, `"龍"`, `"é"`, `"e\u0301"`, `"🂡"`, `"\ud83c\udca2"`, `"\uff5e"`, `"\ud83c"`,
	`"\u2028"`, `"\u2029"`, `"\u0085"`, `"\ufeff"`, `"\u0000"`, `"\b\f\n\r\t\/"`, `" "`, `"__proto__"`, `"constructor"`,
	`"toJSON"`, `"fields"`, `"</script>"`, "\"`${process.exit(3)}`\"", `"\");throw 1;//"`, `"*/"`,
	`"` + strings.Repeat("é", facts.MaxText/2) + `"`,
}

var (
	tooLong = `"` + strings.Repeat("é", facts.MaxText/2) + `x"`
	numbers = strings.Fields(`0 -0 0.0 1 1.0 10e-1 2 0.2E+1 3 -1 -2.00 -3e0 7 12 1e2 0.5 -0.25 2.9999999999999996
		3.0000000000000001 1e-7 1e-999 999999999 1e9 -1000000000 12345678901234567890123 1e999`)
)

// noise draws JSON text.
type noise struct{ *rand.Rand }

func (n noise) pick(from ...string) string { return from[n.IntN(len(from))] }

// word is mostly one of a few, so that names recur.
func (n noise) word() string {
	if n.IntN(4) > 0 {
		return n.pick(`"a"`, `"b"`, `"c"`)
	}
	return n.pick(append(slices.Clip(awkward), tooLong, `""`)...)
}

func (n noise) value(depth int) string {
	switch kind := n.IntN(3 + 2*depth); {
	case kind == 0:
		return n.pick("true", "true", "false", "null")
	case kind == 1:
		return n.pick(numbers...)
	case kind == 2:
		return n.word()
	case kind%2 == 0:
		return n.list(n.IntN(4), depth-1)
	}
	return n.object(depth-1, map[string]string{})
}

func (n noise) list(length, depth int) string {
	items := make([]string, length)
	for i := range items {
		items[i] = n.value(depth)
	}
	return "[" + strings.Join(items, ",") + "]"
}

// object adds some fields to those given, and writes them in any order.
func (n noise) object(depth int, fields map[string]string) string {
	for range n.IntN(4) {
		fields[n.word()] = n.value(depth)
	}
	var parts []string
	for key, value := range fields {
		parts = append(parts, key+":"+value)
	}
	slices.Sort(parts)
	n.Shuffle(len(parts), reflect.Swapper(parts))
	return "{" + strings.Join(parts, ",") + "}"
}

func (n noise) view() string {
	if n.IntN(8) == 0 {
		return n.value(2)
	}
	return n.object(2, map[string]string{
		`"seat"`:                       n.pick("0", "1", "2", "2.0", "1.5", "-1", "3", `"1"`),
		n.pick(`"seats"`, `"players"`): n.list(3, 1),
		`"sorted"`:                     n.pick(`{"\uff5e":1,"🂡":2,"10":3,"9":4,"B":5,"a":6}`, `{"b":[1,null],"c":false}`),
	})
}

func (n noise) path() (p facts.Path) {
	often := func() bool { return n.IntN(2) == 0 }
	units := []float64{0, 0.3, 2, 25, 1e20}
	p = facts.Path{
		Unit: units[n.IntN(len(units))], Named: often(), Positions: n.IntN(4),
		Summed: often(), Last: often(), Length: 3 * n.IntN(2), LengthUnit: units[n.IntN(len(units))],
		Keyless: n.IntN(5) == 0, Whole: often(),
	}
	if often() {
		p.Omit = []string{"b", "a.b"}
	}
	if n.IntN(12) == 0 {
		p.Ignored = "by chance"
	}
	return p
}

// vocabulary reads most paths of some views in a random way. It lacks many names of the later half of them.
func (n noise) vocabulary(t *testing.T, views []noiseView) *facts.Vocabulary {
	const deepest = 4
	v := &facts.Vocabulary{Version: facts.Version}
	v.View.Paths = map[string]facts.Path{"": {Named: true, Positions: 1, Summed: true}}
	v.Moves.Paths = map[string]facts.Path{"": {Named: true, Positions: 2, Summed: true, Whole: true}}
	for range deepest {
		news := read(t, v, views)
		n.addPaths(v.View.Paths, news.View)
		n.addPaths(v.Moves.Paths, news.Moves)
	}
	v.View.Paths["sorted"] = facts.Path{Whole: true, Omit: []string{"b"}, Usual: "{b:[1,]}"}

	// What the paths pass over has rows too, so a port that reads too much is found out.
	eager := &facts.Vocabulary{View: readingAll(v.View), Moves: readingAll(v.Moves)}
	v, _ = v.Grown([]facts.News{read(t, v, views[:len(views)/2]), read(t, eager, views[:len(views)/8])}, 1)
	return v
}

func readingAll(l facts.Lexicon) facts.Lexicon {
	l.Paths = maps.Clone(l.Paths)
	for name, p := range l.Paths {
		l.Paths[name] = facts.Path{Named: true, Positions: p.Positions + 1, Summed: true, Last: true, Whole: true}
	}
	return l
}

// addPaths draws a way of reading for the paths of some names, and for those that they lie under.
func (n noise) addPaths(paths map[string]facts.Path, names []facts.Met) {
	for _, m := range names {
		for end, c := range m.Path + "." {
			_, known := paths[m.Path[:end]]
			if (c == '.' || c == '[') && !known && n.IntN(3) == 0 {
				paths[m.Path[:end]] = n.path()
			}
		}
	}
}

func read(t *testing.T, v *facts.Vocabulary, views []noiseView) facts.News {
	r := facts.NewReader(v)
	for i := range views {
		_, err := r.AppendView(simd.Sparse{}, &views[i])
		exporttest.Check(t, err)
		for _, move := range views[i].moves {
			_, err := r.AppendMove(simd.Sparse{}, move)
			exporttest.Check(t, err)
		}
	}
	return r.News()
}

// addGame registers a game of one decision, which is any of the views.
func addGame(t *testing.T, id string, views []noiseView) env.Game {
	remove, err := env.Add(env.Definition{ID: id, New: func(o *env.Options) (env.Game, error) {
		o.Int("players", 2, 2, 2, "the number of seats")
		spec := env.Spec{ID: id, Players: 2, RulesVersion: 1, LayoutVersion: 1, Rules: o.Resolved()}
		return noiseGame{spec, views}, nil
	}})
	exporttest.Check(t, err)
	t.Cleanup(remove)
	g, err := env.New(id, nil)
	exporttest.Check(t, err)
	return g
}

type noiseGame struct {
	spec  env.Spec
	views []noiseView
}

func (g noiseGame) Spec() env.Spec      { return g.spec }
func (g noiseGame) NewState() env.State { return &noiseState{views: g.views} }
func (g noiseGame) NewView() env.View   { return new(noiseView) }

type noiseState struct {
	views []noiseView
	dealt uint64
	over  bool
}

func (s *noiseState) Reset(seed uint64)        { s.dealt, s.over = seed%uint64(len(s.views)), false }
func (s *noiseState) Look(dst env.View, _ int) { *dst.(*noiseView) = s.views[s.dealt] }
func (s *noiseState) Result(dst *env.Result)   { dst.SetWinners(2, func(int) bool { return true }) }
func (s *noiseState) CopyFrom(src env.State)   { *s = *src.(*noiseState) }

func (s *noiseState) Step(env.Action) error {
	s.over = true
	return nil
}

func (s *noiseState) Seat() int {
	if s.over {
		return env.NoSeat
	}
	return 0
}

func (s *noiseState) Status() env.Status {
	if s.over {
		return env.Finished
	}
	return env.Running
}

type noiseView struct {
	env.NoEncoder
	view  json.RawMessage
	moves []any
}

func newView(view string, moves ...string) noiseView {
	v := noiseView{view: json.RawMessage(view)}
	for _, move := range moves {
		v.moves = append(v.moves, json.RawMessage(move))
	}
	return v
}

func (v *noiseView) WrappedView() any { return v.view }
func (v *noiseView) ListMoves() []any { return v.moves }
func (v *noiseView) Validate() error  { return nil }
func (v *noiseView) String() string   { return string(v.view) }
