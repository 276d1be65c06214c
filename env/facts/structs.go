package facts

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// adder puts a Go value on a tape, just as its JSON would be.
type adder func(w *writer, key string, v reflect.Value)

var adders sync.Map // by reflect.Type

// addValue adds any Go value.
func (w *writer) addValue(key string, value any) {
	switch value := value.(type) {
	case nil:
		w.add(key, nothing)
	case json.RawMessage:
		w.addJSON(key, value)
	case *json.RawMessage:
		w.addJSON(key, *value)
	default:
		v := reflect.ValueOf(value)
		adderOf(v.Type())(w, key, v)
	}
}

func adderOf(t reflect.Type) adder {
	if known, ok := adders.Load(t); ok {
		return known.(adder)
	}
	made := newAdder(t, nil)
	adders.Store(t, made)
	return made
}

func marshals(t reflect.Type) bool {
	t = reflect.PointerTo(t)
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// newAdder reads the usual types directly, and leaves the rest to package json. Within lists the types that hold t.
func newAdder(t reflect.Type, within []reflect.Type) adder {
	if slices.Contains(within, t) {
		return addMarshaled
	}
	within = append(slices.Clip(within), t)
	zero := reflect.Zero(t)
	switch {
	case marshals(t) && t.Size() == 1 && (zero.CanInt() || zero.CanUint()):
		return newEnumAdder(t)
	case marshals(t), t == reflect.TypeFor[json.Number]():
		return addMarshaled
	case zero.CanInt():
		return func(w *writer, key string, v reflect.Value) { w.addNumber(key, float64(v.Int())) }
	case zero.CanUint():
		return func(w *writer, key string, v reflect.Value) { w.addNumber(key, float64(v.Uint())) }
	}
	switch t.Kind() {
	case reflect.Float64:
		return func(w *writer, key string, v reflect.Value) { w.addNumber(key, v.Float()) }
	case reflect.Bool:
		return func(w *writer, key string, v reflect.Value) { w.addFlag(key, v.Bool()) }
	case reflect.String:
		return func(w *writer, key string, v reflect.Value) { w.addText(key, v.String()) }
	case reflect.Interface:
		return func(w *writer, key string, v reflect.Value) { w.addValue(key, v.Interface()) }
	case reflect.Pointer:
		return newPointerAdder(newAdder(t.Elem(), within))
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Array || t.Elem().Kind() != reflect.Uint8 || marshals(t.Elem()) { // not base64
			return newListAdder(newAdder(t.Elem(), within))
		}
	case reflect.Struct:
		if fields, plain := plainFields(t, within); plain {
			return newStructAdder(fields)
		}
	}
	return addMarshaled
}

func addMarshaled(w *writer, key string, v reflect.Value) {
	if v.CanAddr() {
		v = v.Addr()
	}
	data, err := json.Marshal(v.Interface())
	if err != nil {
		w.err = cmp.Or(w.err, err)
	}
	w.addJSON(key, data)
}

// newEnumAdder marshals each value of a type of one byte just once.
func newEnumAdder(t reflect.Type) adder {
	var known [256]atomic.Pointer[token]
	signed := reflect.Zero(t).CanInt()
	return func(w *writer, key string, v reflect.Value) {
		var place *atomic.Pointer[token]
		if signed {
			place = &known[uint8(v.Int())]
		} else {
			place = &known[v.Uint()]
		}
		if one := place.Load(); one != nil {
			t := w.add(key, one.kind)
			t.text, t.number = one.text, one.number
			return
		}
		before := len(w.tape)
		addMarshaled(w, key, v)
		if w.err == nil && len(w.tape) == before+1 {
			place.Store(new(w.tape[before]))
		}
	}
}

func newPointerAdder(target adder) adder {
	return func(w *writer, key string, v reflect.Value) {
		if v.IsNil() {
			w.add(key, nothing)
		} else {
			target(w, key, v.Elem())
		}
	}
}

func newListAdder(item adder) adder {
	return func(w *writer, key string, v reflect.Value) {
		if v.Kind() == reflect.Slice && v.IsNil() {
			w.add(key, nothing)
			return
		}
		place, n := w.open(key, list), v.Len()
		for i := 0; i < n && w.err == nil; i++ {
			item(w, "", v.Index(i))
		}
		w.close(place, n)
	}
}

// field is a member of a struct's JSON.
type field struct {
	key   string
	index []int
	add   adder
	omit  func(reflect.Value) bool // nil if it is always there
}

// plainFields lists a struct's fields, unless it needs the finer points of package json.
func plainFields(t reflect.Type, within []reflect.Type) (fields []field, plain bool) {
	for f := range t.Fields() {
		key, option, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Tag.Get("json") == "-", !f.IsExported() && !f.Anonymous:
		case f.Anonymous && key == "" && f.Type.Kind() == reflect.Struct:
			inner, plain := plainFields(f.Type, within)
			if !plain {
				return nil, false
			}
			for _, one := range inner {
				one.index = slices.Concat(f.Index, one.index)
				fields = append(fields, one)
			}
		case f.Anonymous, option != "" && option != "omitempty":
			return nil, false
		default:
			one := field{key: cmp.Or(key, f.Name), index: f.Index, add: newAdder(f.Type, within)}
			if option != "" {
				one.omit = isEmpty
			}
			fields = append(fields, one)
		}
	}
	keys := map[string]bool{}
	for _, f := range fields {
		keys[f.key] = true
	}
	return fields, len(keys) == len(fields)
}

// isEmpty is what the option omitempty means.
func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice:
		return v.Len() == 0
	case reflect.Struct:
		return false
	}
	return v.IsZero()
}

func newStructAdder(fields []field) adder {
	return func(w *writer, key string, v reflect.Value) {
		place, length := w.open(key, object), 0
		for i := 0; i < len(fields) && w.err == nil; i++ {
			f := &fields[i]
			value := v.Field(f.index[0])
			if len(f.index) > 1 {
				value = v.FieldByIndex(f.index)
			}
			if f.omit == nil || !f.omit(value) {
				f.add(w, f.key, value)
				length++
			}
		}
		w.close(place, length)
	}
}
