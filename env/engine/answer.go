package engine

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/trashgym/trashgym/internal/input"
)

// answer is the program's to any order about a table. A null counts as a field that is left out.
type answer struct {
	seat, action                                          float64 // -1 if left out
	legal, observation, indices, values, winners, rewards numbers
	view                                                  []byte // part of the line
	moves                                                 jsonList
	truncated                                             bool
	text                                                  *string
	refusal                                               string
}

type numbers struct {
	all   []float64
	given bool
}

// clear leaves out every field, and keeps the buffers.
func (a *answer) clear() {
	a.seat, a.action, a.truncated, a.text, a.refusal = -1, -1, false, nil, ""
	a.view = nil
	a.moves.clear()
	for _, n := range [...]*numbers{&a.legal, &a.observation, &a.indices, &a.values, &a.winners, &a.rewards} {
		n.given, n.all = false, n.all[:0]
	}
}

var errNoList = errors.New("an answer is one line of JSON, a list with an object for each order; other output belongs on standard error")

// parseAnswers overwrites dst with those of a line, if they are as many. Package json would take as
// long over a line as the trainer takes to learn from it, so it gets only what is not a number.
func parseAnswers(dst []answer, line []byte) error {
	p, n := parser{rest: line}, 0
	var spare answer
	err := p.sequence('[', ']', func() error {
		a := &spare
		if n++; n <= len(dst) {
			a = &dst[n-1]
		}
		a.clear()
		return p.sequence('{', '}', func() error { return p.field(a) })
	})
	switch p.skipSpace(); {
	case err != nil:
		return err
	case len(p.rest) > 0:
		return errNoList
	case n != len(dst):
		return miscounted(n, len(dst))
	}
	return nil
}

type parser struct {
	rest   []byte
	packed []byte // a buffer
}

func (p *parser) skipSpace() {
	for len(p.rest) > 0 && p.rest[0] <= ' ' {
		p.rest = p.rest[1:]
	}
}

