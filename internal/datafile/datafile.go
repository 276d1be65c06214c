// Package datafile reads a YAML, JSON or TOML file into one kind of tree.
//
// Every scalar stays the text that was typed, for package input to read. So a 64-bit seed is not
// rounded, 1e-5 is not a string, 010 is not octal and "no" is not false, whatever the format says.
package datafile

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// The limits on a file. Those on its tree count a YAML alias as all that it stands for.
const (
	maxBytes = 512 << 10
	maxDepth = 16
	maxNodes = 50_000
	maxText  = 8 * maxBytes
	maxKey   = 100 // bytes; readers repeat a key in the dotted name of all that is under it
)

// Kind is what a Node holds.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota // nothing follows the key
	Scalar
	List
	Map
)

// Node is one value in a file.
type Node struct {
	Kind     Kind
	Key      string  // its key, if it is in a Map
	Text     string  // of a Scalar
	Children []*Node // of a List or a Map; no two keys fold alike
	File     string
	Line     int  // 0 if it is not known
	Joined   bool // in a YAML list, only a comma stands between it and the item before
}

// Errorf returns an error of bad input that starts with the node's file and line.
func (n *Node) Errorf(format string, args ...any) error {
	place := n.File
	if n.Line > 0 {
		place = fmt.Sprintf("%s, line %d", n.File, n.Line)
	}
	return input.Errorf("%s: %w", place, fmt.Errorf(format, args...))
}

// Read returns the Map that a file holds. The name's extension gives the format.
func Read(path string) (*Node, error) {
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

var formats = map[string]func(*builder) (*Node, error){
	".yaml": (*builder).yaml, ".yml": (*builder).yaml, ".json": (*builder).json, ".toml": (*builder).toml,
}

// Parse is [Read] for decoded text that is at hand.
func Parse(name string, text []byte) (*Node, error) {
	format := formats[strings.ToLower(filepath.Ext(name))]
	if format == nil {
		return nil, input.Errorf("%s: its extension gives no format: the name must end in .yaml, .yml, .json or .toml", name)
	}
	if len(bytes.TrimSpace(text)) == 0 { // more likely a failed save than a wish for the defaults
		return nil, input.Errorf("%s is empty", name)
	}
	root, err := format(&builder{file: name, source: text})
	switch {
	case err != nil:
		return nil, err
	case root.Kind == Null:
		root.Kind = Map
	case root.Kind != Map:
		return nil, root.Errorf("it must hold keys with values, like \"steps: 2M\"")
	}
	return root, root.check()
}

func (n *Node) check() error {
	seen := Once{}
	for _, child := range n.Children {
		if len(child.Key) > maxKey {
			return child.Errorf("the key %s is too long: the limit is %d bytes", input.Quote(child.Key), maxKey)
		}
		if strings.Contains(child.Key+child.Text, "\ufffd") {
			return child.Errorf("%w", textfile.Flaw([]byte(child.Key+child.Text)))
		}
		if n.Kind == Map {
			if err := seen.Add(child.Key, child); err != nil {
				return err
			}
		}
		if err := child.check(); err != nil {
			return err
		}
	}
	return nil
}

// Once finds a key that is given twice, however it is spelt.
type Once map[string]*Node

// Add notes that n has this key, and returns an error if an earlier node had it.
func (o Once) Add(key string, n *Node) error {
	first, twice := o[input.Fold(key)]
	switch {
	case !twice:
		o[input.Fold(key)] = n
		return nil
	case first.Line > 0:
		return n.Errorf("%s is given twice, first on line %d", input.Quote(key), first.Line)
	}
	return n.Errorf("%s is given twice", input.Quote(key))
}

// builder makes the nodes of one file, within the limits.
type builder struct {
	file        string
	source      []byte
	nodes, text int
}

func (b *builder) at(line int) *Node { return &Node{File: b.file, Line: line} }

// node returns a new Null node.
func (b *builder) node(line, depth int) (*Node, error) {
	n := b.at(line)
	b.nodes++
	switch {
	case depth > maxDepth:
		return nil, n.Errorf("it is nested too deeply: the limit is %d levels", maxDepth)
	case b.nodes > maxNodes:
		return nil, n.Errorf("it has too many values, with any aliases written out: the limit is %d", maxNodes)
	case b.text > maxText:
		return nil, n.Errorf("it is too large with its aliases written out: the limit is %d bytes", maxText)
	}
	return n, nil
}
