package facts

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/builtin"
	"github.com/trashgym/trashgym/internal/simd"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// surveyed returns the vocabulary of 200 games, each of one decision with one move.
func surveyed(earlier *Vocabulary, decision func(game int) (view, move string)) (*Vocabulary, string) {
	var all []Decision
	for game := range 200 {
		view, move := decision(game)
		all = append(all, Decision{Game: game, View: []byte(view), Moves: [][]byte{[]byte(move)}})
	}
	v, warnings, err := Survey(all, earlier)
	return must(v, err), strings.Join(warnings, "\n")
}

// spell lists the facts of a view or a move, with the amount of each level.
func spell(l *Lexicon, rows simd.Sparse) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(l.Facts)) {
		var amounts []float32
		for _, row := range l.Facts[name] {
			if j := slices.Index(rows.Index, row); j >= 0 {
				amounts = append(amounts, rows.Value[j])
			}
		}
		if slices.Equal(amounts, []float32{1}) {
			words = append(words, name)
		} else if amounts != nil {
			words = append(words, fmt.Sprint(name, amounts))
		}
	}
	return strings.Join(words, " ")
}

func viewFacts(v *Vocabulary, view string) string {
	r := NewReader(v)
	return spell(&v.View, must(r.read(simd.Sparse{}, &r.view, "view", json.RawMessage(view))))
}

func moveFacts(v *Vocabulary, move string) string {
	return spell(&v.Moves, must(NewReader(v).AppendMove(simd.Sparse{}, json.RawMessage(move))))
}

func TestTheRule(t *testing.T) {
	cards := []string{`"ant"`, `"bee"`, `"cow"`}
	v, warnings := surveyed(nil, func(n int) (string, string) {
		hand := strings.Join(slices.Concat(cards[n%3:], cards[:n/3%3], cards[:1]), ",")
		const view = `{"hand":[%s],"life":{"me":%d},"lead":%d,"sure":%t,"gold":[%d,2],"seat":%d,"seats":[{"up":true},{"down":true}]}`
		move := fmt.Sprintf(`{"play":%s,"on":"%c"}`, cards[n%3], 'x'+n%2)
		return fmt.Sprintf(view, hand, 10*(n%5), n%3-1, n%2 == 0, n%2, n%2), move
	})
	const view = `{"hand":["bee","ant","ant"],"life":{"me":25},"lead":-1,"sure":true,"none":null,"gold":[0,2],` +
		`"seat":1,"seats":[{"up":true},{"down":true}]}`
	const want = "gold[1] hand#[1 1 0.5] hand[-1]=ant hand[0]=bee hand[]=ant[1 1] hand[]=bee lead<0 life.me[1 1 0.5] " +
		"seat seats[0].down seats[1].up sure"
	if got := viewFacts(v, view); got != want || warnings != "" {
		t.Errorf("the view has\n%s\nwant\n%s\n%s", got, want, warnings)
	}
	if got := moveFacts(v, `{"on":"y","play":"cow"}`); got != "={on:y,play:cow} on=y play=cow" {
		t.Errorf("the move has %s", got)
	}
}

func TestOddNamesStayApart(t *testing.T) {
	views := []string{
		`{"a.b":"c"}`, `{"a":{"b":"c"}}`, `{"a":"b=c"}`, `{"a=b":"c"}`, `{"a=b=c":true}`, `{"\"a.b\"":"c"}`, `{"a\\":{"b":"c"}}`,
		`{"":{"a":"c"}}`, `{"a":"c"}`, `{"a[0]":"c"}`, `{"a":["c"]}`, `{"龍":"é"}`, `{"龍":"e\u0301"}`, `{"a":"\ud83c\udca1"}`,
	}
	v, _ := surveyed(nil, func(n int) (string, string) { return views[n%len(views)], "1" })
	seen := map[string]string{}
	for _, view := range views {
		got := viewFacts(v, view)
		if other, taken := seen[got]; taken || got == "" {
			t.Errorf("%s has the facts %q, like %s", view, got, other)
		}
		seen[got] = view
		if path, _ := Split(got); !slices.Contains([]string{"a", "a.b", `"a.b"`, `"a=b"`, "龍"}, path) && !strings.ContainsAny(path, `"[`) {
			t.Errorf("%s has the path %s", got, path)
		}
	}
}

