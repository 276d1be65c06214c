// Package terminal lays out text for people at a terminal, and keeps users' text from acting on it.
package terminal

import (
	"io"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Is reports whether w is a terminal that can redraw a line.
func Is(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// Safe returns s as one line that a terminal only shows. Control characters, marks that turn the
// direction of text, and invalid bytes become escapes like \x1b.
func Safe(s string) string {
	var safe strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == utf8.RuneError && size == 1 {
			safe.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		} else {
			safe.WriteString(s[:size])
		}
		s = s[size:]
	}
	return safe.String()
}

// Lines is [Safe] for text whose line breaks and tabs are meant.
func Lines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = Safe(line)
	}
	return strings.Join(lines, "\n")
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:,+-][\pL\pN_./:,+@=-]*$`)

// Command joins words into a command line that can be pasted into this system's shell.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word, runtime.GOOS == "windows")
	}
	return strings.Join(quoted, " ")
}

// quote writes one word for a POSIX shell, or for PowerShell.
func quote(word string, powerShell bool) string {
	switch {
	case powerShell && !plainWord.MatchString(strings.ReplaceAll(word, `\`, "/")):
		return "'" + strings.ReplaceAll(Safe(word), "'", "''") + "'"
	case powerShell || plainWord.MatchString(word):
		return word
	case Safe(word) == word:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	escaped := []byte("$'")
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			escaped = append(escaped, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped) + "'"
}