// take reads a mark, if that comes next.
func (p *parser) take(mark byte) bool {
	if p.skipSpace(); len(p.rest) == 0 || p.rest[0] != mark {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

// sequence reads a list or an object, with a call of item for each entry.
func (p *parser) sequence(opening, closing byte, item func() error) error {
	if !p.take(opening) {
		return errNoList
	}
	for first := true; !p.take(closing); first = false {
		if !first && !p.take(',') {
			return errNoList
		}
		if err := item(); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) field(a *answer) (err error) {
	if !p.take('"') {
		return errNoList
	}
	key, rest, _ := bytes.Cut(p.rest, []byte{'"'})
	if p.rest = rest; !p.take(':') {
		return errNoList
	}
	p.skipSpace()
	if bytes.HasPrefix(p.rest, []byte("null")) && string(key) != "view" {
		p.rest = p.rest[len("null"):]
		return nil
	}
	switch string(key) {
	case "seat":
		a.seat, err = p.number()
	case "action":
		a.action, err = p.number()
	case "legal":
		err = p.numbers(&a.legal)
	case "observation":
		err = p.numbers(&a.observation)
	case "indices":
		err = p.numbers(&a.indices)
	case "bits":
		err = p.bits(&a.indices)
	case "values":
		err = p.numbers(&a.values)
	case "view":
		a.view, err = p.value()
	case "moves":
		err = p.values(&a.moves)
	case "winners":
		err = p.numbers(&a.winners)
	case "rewards":
		err = p.numbers(&a.rewards)
	case "truncated":
		err = p.decode(&a.truncated, "true or false")
	case "text":
		err = p.decode(&a.text, "a string")
	case "error":
		err = p.decode(&a.refusal, "a string")
	default: // a misspelt "values" or "truncated" would otherwise pass for one that is left out
		fields := []string{
			"seat", "action", "legal", "observation", "indices", "bits", "values", "view", "moves",
			"winners", "rewards", "truncated", "text", "error",
		}
		return fmt.Errorf("the field %s is not known%s", input.Quote(string(key)), input.Suggest(string(key), fields))
	}
	if err != nil {
		return fmt.Errorf("%q: %w", key, err)
	}
	return nil
}

func (p *parser) numbers(dst *numbers) error {
	dst.given, dst.all = true, dst.all[:0]
	err := p.sequence('[', ']', func() error {
		p.leadingIndices(dst)
		x, err := p.number()
		dst.all = append(dst.all, x)
		return err
	})
	if errors.Is(err, errNoList) {
		return errors.New("it must be a flat list of numbers")
	}
	return err
}

var errNoBits = errors.New("it must be a string of hexadecimal digits, two for each byte")

// bits reads a string of hexadecimal digits as the indices of its bits that are 1, from the left.
func (p *parser) bits(dst *numbers) error {
	if !p.take('"') {
		return errNoBits
	}
	digits, rest, _ := bytes.Cut(p.rest, []byte{'"'})
	packed, err := hex.AppendDecode(p.packed[:0], digits)
	if err != nil {
		return errNoBits
	}
	p.rest, p.packed = rest, packed
	dst.given, dst.all = true, dst.all[:0]
	for i, b := range packed {
		for b = bits.Reverse8(b); b != 0; b &= b - 1 {
			dst.all = append(dst.all, float64(8*i+bits.TrailingZeros8(b)))
		}
	}
	return nil
}

// leadingIndices reads whole numbers for as long as a comma follows each. They are most of a line.
func (p *parser) leadingIndices(dst *numbers) {
	text, start, n := p.rest, 0, 0
	for i, b := range text {
		if b == ',' && i > start {
			dst.all, start, n = append(dst.all, float64(n)), i+1, 0
			continue
		}
		if b-'0' >= 10 || i-start == mostDigits {
			break
		}
		n = 10*n + int(b-'0')
	}
	p.rest = text[start:]
}

const mostDigits = 9 // of a whole number that needs no check

// number reads one that a float32 can hold.
func (p *parser) number() (float64, error) {
	p.skipSpace()
	end, n := 0, 0
	for ; end < len(p.rest) && p.rest[end]-'0' < 10; end++ {
		n = 10*n + int(p.rest[end]-'0')
	}
	digits := end
	for end < len(p.rest) && !slices.Contains([]byte(",]} \t\r"), p.rest[end]) {
		end++
	}
	text := p.rest[:end]
	if p.rest = p.rest[end:]; end == digits && end > 0 && end <= mostDigits {
		return float64(n), nil
	}
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !(math.Abs(x) <= math.MaxFloat32) {
		return 0, fmt.Errorf("%s is not a finite number", input.Quote(string(text)))
	}
	return x, nil
}

func (p *parser) decode(dst any, what string) error {
	d := json.NewDecoder(bytes.NewReader(p.rest))
	if d.Decode(dst) != nil {
		return errors.New("it must be " + what)
	}
	p.rest = p.rest[d.InputOffset():]
	return nil
}

// values reads a list of any JSON.
func (p *parser) values(dst *jsonList) error {
	dst.clear()
	err := p.sequence('[', ']', func() error {
		item, err := p.value()
		dst.text = append(dst.text, item...)
		dst.ends = append(dst.ends, len(dst.text))
		return err
	})
	if errors.Is(err, errNoList) {
		return errors.New("it must be a list")
	}
	return err
}

// value returns the text of any JSON. It finds only where that ends; whoever reads it checks the rest.
func (p *parser) value() ([]byte, error) {
	p.skipSpace()
	text, depth := p.rest, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
		case ']', '}', ',':
			if depth == 0 && i > 0 {
				p.rest = text[i:]
				return text[:i], nil
			}
			if text[i] != ',' {
				depth--
			}
		}
	}
	return nil, errors.New("it is not JSON")
}