func TestIDsAndTimesAreLeftOutAloud(t *testing.T) {
	v, warnings := surveyed(nil, func(n int) (string, string) {
		const view = `{"serial":%d,"id":"g%d","at":%d,"trump":"c%d","hand":[{"uid":"u%d","suit":"s%d","rank":%d}],"tokens":{"t%d":"red"}}`
		return fmt.Sprintf(view, n, n, 1700000000000+n, n*7%52, n, n%2, n%3, n), `"pass"`
	})
	for _, path := range []string{`"id"`, `"serial"`, `"at"`, `"hand[0].uid"`} {
		if !strings.Contains(warnings, path+" gives no facts") {
			t.Errorf("no word of %s in %s", path, warnings)
		}
	}
	got := viewFacts(v, `{"id":"g1","at":1700000000001,"trump":"c7","tokens":{"other":"red"}}`)
	if got != "tokens[]=red trump=c7" || v.View.Rows > 70 {
		t.Errorf("the facts are %s, in %d rows", got, v.View.Rows)
	}
}

func TestCardsKeepTheirPartsTogether(t *testing.T) {
	card := func(n int) string { return fmt.Sprintf(`{"id":"u%d","suit":"s%d","rank":%d}`, n, n%2, n/2%3) }
	v, _ := surveyed(nil, func(n int) (string, string) { return `[` + card(n) + "," + card(1000+7*n) + `]`, "1" })
	if got := viewFacts(v, `[{"rank":2,"suit":"s0","id":"new"}]`); !strings.Contains(got, "[]={rank:2,suit:s0}") {
		t.Errorf("the facts are %s", got)
	}
}

func TestACardsNumberIsANameAndACountIsNot(t *testing.T) {
	var all []Decision
	var chance env.Rand
	for i := range 1000 {
		view := fmt.Sprintf(`{"top":%d,"pile":%d}`, chance.IntN(52), 52-4*(i%10)-chance.IntN(4))
		all = append(all, Decision{Game: i / 10, View: []byte(view)})
	}
	v, _, err := Survey(all, nil)
	if paths := must(v, err).View.Paths; !paths["top"].Named || paths["pile"].Named {
		t.Errorf("the paths are %+v", paths)
	}
}

func TestWhatAMovePointsAtIsRead(t *testing.T) {
	for first := range 2 {
		v, _ := surveyed(nil, func(n int) (string, string) {
			hand := strings.Repeat(`"a","b",`, 5+n%2) + `"c"`
			return `{"hand":[` + hand + `]}`, fmt.Sprintf(`{"play":%d}`, first+n%13)
		})
		if v.View.Facts["hand[12]=c"] == nil || v.View.Facts["hand[5]=b"] == nil {
			t.Errorf("with places from %d, the hand is read as %+v", first, v.View.Paths["hand"])
		}
	}
}

func TestAMoveThatIsANumberIsAName(t *testing.T) {
	v, _ := surveyed(nil, func(n int) (string, string) { return "null", fmt.Sprint(n * 7919 % 1000) })
	if v.Moves.Facts["=919"] == nil {
		t.Errorf("moves are read as %+v", v.Moves.Paths[""])
	}
}

func TestALaterSurveyLearnsTheNewPlacesOfAList(t *testing.T) {
	first, _ := surveyed(nil, func(n int) (string, string) { return fmt.Sprintf("[%d,1]", n%2), "1" })
	second, _ := surveyed(first, func(n int) (string, string) { return fmt.Sprintf("[%d,1,1]", n%2), "1" })
	if got := viewFacts(second, "[1,0,1]"); got != "[0] [2]" || second.View.Paths[""].Length != 3 {
		t.Errorf("the facts are %s, by %+v", got, second.View.Paths[""])
	}
}

func TestWhatNeverChangesCostsNothingUntilItDoes(t *testing.T) {
	const rules = `{"turn":%d,"rules":{"a":1,"b":2,"c":3,"d":[4,5,6],"e":%d}}`
	v, _ := surveyed(nil, func(n int) (string, string) { return fmt.Sprintf(rules, n%2, 7), "1" })
	r := NewReader(v)
	for e, unknown := range map[int]bool{7: false, 8: true} {
		rows := must(r.read(simd.Sparse{}, &r.view, "view", json.RawMessage(fmt.Sprintf(rules, 1, e))))
		if news := r.News(); len(rows.Index) != 1 || len(news.View) > 0 != unknown {
			t.Errorf("with e=%d the rows are %v, and the news %v", e, rows.Index, news)
		}
	}
}

