package datafile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/trashgym/trashgym/internal/textfile"
)

// maxTOMLMarks bounds the marks that open a key, table or list. The TOML parser has no limits of
// its own: it recurses on nesting, and takes time in the square of the number of keys.
const maxTOMLMarks = 10_000

// toml gives nodes without lines, and keys in alphabetical order. TOML's own numbers are exact up
// to 2^63; a larger seed needs quotes.
func (b *builder) toml() (*Node, error) {
	marks := 0
	for _, c := range b.source {
		if strings.IndexByte("=.[{", c) >= 0 {
			marks++
		}
	}
	if marks > maxTOMLMarks {
		return nil, b.at(0).Errorf("it has too many keys, tables and lists: the limit for TOML is %d", maxTOMLMarks)
	}
	var root map[string]any
	if err := toml.Unmarshal(b.source, &root); err != nil {
		reason := strings.TrimPrefix(err.Error(), "toml: ")
		bad, ok := errors.AsType[*toml.DecodeError](err)
		if !ok {
			return nil, b.at(0).Errorf("it is not valid TOML: %s", reason)
		}
		line, _ := bad.Position()
		hint := cmp.Or(textfile.Flaw(bytes.Split(b.source, []byte("\n"))[line-1]), errors.New(`put quotes round any value but a plain number, like "2M"`))
		return nil, b.at(line).Errorf("it is not valid TOML: %s (%w)", reason, hint)
	}
	return b.fromTOML("", root, 0)
}

func (b *builder) fromTOML(key string, value any, depth int) (*Node, error) {
	n, err := b.node(0, depth)
	if err != nil {
		return nil, err
	}
	n.Key = key
	switch value := value.(type) {
	case map[string]any:
		n.Kind = Map
		for _, key := range slices.Sorted(maps.Keys(value)) {
			child, bad := b.fromTOML(key, value[key], depth+1)
			n.Children, err = append(n.Children, child), cmp.Or(err, bad)
		}
	case []any:
		n.Kind = List
		for _, item := range value {
			child, bad := b.fromTOML("", item, depth+1)
			n.Children, err = append(n.Children, child), cmp.Or(err, bad)
		}
	case float64: // 500.000 keeps its spelling, which is no plain whole number
		n.Kind, n.Text = Scalar, fmt.Sprint(value)
		if typed := fmt.Sprintf("%.3f", value); value == math.Trunc(value) && bytes.Contains(b.source, []byte(typed)) {
			n.Text = typed
		}
	default:
		n.Kind, n.Text = Scalar, fmt.Sprint(value)
	}
	return n, err
}
