package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// decoder reads the lines of one record, and checks that none is missing or changed. It knows no game.
type decoder struct {
	first firstLine
	games int // so far

	lines  *bufio.Scanner
	number int // of the line in hand
	sum    checksum
}

// newDecoder reads the first line.
func newDecoder(text io.Reader) (*decoder, error) {
	d := &decoder{lines: textfile.Lines(text, maxLine), sum: newChecksum()}
	line, err := d.nextLine()
	switch {
	case err != nil:
		return nil, err
	case line == nil:
		return nil, errors.New("the file is empty")
	case bytes.Contains(line, []byte{0}):
		return nil, textfile.Flaw(line)
	case !bytes.Contains(line, []byte(`"`+format+`"`)):
		return nil, fmt.Errorf(
			"this is not a record: line %d is not the header that 'trashgym eval --record' writes, but %s",
			d.number, input.Quote(string(line)))
	}
	var s stamp
	if err := d.unmarshal(line, &s); err != nil {
		return nil, err
	}
	switch {
	case s.Version > formatVersion:
		return nil, fmt.Errorf("the record has format version %d, and this build reads up to %d: use a newer trashgym",
			s.Version, formatVersion)
	case s.Format != format || s.Version < 1:
		return nil, d.altered("there is no format %s of version %d", input.Quote(s.Format), s.Version)
	}
	if err := d.unmarshal(line, &d.first); err != nil {
		return nil, err
	}
	_, err = d.sum.add(d.first)
	return d, err
}

// next returns the next game, or nil after a footer that fits.
func (d *decoder) next() (*arena.Transcript, error) {
	line, err := d.nextLine()
	if err != nil {
		return nil, err
	}
	if line == nil {
		return nil, d.cutShort()
	}
	var entry struct {
		arena.Transcript
		footer
	}
	if err := d.unmarshal(line, &entry); err != nil {
		return nil, err
	}
	if entry.footer != (footer{}) {
		return nil, d.checkFooter(entry.footer)
	}
	d.games++
	if entry.Game != d.games {
		return nil, d.altered("game %d stands where game %d should", entry.Game, d.games)
	}
	_, err = d.sum.add(standard(entry.Transcript))
	return &entry.Transcript, err
}

func (d *decoder) checkFooter(f footer) error {
	const misfit = "its checksum does not fit the lines before it"
	switch {
	case f.Games != d.games:
		return d.altered("it counts %d games, but there are %d", f.Games, d.games)
	case f.SHA256 != d.sum.String() && strings.Contains(strings.Join(d.first.Agents, ""), "\ufffd"):
		return d.altered(misfit + ", perhaps since an agent's name is not UTF-8: write the file as UTF-8")
	case f.SHA256 != d.sum.String():
		return d.altered(misfit)
	}
	more, err := d.nextLine()
	if more != nil {
		return d.altered("it comes after the record's end; a file holds one record")
	}
	return err
}

// nextLine returns the next line that is not blank, or nil at the end.
func (d *decoder) nextLine() ([]byte, error) {
	for d.lines.Scan() {
		d.number++
		line := bytes.TrimSpace(d.lines.Bytes())
		if len(line) > 0 {
			return line, nil
		}
	}
	return nil, d.lines.Err()
}

// unmarshal tells a line that was cut off from one that is malformed in some other way.
func (d *decoder) unmarshal(line []byte, dst any) error {
	err := json.Unmarshal(line, dst)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:] // without the Go types on the way to it
		return d.altered("the field %s cannot hold this %.40s", input.Quote(field), wrong.Value)
	}
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = textfile.Explain(line, bad)
	}
	fault := d.altered("it is not one whole JSON object: %w", err)
	err = json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		return fault
	}
	more, _ := d.nextLine()
	if more == nil {
		return d.cutShort()
	}
	return fault
}

func (d *decoder) altered(format string, args ...any) error {
	return fmt.Errorf("the record was altered: line %d: %w", d.number, fmt.Errorf(format, args...))
}

func (d *decoder) cutShort() error {
	return fmt.Errorf("the record is cut short: it stops at line %d, after %d whole games", d.number, d.games)
}
