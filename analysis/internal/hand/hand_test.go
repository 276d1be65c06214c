package hand

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
)

type jsonView struct {
	env.View
	text string
}

func (v jsonView) WrappedView() any { return json.RawMessage(v.text) }

// viewsOf takes the openings of seats 0 and 1 in turn, with a bar between them.
func viewsOf(t *testing.T, text string) (views []sampledView) {
	for i, part := range strings.Split(text, "|") {
		v := sampledView{seat: i % 2, opening: true}
		if err := json.Unmarshal([]byte(part), &v.value); err != nil {
			t.Fatal(part, err)
		}
		views = append(views, v)
	}
	return views
}

func TestTheOwnHandIsFoundAndNamed(t *testing.T) {
	for _, c := range []struct {
		views, text string
		want        Hand // in the second view, which is seat 1's; nil if there is no hand
	}{
		{`{"hand":["a"]}|{"hand":["b","b",null,"c"]}`, "", Hand{"b": 2, "c": 1}},
		{`{"Hand":[1,2,3]}|{"Hand":[0,2,2]}`, "", Hand{"0": 1, "2": 2}},
		{`{"hand":[1,2,0]}|{"hand":[0,2,1]}`, "", Hand{"hand[1]": 2, "hand[2]": 1}},
		{`{"hand":{"a":1}}|{"hand":{"a":0,"b":2}}`, "", Hand{"b": 2}},
		{`{"hand":{"a":true}}|{"hand":{"a":false,"b":true}}`, "", Hand{"b": 1}},
		{`{"hand":"K"}|{"hand":"Q"}`, "", Hand{"Q": 1}},
		{`{"hand":[]}|{"hand":[{"id":7,"name":"elf"},{"id":8,"name":"elf"}]}`, "", Hand{"elf": 2}},
		{`{"hand":[]}|{"hand":[{"id":"c7","rank":3,"suit":"h"},["s",2]]}`, "", Hand{"rank=3 suit=h": 1, "s 2": 1}},
		{`{"hand":[]}|{"hand":[{"id":"elf","cost":3},{"id":4}]}`, "", Hand{"elf": 1, "4": 1}},
		{`{"hand":[]}|{"hand":[{"uid":9,"type":"orc"}]}`, "", Hand{"orc": 1}},
		{`{"hand":[]}|{"hand":[{"rank":3,"suit":"h"},{"rank":3,"suit":"s"}]}`, "hand[].rank", Hand{"3": 2}},
		{`{"hand":{}}|{"hand":{"c1":{"name":"elf"},"c2":{"name":"elf"}}}`, "", Hand{"elf": 2}},
		{`{"hand":{}}|{"hand":{"red":[1],"blue":[1]}}`, "", Hand{"red 1": 1, "blue 1": 1}},
		{`{"hand":{}}|{"hand":{"cards":["a"],"size":1}}`, "", Hand{"a": 1}},

		{`{"he":{"hand":["a"]},"me":{"hand":["b"]}}|{"he":{"hand":["c"]},"me":{"hand":["d"]}}`, "", Hand{"d": 1}},
		{`{"p":[{"hand":["a"]},{"hand":["b"]}]}|{"p":[{"hand":["c"]},{"hand":["d"]}]}`, "", Hand{"d": 1}},
		{`{"p":[{"hand":["a"]},{"hand":["b"]}]}|{"p":[{"hand":["c"]},{"hand":["d"]}]}`, "p[0].hand", Hand{"d": 1}},
		{`{"p":[{"hand":["a"]},{"hand":1}]}|{"p":[{"hand":["c"]},{"hand":1}]}`, "", Hand{"c": 1}},
		{`{"p1":{"hand":["a"]},"p2":{"hand":["b"]}}|{"p1":{"hand":["c"]},"p2":{"hand":["d"]}}`, "", Hand{"d": 1}},
		{`{"hands":{"0":["a"],"1":["?"]}}|{"hands":{"0":["?"],"1":["d"]}}`, "", Hand{"d": 1}},
		{`{"hand":{"me":["a"],"me+1":["b"]}}|{"hand":{"me":["c"],"me+1":["d"]}}`, "", Hand{"c": 1}},
		{`{"hand":[["a"],["b"]]}|{"hand":[["c"],["d"]]}`, "hand[seat]", Hand{"d": 1}},
		{`{"hand":["a","b","c"]}|{"hand":["d","e","f"]}`, "hand", Hand{"d": 1, "e": 1, "f": 1}},
		{`{"G":{"hand":["a","b"]}}|{"G":{"hand":["c","c"]}}`, "", Hand{"c": 2}},
		{`{"hands":[["a"],["b"]]}|{"hands":[["c"],["d"]]}`, "", Hand{"d": 1}},
		{`{"hands":[["a"],[]]}|{"hands":[["c"],[]]}`, "", Hand{"c": 1}},
		{`{"hand":[],"G":{"kept":["a"]}}|{"hand":["b"],"G":{"kept":["c"]}}`, "kept", Hand{"c": 1}},
		{`{"opponent":{"hand":["a"]},"player":{"hand":["b"]}}|{"opponent":{"hand":["c"]},"player":{"hand":["d"]}}`, "", Hand{"d": 1}},
		{`{"hands":[["?"],["a","b","c"]]}|{"hands":[["d","e","f"],["?"]]}`, "", Hand{"?": 1}},

		{`{"hand":3}|{"hand":4}`, "", nil},
		{`{"hand":"none"}|{"hand":"J"}`, "", nil},
		{`{"hand":{"total":17,"soft":true}}|{"hand":{"total":12,"soft":false}}`, "", nil},
		{`{"shorthand":["a"]}|null`, "hand", nil},
		{`[1,2]|"hand"`, "", nil},
	} {
		var got Hand
		if r := choose(viewsOf(t, c.views), c.text); r != nil {
			var err error
			got, err = r.Read(jsonView{text: strings.Split(c.views, "|")[1]}, 1)
			if err != nil {
				t.Fatal(err)
			}
		}
		if !maps.Equal(got, c.want) || (got == nil) != (c.want == nil) {
			t.Errorf("%s with %q gives %v, want %v", c.views, c.text, got, c.want)
		}
	}
}