func TestALaterSurveyKeepsEveryRow(t *testing.T) {
	deck := func(cards ...string) func(int) (string, string) {
		return func(n int) (string, string) {
			card := cards[n%len(cards)]
			return fmt.Sprintf(`{"top":%q,"cost":%d}`, card, len(card)), fmt.Sprintf(`{"take":%q}`, card)
		}
	}
	first, _ := surveyed(nil, deck("ant", "bear"))
	before := string(must(json.Marshal(first)))
	second, _ := surveyed(first, deck("crocodile", "bear"))
	for name, rows := range first.View.Facts {
		if !slices.Equal(second.View.Facts[name][:len(rows)], rows) {
			t.Errorf("%s has moved from %v to %v", name, rows, second.View.Facts[name])
		}
	}
	if second.Moves.Facts["take=crocodile"] == nil || second.View.Paths["cost"].Unit != 2 || string(must(json.Marshal(first))) != before {
		t.Errorf("the second vocabulary is %v, and the first now %v", second, first)
	}
}

func TestOnlyNamesThatRecurGetRowsAndOnlySoMany(t *testing.T) {
	v := &Vocabulary{Version: Version}
	job := func(names ...string) (n News) {
		for _, name := range names {
			n.View = append(n.View, Met{Name: "a=" + name, Path: "a", Levels: 1, Times: 9})
		}
		return n
	}
	grown, warning := v.Grown([]News{job("card", "id1"), job("id2", "card")}, 2)
	if len(grown.View.Facts) != 1 || grown.View.Facts["a=card"] == nil || warning != "" {
		t.Errorf("it has %v, and warns %q", grown.View.Facts, warning)
	}
	var many []string
	for i := range 2 * MaxNamesOfPath {
		many = append(many, fmt.Sprint(i))
	}
	grown, warning = v.Grown([]News{job(many...)}, 1)
	if grown.View.Rows != MaxNamesOfPath || !strings.Contains(warning, `"a" has over 1024 values`) {
		t.Errorf("it has %d rows, and warns %q", grown.View.Rows, warning)
	}
}

type odd struct {
	inner
	Skipped int            `json:"-"`
	Empty   int            `json:"empty,omitempty"`
	Bytes   []byte         `json:"bytes"`
	Single  float32        `json:"single"`
	ByName  map[string]int `json:"by_name"`
	Next    *odd           `json:"next"`
	Any     any
	Quoted  struct {
		N int `json:"n,string"`
	}
}

type inner struct{ Deep [2]bool }

func TestAGoValueReadsAsItsJSONDoes(t *testing.T) {
	values := []any{odd{Skipped: 1, Bytes: []byte("hi"), Single: 0.1, ByName: map[string]int{"b": 1}, Next: &odd{Empty: 2}, Any: []any{1, "x", nil}}}
	for _, d := range env.Definitions() {
		for _, view := range must(env.SampleViews(must(env.New(d.ID, nil)), 50)) {
			values = append(values, view)
		}
	}
	for _, value := range values {
		var direct, scanned writer
		direct.addValue("", value)
		text := must(json.Marshal(value))
		scanned.addJSON("", text)
		if direct.err != nil || scanned.err != nil || !slices.Equal(direct.tape, scanned.tape) {
			t.Fatalf("%s:\n%v %v\n%v %v", text, direct.tape, direct.err, scanned.tape, scanned.err)
		}
	}
}

func TestLimitsAndBadJSON(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("[", 1e6):                     "nested over 32 deep",
		"[" + strings.Repeat("1,", MaxValues) + "1]": "over 100000 values",
		`{"a":NaN}`: "not JSON", `{"a":1,}`: "not JSON", `[1 2]`: "not JSON", `"open`: "not JSON", ``: "not JSON",
	} {
		_, err := NewReader(&Vocabulary{}).AppendMove(simd.Sparse{}, json.RawMessage(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v; want %q", text, err, want)
		}
	}
}

// Whatever package json takes is read, and nothing makes the reader panic.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,{"b":"\"\u00e9"}],"seat":1,"seats":[[],{}]}`, ` [ true , null ] `, `{"a"`, `1e999`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _, err := Survey([]Decision{{View: data, Moves: [][]byte{data}}}, nil)
		if err != nil && json.Valid(data) && strings.Contains(err.Error(), "not JSON") {
			t.Errorf("%s: %v", data, err)
		}
	})
}

func TestDoubts(t *testing.T) {
	for want, news := range map[string]News{
		"":                  {Facts: 1000, View: []Met{{Name: "a=rare", Times: 5, New: true}, {Name: "b", Times: 500}}},
		`10% of the game's`: {Facts: 1000, Moves: []Met{{Name: "play=dragon", Times: 100, New: true}}},
		`"row" by position`: {Resized: []string{"row"}},
	} {
		if got := news.doubt(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}
