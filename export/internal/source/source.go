// Package source writes a policy as one file of C, C# or JavaScript, and a program that checks it.
package source

import (
	"bytes"
	"embed"
	"encoding/binary"
	"slices"
	"strings"
	"text/template"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/nn"
)

//go:embed templates
var folder embed.FS

var templates = template.Must(template.New("").Funcs(literals).ParseFS(folder, "templates/*"))

// Policy is what the templates read. Of its text only Name may stand outside a string literal.
type Policy struct {
	policy.Info
	Name      string // like easy_policy: lower-case words, joined by underscores
	Actions   []string
	Facts     *facts.Vocabulary // in place of those, if the game has no encoder
	Tolerance float64
	Net       *nn.Net
}

// Files returns the policy and its check in a language: "c", "csharp" or "js". With Facts it is not "c".
func (p Policy) Files(language string) (files []atomicfile.File, _ error) {
	csharp, js := "Policy.cs", "policy.mjs"
	if p.Facts != nil {
		csharp, js = "Moves.cs", "moves.mjs"
	}
	for _, f := range map[string][]struct{ template, name string }{
		"c":      {{"policy.h", p.Name + ".h"}, {"check.c", "check.c"}},
		"csharp": {{csharp, p.Class() + ".cs"}, {"Check.cs", "Check.cs"}},
		"js":     {{js, p.Name + ".mjs"}, {"check.mjs", "check.mjs"}},
	}[language] {
		var text bytes.Buffer
		if err := templates.ExecuteTemplate(&text, f.template+".tmpl", p); err != nil {
			return nil, err
		}
		files = append(files, atomicfile.File{Name: f.name, Data: text.Bytes()})
	}
	return files, nil
}

// Macro is the name as in EASY_POLICY.
func (p Policy) Macro() string { return strings.ToUpper(p.Name) }

// Class is the name as in EasyPolicy.
func (p Policy) Class() (name string) {
	for word := range strings.SplitSeq(p.Name, "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// Widest is the width of the widest hidden layer.
func (p Policy) Widest() int { return slices.Max(p.Hidden) }

// Rows returns the weights as little-endian float32, laid out so that an input of 0 or an illegal
// action leaves a whole row unread. Each hidden layer has a row for each of its inputs, and then
// one of biases. Then each action has a row that ends in its bias, and last the value has one.
func (p Policy) Rows() (rows [][]byte) {
	add := func(numbers ...[]float32) {
		row, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(numbers...)) // which takes any []float32
		rows = append(rows, row)
	}
	width := p.Net.Inputs
	for i, layer := range p.Net.Trunk {
		for input := range width {
			add(layer.W.Row(input)[:p.Hidden[i]])
		}
		width = p.Hidden[i]
		add(layer.B[:width])
	}
	for output := range p.Net.Actions + 1 {
		add(p.Net.Head.W.Row(output)[:width], p.Net.Head.B[output:][:1])
	}
	return rows
}

// Weights is the rows in one run.
func (p Policy) Weights() []byte { return slices.Concat(p.Rows()...) }
