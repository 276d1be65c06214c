package datafile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
)

func show(n *Node) string {
	var children []string
	for _, child := range n.Children {
		children = append(children, strings.TrimPrefix(child.Key+":"+show(child), ":"))
	}
	inner := strings.Join(children, " ")
	return [...]string{Null: "~", Scalar: n.Text, List: "[" + inner + "]", Map: "{" + inner + "}"}[n.Kind]
}

var readable = []struct{ name, text, want string }{
	{"a.yaml", "a: 18446744073709551615\nb: 1e-5\nc: 010\nd: no\ne: '7'  \nf:\n", "{a:18446744073709551615 b:1e-5 c:010 d:no e:7 f:~}"},
	{"a.yaml", "---\na: &x {b: 1, c: [2, 3]}\n\n  # note\nd: {<<: *x, B: 4}\n---\n", "{a:{b:1 c:[2 3]} d:{B:4 c:[2 3]}}"},
	{"a.yml", "# nothing\n", "{}"},
	{"A.JSON", "{\n\t\"a\": 18446744073709551615,\n\t\"b\": [1e-5, true, null, {\"c\": \"\\ud83c\\udca1\"}]\n}", "{a:18446744073709551615 b:[1e-5 true ~ {c:🂡}]}"},
	{"a.yaml", "a: 'my\u00a0run' # caf\ufffd\u00a0\n", "{a:my\u00a0run}"},
	{"a.toml", "a = 9007199254740993\nb = 1e-5\n[[c]]\nd.e = 2_000\n", "{a:9007199254740993 b:1e-05 c:[{d:{e:2000}}]}"},
	{"a.toml", "a = 1 # caf\ufffd\n[b]\nc = 'x'\n", "{a:1 b:{c:x}}"},
}

func TestScalarsStayAsTyped(t *testing.T) {
	for _, test := range readable {
		root, err := Parse(test.name, []byte(test.text))
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
		} else if got := show(root); got != test.want {
			t.Errorf("%q reads as %s, want %s", test.text, got, test.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	const many = 100_000
	for _, test := range []struct{ name, text, want string }{
		{"a.yaml", "steps: 1\nseed: 2\nSteps: 3\n", `a.yaml, line 3: "Steps" is given twice, first on line 1`},
		{"a.json", "{\"a\": {\n\"b\": 1,\n\"b\": 2}}", `a.json, line 3: "b" is given twice, first on line 2`},
		{"a.toml", "seed = 1\nseed = 2\n", "seed is already defined"},
		{"a.toml", "seed = 1\nSeed = 2\n", `"seed" is given twice`},
		{"a.yaml", "ppo:\n\tbatch: 1\n", "line 2: it is indented with a tab"},
		{"a.yaml", "a: [1]\n\t\nb: 2\n", "line 2: it is indented with a tab"},
		{"a.yaml", "config:\n\u00a0\u00a0seed: 1\n", "line 2: it has a no-break space"},
		{"a.yaml", "# \u00a0\na:\u00a01\nb: 2\n", "line 2: it has a no-break space"},
		{"a.yaml", "a: b\u00a0# note\n", "line 1: it has a no-break space"},
		{"a.json", "{\n\u00a0\"a\": 1}", "line 2: it is not valid JSON: it has a no-break space"},
		{"a.toml", "a = 1\nb =\u00a02", "no-break space"},
		{"a.yaml", "init: caf\ufffd", "line 1: it has bytes that are not UTF-8"},
		{"a.json", "{\"a\": [\"caf\ufffd\"]}", "line 1: it has bytes that are not UTF-8"},
		{"a.yaml", "a\x00:\x00 \x001\x00", "UTF-16 without a byte-order mark"},
		{"a.json", "\x00{\x00}", "UTF-16 without a byte-order mark"},
		{"a.toml", "#\x00\n\x00a\x00=\x001\x00", "UTF-16 without a byte-order mark"},
		{"a.yaml", "```yaml\na: 1\n```\n", "line 1: it has a Markdown fence"},
		{"a.yaml.txt", "a: 1", "must end in .yaml, .yml, .json or .toml"},
		{"a.yaml", "a: 1\nb: [\n", "not valid YAML: line 2"},
		{"a.yaml", "a: 1\n---\na: 2\n", "line 3: a second YAML document"},
		{"a.yaml", " \n", "a.yaml is empty"},
		{"a.yaml", strings.Repeat("k", 101) + ": 1", "is too long"},
		{"a.yaml", "steps:2M", "keys with values"},
		{"a.yaml", "[a]: 1", "plain name"},
		{"a.yaml", "<<: 1", "merges only"},
		{"a.json", "{\n\"a\": 1,\n}", "line 3: it is not valid JSON"},
		{"a.json", "{} {}", "not valid JSON"},
		{"a.toml", "a = 1\nb = 0,001\n", "line 2: it is not valid TOML"},
		{"a.yaml", laughs, "too many values"},
		{"a.yaml", "a: &a [*a]", "nested too deeply"},
		{"a.yaml", "a: &a " + strings.Repeat("x", many) + "\nb: [" + strings.Repeat("*a,", 1000) + "]", "too large"},
		{"a.yaml", "a: " + strings.Repeat("[", many), "depth"},
		{"a.json", strings.Repeat("[", 20) + strings.Repeat("]", 20), "nested too deeply"},
		{"a.json", strings.Repeat("[", many), "depth"},
		{"a.toml", strings.Repeat("a.", 20) + "a = 1", "nested too deeply"},
		{"a.toml", "a = " + strings.Repeat("[", many), "too many keys"},
	} {
		if _, err := Parse(test.name, []byte(test.text)); !input.IsBad(err) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", input.Quote(test.text), err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range readable {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.yaml", "a.json", "a.toml"} {
			if root, err := Parse(name, []byte(text)); err != nil && !input.IsBad(err) || err == nil && root.Kind != Map {
				t.Errorf("%s: got %v, %v", name, root, err)
			}
		}
	})
}
