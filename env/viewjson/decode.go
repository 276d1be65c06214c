// Package viewjson reads views that come from outside, and describes them in JSON Schema.
package viewjson

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// MaxBytes is the size limit of a view in JSON.
const MaxBytes = 256 << 10

// Decode returns the view of the game that data holds, under whatever rules. Any error is bad
// input, and names the field that is unknown, missing, repeated, of the wrong type, or impossible.
func Decode(g env.Game, data []byte) (env.View, error) {
	v := g.NewView()
	if err := decode(v, data); err != nil {
		return nil, input.Errorf("view: %w", err)
	}
	return v, nil
}

func decode(v env.View, data []byte) error {
	if len(data) > MaxBytes {
		return fmt.Errorf("it has %d bytes; the limit is %d", len(data), MaxBytes)
	}
	data = textfile.Decode(data)
	// After this check of the whole text, reading a token cannot fail.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		return fmt.Errorf("it is not valid JSON at byte %d: %w", bad.Offset, textfile.Explain(data, bad))
	}
	d := decoder{json.NewDecoder(bytes.NewReader(data))}
	d.UseNumber()
	if err := d.value(reflect.ValueOf(v).Elem(), ""); err != nil {
		return err
	}
	return v.Validate()
}

// path is a place in a view, like "seats[1].cash".
type path string

func (p path) member(name string) path { return path(strings.TrimPrefix(string(p)+"."+name, ".")) }
func (p path) item(i int) path         { return path(fmt.Sprintf("%s[%d]", string(p), i)) }

func (p path) String() string {
	if p == "" {
		return "it"
	}
	return string(p)
}

// decoder goes token by token, since json.Unmarshal passes over missing and repeated fields,
// nulls, and arrays of the wrong length.
type decoder struct{ *json.Decoder }

func (d decoder) next() json.Token {
	token, _ := d.Token()
	return token
}

func (d decoder) value(dst reflect.Value, at path) error {
	form := formOf(dst.Type())
	if form == other {
		return within(at, d.Decode(dst.Addr().Interface()))
	}
	token := d.next()
	switch token := token.(type) {
	case json.Delim:
		if token == '{' && form == object {
			return d.object(dst, at)
		}
		if token == '[' && form == list {
			return d.list(dst, at)
		}
	case nil:
		if form == list && dst.Kind() == reflect.Slice { // as Go writes an empty one
			dst.SetZero()
			return nil
		}
	case bool:
		if form == boolean {
			dst.SetBool(token)
			return nil
		}
	case string:
		if form == text {
			return within(at, setText(dst, token))
		}
	case json.Number:
		if setNumber(dst, form, token) {
			return nil
		}
	}
	return fmt.Errorf("%s is %s; it must be %s", at, describeToken(token), describeType(dst.Type()))
}

func within(at path, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	return nil
}

func setText(dst reflect.Value, s string) error {
	if u, ok := dst.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return u.UnmarshalText([]byte(s))
	}
	dst.SetString(s)
	return nil
}

// setNumber reports whether dst can hold n. As in JSON Schema, 2.0 is a whole number.
func setNumber(dst reflect.Value, f form, n json.Number) bool {
	x, err := n.Float64()
	if err == nil && f == number && !dst.OverflowFloat(x) {
		dst.SetFloat(x)
		return true
	}
	if err != nil || f != integer || x != math.Trunc(x) {
		return false
	}
	if low, high := bounds(dst.Type()); x < float64(low) || x > float64(high) {
		return false
	}
	dst.Set(reflect.ValueOf(x).Convert(dst.Type()))
	return true
}

func (d decoder) list(dst reflect.Value, at path) error {
	items := reflect.New(reflect.SliceOf(dst.Type().Elem())).Elem()
	items.Grow(1) // so that [] is not written back as null
	for i := 0; d.More(); i++ {
		items.Grow(1)
		items.SetLen(i + 1)
		if err := d.value(items.Index(i), at.item(i)); err != nil {
			return err
		}
	}
	d.next()
	switch {
	case dst.Kind() == reflect.Slice:
		dst.Set(items)
	case items.Len() == dst.Len():
		reflect.Copy(dst, items)
	default:
		return fmt.Errorf("%s has %d entries; it must have %d", at, items.Len(), dst.Len())
	}
	return nil
}

func (d decoder) object(dst reflect.Value, at path) error {
	fields := fieldsOf(dst.Type())
	seen := make([]bool, len(fields))
	for d.More() {
		name, _ := d.next().(string)
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		if i < 0 {
			return unknownField(at, name, fields)
		}
		if seen[i] {
			return fmt.Errorf("%s is given twice", at.member(name))
		}
		seen[i] = true
		read := d.value
		if fields[i].quoted {
			read = d.quoted
		}
		if err := read(dst.FieldByIndex(fields[i].index), at.member(name)); err != nil {
			return err
		}
	}
	d.next()
	for i, f := range fields {
		if !seen[i] && !f.optional {
			return fmt.Errorf("%s is missing; it must be %s", at.member(f.name), describeType(f.typ))
		}
	}
	return nil
}

// quoted reads a value that is wrapped in a string.
func (d decoder) quoted(dst reflect.Value, at path) error {
	var inner string
	if err := d.value(reflect.ValueOf(&inner).Elem(), at); err != nil {
		return err
	}
	return within(at, json.Unmarshal([]byte(inner), dst.Addr().Interface()))
}

func unknownField(at path, name string, fields []field) error {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return fmt.Errorf("field %s is not known%s", input.Quote(string(at.member(name))), input.Suggest(name, names))
}

func describeToken(token json.Token) string {
	switch token {
	case nil:
		return "null"
	case json.Delim('{'):
		return "an object"
	case json.Delim('['):
		return "a list"
	}
	if s, ok := token.(string); ok {
		return input.Quote(s)
	}
	return fmt.Sprintf("%.30s", fmt.Sprint(token))
}

func describeType(t reflect.Type) string {
	if names := enumNames(t); names != nil {
		return "one of the strings " + strings.Join(names, ", ")
	}
	f := formOf(t)
	if f == integer && t.Bits() < 64 {
		low, high := bounds(t)
		return fmt.Sprintf("a whole number from %d to %d", low, high)
	}
	return [...]string{
		other: "given", text: "a string", boolean: "true or false", integer: "a whole number of up to 15 digits",
		number: "a finite number", list: "a list", object: "an object",
	}[f]
}
