// Package textfile reads text as people save it. UTF-8 and UTF-16, with or without a byte-order
// mark and with any line ending, all come out as UTF-8 with "\n".
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/trashgym/trashgym/internal/input"
)

// Read returns the text of a file of at most limit bytes. A file that is not Unicode is taken to
// be in Windows-1252. Its errors are bad input, and name the file.
func Read(path string, limit int64) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(io.LimitReader(f, limit+1))
	switch {
	case err != nil:
		return nil, unreadable(path, err)
	case int64(len(text)) > limit:
		return nil, input.Errorf("%s is too large: the limit is %d bytes", path, limit)
	case bytes.IndexByte(text, 0) >= 0:
		return nil, input.Errorf("%s is not a text file", path)
	case !utf8.Valid(text):
		return charmap.Windows1252.NewDecoder().Bytes(text)
	}
	return text, nil
}

// Open opens a file to be read as [NewReader] does. Its error is bad input, and names the file.
func Open(path string) (io.ReadCloser, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if info, err := f.Stat(); err == nil && info.IsDir() {
		_ = f.Close()
		return nil, input.Errorf("%s is a folder, not a file", path)
	}
	return struct {
		io.Reader
		io.Closer
	}{NewReader(f), f}, nil
}

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return input.Errorf("cannot read %s: %w", path, err)
}

// NewReader decodes a stream. Past its first two bytes it never waits for more input than it
// needs, so it suits a protocol of lines.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(&decoder{raw: bufio.NewReader(r)}, &newlines{})
}

// decoder picks the encoding at its first Read.
type decoder struct {
	raw  *bufio.Reader
	text io.Reader
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.text == nil {
		head, err := d.raw.Peek(2)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		d.text = d.choose(string(head))
	}
	return d.text.Read(p)
}

// choose knows UTF-16 by its mark, or else by the zero byte of a first letter that is ASCII.
func (d *decoder) choose(head string) io.Reader {
	const utf8Mark = "\ufeff"
	switch {
	case len(head) < 2:
	case head == "\xff\xfe" || head[0] != 0 && head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(d.raw)
	case head == "\xfe\xff" || head[0] == 0 && head[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(d.raw)
	case head == utf8Mark[:2]:
		if mark, _ := d.raw.Peek(len(utf8Mark)); string(mark) == utf8Mark {
			_, _ = d.raw.Discard(len(mark))
		}
	}
	return d.raw
}

// newlines turns "\r\n" and "\r" into "\n".
type newlines struct{ afterReturn bool }

func (n *newlines) Reset() { n.afterReturn = false }

func (n *newlines) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for _, b := range src {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		switch {
		case b == '\r':
			dst[written] = '\n'
			written++
		case b != '\n' || !n.afterReturn:
			dst[written] = b
			written++
		}
		n.afterReturn = b == '\r'
		read++
	}
	return written, read, nil
}

// Lines reads a stream line by line, as [NewReader] decodes it. At a line of more than limit
// bytes it stops, and its Err is bad input that gives the line's number.
func Lines(r io.Reader, limit int) *bufio.Scanner {
	lines, number := bufio.NewScanner(NewReader(r)), 1
	lines.Buffer(nil, limit+2)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		if len(line) > limit || advance == 0 && len(data) > limit {
			return 0, nil, input.Errorf("line %d is too long: the limit is %d bytes", number, limit)
		}
		if advance > 0 {
			number++
		}
		return advance, line, err
	})
	return lines
}
