// Package textfile reads text: UTF-8, or what a byte-order mark says, with any line ending.
// Bytes that are not text become U+FFFD, so that they do no harm in a comment.
package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/trashgym/trashgym/internal/input"
)

func decoder() transform.Transformer {
	return transform.Chain(unicode.BOMOverride(transform.Nop), runes.ReplaceIllFormed())
}

// Decode returns a whole text, such as a request's body, as UTF-8 without a mark.
func Decode(data []byte) []byte {
	if utf8.Valid(data) && !bytes.HasPrefix(data, []byte("\ufeff")) { // as nearly all are
		return bytes.Clone(data)
	}
	text, _, _ := transform.Bytes(decoder(), data) // it replaces what it cannot decode
	return text
}

// Lines decodes a stream line by line. At a line of more than limit bytes it stops, and its Err
// is bad input that gives the line's number.
func Lines(r io.Reader, limit int) *bufio.Scanner {
	lines, number := bufio.NewScanner(transform.NewReader(r, decoder())), 1
	lines.Buffer(nil, limit+len("\r\n"))
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, _ := bufio.ScanLines(data, atEOF)
		if i := bytes.IndexByte(data, '\r'); i >= 0 && (i < len(line) || advance == 0 && i < len(data)-1) {
			advance, line = i+1, data[:i] // it ends in "\r" alone
		}
		if len(line) > limit || advance == 0 && len(data) > limit+1 {
			return 0, nil, input.Errorf("line %d is too long: the limit is %d bytes", number, limit)
		}
		if advance > 0 {
			number++
		}
		return advance, line, nil
	})
	return lines
}

// Open is [os.Open] with an error that is bad input, and names the file.
func Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, input.Errorf("%s is a folder, not a file", path)
	}
	f, err := os.Open(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, input.Errorf("cannot read %s: %w", path, cause.Err)
	}
	return f, err
}

// Read returns the [Lines] of a file of at most limit bytes, with "\n" after each.
// Its errors are bad input, and name the file.
func Read(path string, limit int) (text []byte, err error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	lines := Lines(f, limit)
	for lines.Scan() {
		if text = append(text, lines.Bytes()...); len(text) > limit {
			return nil, input.Errorf("%s is too large: the limit is %d bytes", path, limit)
		}
		text = append(text, '\n')
	}
	if err := lines.Err(); err != nil {
		return nil, input.Errorf("cannot read %s: %w", path, err)
	}
	return text, nil
}

// Flaw names what an editor does not show in a decoded text, or returns nil. It is the likely
// cause where a parser has refused that text.
func Flaw(text []byte) error {
	switch {
	case bytes.Contains(text, []byte{0}):
		return errors.New("it has zero bytes, so it is UTF-16 without a byte-order mark, or not text: write it as UTF-8")
	case bytes.Contains(text, []byte("\ufffd")):
		return errors.New("it has bytes that are not UTF-8: write it as UTF-8")
	case bytes.Contains(text, []byte("\u00a0")):
		return errors.New("it has a no-break space (U+00A0), as text from a web page may: type a plain space there")
	}
	return nil
}

// Explain returns the [Flaw] at the place where a JSON parser gave up, or else its error.
func Explain(text []byte, bad *json.SyntaxError) error {
	rest := text[max(0, bad.Offset-1):]
	_, size := utf8.DecodeRune(rest)
	return cmp.Or(Flaw(rest[:size]), error(bad))
}
