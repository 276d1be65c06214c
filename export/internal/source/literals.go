package source

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"unicode/utf16"
)

// literals spell values as source code, in ASCII alone, so that no compiler can misread the file.
// Weights are exact, and in a form that the language reads fast: gcc takes ten times as long over
// numbers as over a string, and C# would too, but a program of its may hold only 16 MB of strings.
var literals = template.FuncMap{
	"cString": func(text string) string { return cString([]byte(text)) },
	"cRow":    func(row []byte) string { return lines(row, 32, cString) },
	"quote":   quote,
	"base64":  func(data []byte) string { return lines(data, 90, base64.StdEncoding.EncodeToString) },
	"ulongs":  func(data []byte) string { return lines(data, 48, ulongs) },
	"quotes":  quotes,
	"list": func(numbers any) string {
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
	},
}

// lines spells so many bytes on each line.
func lines(data []byte, size int, spell func([]byte) string) string {
	var text strings.Builder
	for part := range slices.Chunk(data, size) {
		text.WriteString("\n" + spell(part))
	}
	return text.String()
}

// plain reports whether a character can stand for itself in a string. A question mark might begin a
// trigraph of C, and a less-than sign end a script in a page.
func plain(c rune) bool { return c >= ' ' && c <= '~' && !strings.ContainsRune(`"\?<`, c) }

// cString escapes a digit too if it follows an escape, since MSVC warns of such a digit (C4125).
func cString(data []byte) string {
	text := []byte{'"'}
	escaped := false
	for _, b := range data {
		escaped = !plain(rune(b)) || escaped && b >= '0' && b <= '9'
		if escaped {
			text = append(text, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
		} else {
			text = append(text, b)
		}
	}
	return string(text) + `"`
}

// quote returns a string of C# and of JavaScript.
func quote(s string) string {
	text := []byte{'"'}
	for _, unit := range utf16.Encode([]rune(s)) {
		if plain(rune(unit)) {
			text = append(text, byte(unit))
		} else {
			text = fmt.Appendf(text, `\u%04x`, unit)
		}
	}
	return string(text) + `"`
}

// quotes returns the items of a list of strings.
func quotes(all []string) string {
	quoted := make([]string, len(all))
	for i, s := range all {
		quoted[i] = quote(s)
	}
	return strings.Join(quoted, ", ")
}

// ulongs fills the last number up with zeros.
func ulongs(data []byte) string {
	var text []byte
	for part := range slices.Chunk(data, 8) {
		var whole [8]byte
		copy(whole[:], part)
		text = fmt.Appendf(text, "0x%016x,", binary.LittleEndian.Uint64(whole[:]))
	}
	return string(text)
}
