package datafile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/trashgym/trashgym/internal/textfile"
)

func (b *builder) json() (*Node, error) {
	// Only a check of the whole text says where a fault is. After it, tokens cannot fail.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(b.source, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(b.source[:max(0, bad.Offset-1)], []byte("\n"))
		return nil, b.at(line).Errorf("it is not valid JSON: %w", textfile.Explain(b.source, bad))
	}
	r := jsonReader{builder: b, tokens: json.NewDecoder(bytes.NewReader(b.source)), line: 1}
	r.tokens.UseNumber()
	return r.value(0)
}

// jsonReader goes token by token, since Unmarshal would hide a key that is given twice.
type jsonReader struct {
	*builder
	tokens *json.Decoder
	offset int64 // the end of the last token
	line   int   // and its line
}

func (r *jsonReader) next() json.Token {
	token, _ := r.tokens.Token()
	r.line += bytes.Count(r.source[r.offset:r.tokens.InputOffset()], []byte("\n"))
	r.offset = r.tokens.InputOffset()
	return token
}

func (r *jsonReader) value(depth int) (*Node, error) {
	token := r.next()
	n, err := r.node(r.line, depth)
	if err != nil || token == nil {
		return n, err
	}
	switch token {
	case json.Delim('{'):
		n.Kind = Map
	case json.Delim('['):
		n.Kind = List
	default:
		n.Kind, n.Text = Scalar, fmt.Sprint(token)
		return n, nil
	}
	for r.tokens.More() {
		key := ""
		if n.Kind == Map {
			key = fmt.Sprint(r.next())
		}
		child, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		child.Key = key
		n.Children = append(n.Children, child)
	}
	r.next() // the closing bracket
	return n, nil
}
