package datafile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trashgym/trashgym/internal/input"
)

var tabIndent = regexp.MustCompile(`(?m)^ *\t[ \t]*[^\s#]`)

func (b *builder) yaml(text []byte) (*Node, error) {
	root := b.at(0)
	for documents := yaml.NewDecoder(bytes.NewReader(blankLine.ReplaceAll(text, []byte("$1")))); ; {
		var document yaml.Node
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			if at := tabIndent.FindIndex(text); at != nil {
				return nil, b.at(lineAt(text, at[0])).Errorf("it is indented with a tab, and YAML takes only spaces")
			}
			if at := bytes.Index(text, []byte("%YAML 1.2")); at >= 0 && strings.Contains(err.Error(), "incompatible") {
				return nil, b.at(lineAt(text, at)).Errorf("the line \"%%YAML 1.2\" is not understood: remove it, which changes no value")
			}
			return nil, b.at(0).Errorf("it is not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		}
		n, err := b.fromYAML(document.Content[0], 0)
		switch {
		case err != nil:
			return nil, err
		case root.Kind == Null:
			root = n
		case n.Kind != Null:
			return nil, n.Errorf("a second YAML document starts here; remove the --- before it")
		}
	}
}

// blankLine matches a line of only space or a comment, in which a tab is harmless but YAML refuses it.
var blankLine = regexp.MustCompile(`(?m)^ *\t[ \t]*(#.*)?$`)

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

func (b *builder) fromYAML(y *yaml.Node, depth int) (*Node, error) {
	line := y.Line
	if y.Kind == yaml.AliasNode {
		y = y.Alias
	}
	b.text += len(y.Value)
	n, err := b.node(line, depth)
	switch {
	case err != nil:
		return nil, err
	case y.Kind == yaml.MappingNode:
		return n, b.fillMap(n, y.Content, depth+1)
	case y.Kind == yaml.SequenceNode:
		n.Kind = List
		for i, item := range y.Content {
			child, err := b.fromYAML(item, depth+1)
			if err != nil {
				return nil, err
			}
			if i > 0 {
				before := y.Content[i-1]
				child.Joined = item.Line == before.Line && item.Column == before.Column+len(before.Value)+1
			}
			n.Children = append(n.Children, child)
		}
	case y.ShortTag() != "!!null":
		n.Kind, n.Text = Scalar, y.Value
	}
	return n, nil
}

// fillMap adds keys and values to n, and then what a merge key (<<) brings that n lacks.
func (b *builder) fillMap(n *Node, pairs []*yaml.Node, depth int) error {
	n.Kind = Map
	var merged []*Node
	own := map[string]bool{}
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i]
		b.text += len(key.Value)
		child, err := b.fromYAML(pairs[i+1], depth)
		switch {
		case err != nil:
			return err
		case key.Kind != yaml.ScalarNode:
			return child.Errorf("a key must be a plain name")
		case key.ShortTag() == "!!merge" && child.Kind == List:
			merged = append(merged, child.Children...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, child)
		default:
			child.Key, child.Line = key.Value, key.Line
			n.Children, own[input.Fold(child.Key)] = append(n.Children, child), true
		}
	}
	for _, source := range merged {
		if source.Kind != Map {
			return source.Errorf("<< merges only keys with values")
		}
		for _, child := range source.Children {
			if key := input.Fold(child.Key); !own[key] {
				n.Children, own[key] = append(n.Children, child), true
			}
		}
	}
	return nil
}
