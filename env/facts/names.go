package facts

import (
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// marks are the characters that mean something in a name.
const marks = `."\[]{}=#<,:~`

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// word returns a key or a string as it stands in a name: in quotes if it is empty or has a mark.
func word(text string) string {
	if text == "" || strings.ContainsAny(text, marks) {
		return `"` + escaper.Replace(text) + `"`
	}
	return text
}

func fieldPath(path, key string) string {
	if path == "" {
		return strings.Clone(word(key))
	}
	return path + "." + word(key)
}

func itemPath(path string, place int) string { return path + "[" + strconv.Itoa(place) + "]" }
func summedPath(path string) string          { return path + "[]" }

// Split returns the path of a fact's name, and the rest: "", "<0", "#", or "=" and a value.
func Split(name string) (path, rest string) {
	quoted := false
	for i := 0; i < len(name); i++ {
		switch c := name[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '=' || c == '#' || c == '<'):
			return name[:i], name[i:]
		}
	}
	return name, ""
}

// Show returns a path for a message.
func Show(path string) string {
	if path == "" {
		return "the whole"
	}
	return strconv.Quote(path)
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

// wholeText returns the name of a whole value, like {card:dragon,to:[1,2]}. Keys are in the order of their
// UTF-16 units, which is how JavaScript and C# sort them.
func wholeText(value tape, omit []string) string {
	var parts []string
	switch t := &value[0]; t.kind {
	case text:
		return word(t.text)
	case flag:
		return "true"
	case number:
		if !isWhole(t.number) {
			return "~"
		}
		return strconv.Itoa(int(t.number))
	case list:
		for item := range value.items() {
			parts = append(parts, wholeText(item, omit))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case object:
		fields := slices.DeleteFunc(slices.Collect(value.items()), func(f tape) bool { return leftOut(f, omit) })
		slices.SortFunc(fields, func(a, b tape) int {
			return slices.Compare(utf16.Encode([]rune(a[0].key)), utf16.Encode([]rune(b[0].key)))
		})
		for _, field := range fields {
			parts = append(parts, word(field[0].key)+":"+wholeText(field, omit))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return ""
}

func leftOut(field tape, omit []string) bool {
	return field[0].kind == nothing || slices.Contains(omit, field[0].key)
}

var hashSeed = maphash.MakeSeed()

// skew keeps the two terms of a sum of hashes from changing places, as they would in {a:b} and {b:a}.
const skew = 0x9e3779b97f4a7c15

// wholeHash tells whole values apart as their texts do, and is far quicker.
func wholeHash(value tape, omit []string) uint64 {
	t := &value[0]
	sum := uint64(t.kind)
	switch t.kind {
	case text:
		return maphash.String(hashSeed, t.text)
	case number:
		if isWhole(t.number) {
			sum += uint64(int64(t.number))<<8 + 0x80
		}
	case list:
		for item := range value.items() {
			sum = skew*scramble(sum) + wholeHash(item, omit)
		}
	case object:
		for field := range value.items() {
			if !leftOut(field, omit) {
				sum += scramble(skew*maphash.String(hashSeed, field[0].key) + wholeHash(field, omit))
			}
		}
	}
	return scramble(sum)
}

func scramble(z uint64) uint64 {
	z = (z ^ z>>32 + 1) * 0xd6e8feb86659fd93
	z = (z ^ z>>32) * 0xd6e8feb86659fd93
	return z ^ z>>32
}
