package viewjson

import (
	"cmp"
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// form is how a Go type looks in JSON. The decoder and the schema both go by it.
type form uint8

const (
	other form = iota // left to encoding/json
	text
	boolean
	integer
	number
	list
	object
)

func formOf(t reflect.Type) form {
	pointer := reflect.PointerTo(t)
	switch zero := reflect.Zero(t); {
	case pointer.Implements(reflect.TypeFor[json.Unmarshaler]()):
		return other
	case pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()), t.Kind() == reflect.String:
		return text
	case t.Kind() == reflect.Bool:
		return boolean
	case zero.CanInt(), zero.CanUint():
		return integer
	case zero.CanFloat():
		return number
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && formOf(t.Elem()) == integer:
		return other // base64
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return list
	case t.Kind() == reflect.Struct:
		return object
	}
	return other
}

// bounds returns the range of an integer type, as far as every JSON reader keeps it exact.
func bounds(t reflect.Type) (low, high int64) {
	const exactBits = 53
	if reflect.Zero(t).CanUint() {
		return 0, 1<<min(t.Bits(), exactBits) - 1
	}
	high = 1<<min(t.Bits()-1, exactBits) - 1
	return -high - 1, high
}

// enumNames lists the names of a uint8 whose MarshalText fails past its last value.
// For any other type it returns nil.
func enumNames(t reflect.Type) (names []string) {
	v := reflect.New(t)
	marshaler, ok := v.Interface().(encoding.TextMarshaler)
	if !ok || t.Kind() != reflect.Uint8 {
		return nil
	}
	for i := range uint64(math.MaxUint8 + 1) {
		v.Elem().SetUint(i)
		name, err := marshaler.MarshalText()
		if err != nil {
			break
		}
		names = append(names, string(name))
	}
	return names
}

// field is a member of a JSON object.
type field struct {
	name     string
	index    []int // for reflect.Value.FieldByIndex
	typ      reflect.Type
	optional bool // it is left out when it is zero
	quoted   bool // it has the tag option "string"
}

var knownFields sync.Map // from reflect.Type to []field

// fieldsOf lists the JSON members of a struct, those of embedded structs among them.
func fieldsOf(t reflect.Type) []field {
	if known, ok := knownFields.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		tag := strings.Split(f.Tag.Get("json"), ",")
		has := func(option string) bool { return slices.Contains(tag[1:], option) }
		switch {
		case f.Tag.Get("json") == "-":
		case f.Anonymous && tag[0] == "" && f.Type.Kind() == reflect.Struct:
			for _, inner := range fieldsOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				fields = append(fields, inner)
			}
		case f.IsExported():
			fields = append(fields, field{cmp.Or(tag[0], f.Name), f.Index, f.Type, has("omitempty") || has("omitzero"), has("string")})
		}
	}
	knownFields.Store(t, fields)
	return fields
}
