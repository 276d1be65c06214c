package env

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
)

// Family is the tables of a game that some rules stand for: many if they are [Rules.Drawn], or else
// one. It is immutable and safe to share.
type Family struct {
	// Rules are as they were given.
	Rules Rules
	// Example is one of its tables, and always the same.
	Example Game

	definition Definition
	options    []drawnOption // in the order of their keys
}

// drawnOption is a value with draws in it.
type drawnOption struct {
	key    string
	around []string // the text before each draw, and that after the last
	draws  []draw
}

// mostDraws is how often a table is drawn again, since a game may refuse some combinations.
const mostDraws = 1000

// NewFamily is [New] for rules that may hold draws. It refuses a choice, or the end of a range,
// that the game never takes.
func NewFamily(name string, rules Rules) (f *Family, err error) {
	f = &Family{Rules: maps.Clone(rules)}
	if !rules.Drawn() {
		f.Example, err = New(name, rules)
		return f, err
	}
	if f.definition, err = Lookup(name); err != nil {
		return nil, err
	}
	if err := f.read(); err != nil {
		return nil, input.Errorf("%s: %w", f.definition.ID, err)
	}
	return f, nil
}

func (f *Family) read() (err error) {
	for _, key := range slices.Sorted(maps.Keys(f.Rules)) {
		o := drawnOption{key: key, around: drawText.Split(f.Rules[key], -1)}
		for _, m := range drawText.FindAllStringSubmatch(f.Rules[key], -1) {
			d, err := parseDraw(m[1], m[2])
			if err != nil {
				return fmt.Errorf("rule %s: %w", key, err)
			}
			o.draws = append(o.draws, d)
		}
		if o.draws != nil {
			f.options = append(f.options, o)
		}
	}
	values, example, err := f.draw(new(Rand), mostDraws, nil)
	if f.Example = example; err != nil {
		return err
	}
	return cmp.Or(f.tryDraws(values), tryOut(f.Example))
}

// tryDraws offers the game each extreme. It also finds the options that take fractions between whole
// ends, by moving one of the values of a table that the game takes.
func (f *Family) tryDraws(taken map[*draw]string) error {
	const attempts = 50
	for _, o := range f.options {
		for i := range o.draws {
			d := &o.draws[i]
			for _, value := range d.extremes() {
				if _, _, err := f.draw(new(Rand), attempts, map[*draw]string{d: value}); err != nil {
					return err
				}
			}
			if was := taken[d]; d.whole {
				number, _ := strconv.ParseFloat(was, 64)
				taken[d] = input.FormatFloat(min(number+0.5, d.high-0.5))
				_, _, refused := f.draw(nil, 1, taken)
				d.whole, taken[d] = refused != nil, was
			}
		}
	}
	return nil
}

// Draw returns one of the tables. It takes nothing from r if there is only one.
func (f *Family) Draw(r *Rand) (Game, error) {
	if f.options == nil {
		return f.Example, nil
	}
	_, g, err := f.draw(r, mostDraws, nil)
	return g, err
}

// draw returns a table, and the values that gave it. It draws only those that are not fixed.
func (f *Family) draw(r *Rand, attempts int, fixed map[*draw]string) (values map[*draw]string, g Game, err error) {
	rules, values := maps.Clone(f.Rules), map[*draw]string{}
	for range attempts {
		for _, o := range f.options {
			text := o.around[0]
			for i := range o.draws {
				d := &o.draws[i]
				if values[d] = fixed[d]; values[d] == "" {
					values[d] = d.value(r)
				}
				text += values[d] + o.around[i+1]
			}
			rules[o.key] = text
		}
		if g, err = f.definition.game(rules); err == nil {
			break
		}
	}
	return values, g, err
}

// Has reports whether a table is one of the family. A value that is drawn in parts, as a deck's rows
// may be, counts as among them whatever it is.
func (f *Family) Has(spec Spec) bool {
	if f.options == nil {
		return maps.Equal(f.Example.Spec().Rules, spec.Rules)
	}
	own := Rules{} // the table's values of the drawn options
	for _, o := range f.options {
		for name, value := range spec.Rules {
			if input.Fold(name) == input.Fold(o.key) {
				own[o.key] = value
			}
		}
	}
	gives := func(changes Rules) bool {
		g, err := f.definition.game(f.Rules.With(own).With(changes))
		return err == nil && maps.Equal(g.Spec().Rules, spec.Rules)
	}
	return gives(nil) && !slices.ContainsFunc(f.options, func(o drawnOption) bool {
		switch d := o.draws[0]; {
		case strings.Join(o.around, "") != "":
			return false
		case d.choices != nil:
			return !slices.ContainsFunc(d.choices, func(choice string) bool { return gives(Rules{o.key: choice}) })
		default:
			return slices.ContainsFunc(input.List(own[o.key]), func(number string) bool {
				_, err := input.Float(number, d.low, d.high)
				return err != nil
			})
		}
	})
}
