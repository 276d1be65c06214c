package datafile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

func (b *builder) yaml() (*Node, error) {
	root := b.at(0)
	for documents := yaml.NewDecoder(bytes.NewReader(b.source)); ; {
		var document yaml.Node
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, b.invalidYAML(strings.TrimPrefix(err.Error(), "yaml: "))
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

// invalidYAML puts a likely cause before the parser's reason, which seldom points to it.
func (b *builder) invalidYAML(reason string) error {
	for i, line := range bytes.Split(b.source, []byte("\n")) {
		line, _, _ = bytes.Cut(line, []byte("#"))
		cause := textfile.Flaw(line)
		switch {
		case cause != nil:
		case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
			cause = errors.New("it is indented with a tab, and YAML takes only spaces, even on a blank line or before a comment")
		case bytes.HasPrefix(line, []byte("%YAML 1.2")):
			cause = errors.New(`the line "%YAML 1.2" is not understood: remove it, which changes no value`)
		case bytes.HasPrefix(line, []byte("```")):
			cause = errors.New("it has a Markdown fence: remove the lines that start with ```")
		default:
			continue
		}
		return b.at(i+1).Errorf("%w (it is not valid YAML: %s)", cause, reason)
	}
	return b.at(0).Errorf("it is not valid YAML: %s", reason)
}

// checkUnquoted refuses a no-break space outside quotes. YAML takes it for a letter, so a key that
// looks indented would land in another group.
func (b *builder) checkUnquoted(y *yaml.Node) error {
	if y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 && strings.Contains(y.Value, "\u00a0") {
		return b.at(y.Line).Errorf("%w", textfile.Flaw([]byte(y.Value)))
	}
	return nil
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
	return n, b.checkUnquoted(y)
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
		switch err := cmp.Or(b.checkUnquoted(key), err); {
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
