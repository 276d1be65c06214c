package facts

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// kind is that of a JSON value.
type kind uint8

const (
	nothing kind = iota // null, false, "", and what is past a limit
	flag                // true
	number
	text
	list
	object
)

// token is a JSON value. Those in a list or an object follow it on the tape.
type token struct {
	kind   kind
	huge   bool  // it is nothing because it is too long or too large
	size   int32 // in tokens, with all that it holds
	length int32 // of a list or an object
	number float64
	text   string
	key    string // if it is in an object
}

// tape is a JSON value, laid out flat. JSON text and Go values both become one, so the rule is written once.
type tape []token

// items yields what a list or an object holds.
func (t tape) items() iter.Seq[tape] {
	return func(yield func(tape) bool) {
		for rest := t[1:t[0].size]; len(rest) > 0; rest = rest[rest[0].size:] {
			if !yield(rest) {
				return
			}
		}
	}
}

func (t tape) equal(other tape) bool {
	if len(t) != len(other) {
		return false
	}
	for i := range t {
		a, b := &t[i], &other[i]
		if a.kind != b.kind || a.size != b.size || a.number != b.number || !same(a.text, b.text) || !same(a.key, b.key) {
			return false
		}
	}
	return true
}

// same is ==, and quicker for strings that lie in one place, as the keys of a Go type do.
func same(a, b string) bool {
	return len(a) == len(b) && (unsafe.StringData(a) == unsafe.StringData(b) || a == b)
}

// countFromObserver turns a view's lists of seats so that they begin with its own, if it says which that is.
func (t tape) countFromObserver() {
	if t[0].kind != object {
		return
	}
	seat := 0
	for field := range t.items() {
		if f := &field[0]; f.key == "seat" && f.kind == number && isWhole(f.number) {
			seat = int(f.number)
		}
	}
	for field := range t.items() {
		f := &field[0]
		if f.kind == list && listsSeats(f.key) && seat > 0 && seat < int(f.length) {
			field.rotate(seat)
		}
	}
}

func listsSeats(key string) bool { return key == "seats" || key == "players" }

// rotate makes a list begin with its item in some place.
func (t tape) rotate(place int) {
	items, first := t[1:t[0].size], 0
	for range place {
		first += int(items[first].size)
	}
	slices.Reverse(items[:first])
	slices.Reverse(items[first:])
	slices.Reverse(items)
}

// writer makes a tape.
type writer struct {
	tape  tape
	depth int
	err   error
}

func (w *writer) reset() { w.tape, w.depth, w.err = w.tape[:0], 0, nil }

func (w *writer) add(key string, k kind) *token {
	w.tape = append(w.tape, token{})
	t := &w.tape[len(w.tape)-1]
	t.kind, t.size, t.key = k, 1, key
	return t
}

func (w *writer) addNumber(key string, x float64) {
	if -MaxNumber < x && x < MaxNumber {
		w.add(key, number).number = x
	} else {
		w.add(key, nothing).huge = true
	}
}

func (w *writer) addText(key, s string) {
	if s != "" && len(s) <= MaxText {
		w.add(key, text).text = s
	} else {
		w.add(key, nothing).huge = s != ""
	}
}

func (w *writer) addFlag(key string, set bool) {
	if set {
		w.add(key, flag)
	} else {
		w.add(key, nothing)
	}
}

// open begins a list or an object, and returns its place for close.
func (w *writer) open(key string, k kind) int {
	w.depth++
	if w.depth > MaxDepth && w.err == nil {
		w.err = fmt.Errorf("it is nested over %d deep", MaxDepth)
	}
	w.add(key, k)
	return len(w.tape) - 1
}

func (w *writer) close(place, length int) {
	w.depth--
	w.tape[place].size, w.tape[place].length = int32(len(w.tape)-place), int32(length)
	if len(w.tape) > MaxValues && w.err == nil {
		w.err = fmt.Errorf("it has over %d values", MaxValues)
	}
}

var errNotJSON = errors.New("it is not JSON")

// addJSON adds JSON text. Package json would take several times as long as the network does.
func (w *writer) addJSON(key string, data []byte) {
	rest := w.scan(key, string(data))
	if skipSpace(rest) != "" {
		w.fail()
	}
}

func (w *writer) fail() string {
	if w.err == nil {
		w.err = errNotJSON
	}
	return ""
}

func skipSpace(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	return s
}

// scan adds the value at the start of s, and returns the rest.
func (w *writer) scan(key, s string) string {
	s = skipSpace(s)
	if s == "" || w.err != nil {
		return w.fail()
	}
	switch s[0] {
	case '[':
		return w.scanItems(key, s[1:], list, ']')
	case '{':
		return w.scanItems(key, s[1:], object, '}')
	case '"':
		value, rest := w.scanString(s)
		w.addText(key, value)
		return rest
	}
	end := 0
	for end < len(s) && s[end] > ' ' && s[end] != ',' && s[end] != ']' && s[end] != '}' {
		end++
	}
	switch literal := s[:end]; literal {
	case "true", "false", "null":
		w.addFlag(key, literal == "true")
	default:
		w.scanNumber(key, literal)
	}
	return s[end:]
}

func (w *writer) scanNumber(key, literal string) {
	if n, err := strconv.Atoi(literal); err == nil {
		w.addNumber(key, float64(n))
		return
	}
	x, err := strconv.ParseFloat(literal, 64)
	if errors.Is(err, strconv.ErrSyntax) || !json.Valid([]byte(literal)) {
		w.fail()
	}
	w.addNumber(key, x)
}

func (w *writer) scanItems(key, s string, k kind, closing byte) string {
	place, length := w.open(key, k), 0
	for s = skipSpace(s); s == "" || s[0] != closing; s = skipSpace(s) {
		if length > 0 {
			s = w.expect(s, ',')
		}
		name := ""
		if k == object {
			name, s = w.scanString(skipSpace(s))
			s = w.expect(skipSpace(s), ':')
		}
		s = w.scan(name, s)
		length++
		if w.err != nil {
			return ""
		}
	}
	w.close(place, length)
	return s[1:]
}

func (w *writer) expect(s string, mark byte) string {
	if s == "" || s[0] != mark {
		return w.fail()
	}
	return s[1:]
}

func (w *writer) scanString(s string) (value, rest string) {
	body := w.expect(s, '"')
	plain := true
	for i := 0; i < len(body); i++ {
		switch body[i] {
		case '\\':
			plain = false
			i++
		case '"':
			if plain && utf8.ValidString(body[:i]) {
				return body[:i], body[i+1:]
			}
			return w.unquote(s[:i+2]), body[i+1:]
		}
	}
	return "", w.fail()
}

func (w *writer) unquote(quoted string) (value string) {
	if json.NewDecoder(strings.NewReader(quoted)).Decode(&value) != nil {
		w.fail()
	}
	return value
}
