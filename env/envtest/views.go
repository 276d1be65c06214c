package envtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
)

func (s *suite) checkViews() error {
	standard, err := env.New(s.spec.ID, nil)
	if err != nil {
		return err
	}
	used := standard.NewView() // any view of the game must serve at any table
	var last snapshot
	return s.walk(func(table env.State) error {
		if last.json != "" {
			if err := last.differs(s.snapshot(used)); err != nil {
				return fmt.Errorf("a view changed when its table moved on: %w", err)
			}
		}
		for seat := range s.spec.Players {
			table.Look(used, seat)
			last = s.snapshot(used)
			if err := last.differs(s.snapshotAt(table, seat)); err != nil {
				return fmt.Errorf("a used view and a new one: %w", err)
			}
			if err := s.checkView(last, used, standard.NewView()); err != nil {
				return fmt.Errorf("seat %d: %w\n%s", seat, err, last.json)
			}
		}
		return nil
	})
}

func (s *suite) checkView(seen snapshot, v, empty env.View) error {
	if err := json.Unmarshal([]byte(seen.json), empty); err != nil {
		return fmt.Errorf("its JSON cannot be read: %w", err)
	}
	if err := errors.Join(v.Validate(), empty.Validate()); err != nil {
		return fmt.Errorf("a true view is refused: %w", err)
	}
	if err := seen.differs(s.snapshot(empty)); err != nil {
		return fmt.Errorf("after a trip through JSON: %w", err)
	}
	dirty := slices.Repeat([]float32{float32(math.NaN())}, len(seen.tensor))
	v.Encode(dirty)
	for i, x := range dirty {
		if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
			return fmt.Errorf("input %d is not finite, or is not written", i)
		}
	}
	return nil
}

// leaf is one number, string or truth value in a decoded JSON document.
type leaf struct {
	field string // its path, without indexes
	value any
	set   func(any)
}

func leaves(dst []leaf, field string, node any, set func(any)) []leaf {
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			dst = leaves(dst, strings.TrimPrefix(field+"."+key, "."), node[key], func(x any) { node[key] = x })
		}
	case []any:
		for i := range node {
			dst = leaves(dst, field, node[i], func(x any) { node[i] = x })
		}
	case nil:
	default:
		dst = append(dst, leaf{field, node, set})
	}
	return dst
}

func within(field string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(field+".", name+".") })
}

// fieldProbe is what altering one field of many views has shown.
type fieldProbe struct {
	texts   []any // the strings seen in it
	tries   int
	encoded bool
}

// others returns values that could stand in place of value.
func (p *fieldProbe) others(value any) []any {
	switch value := value.(type) {
	case bool:
		return []any{!value}
	case float64:
		return []any{value + 1, value - 1, value / 2, -1, 0, 100}
	}
	if !slices.Contains(p.texts, value) {
		p.texts = append(p.texts, value)
	}
	return slices.DeleteFunc(slices.Clone(p.texts), func(x any) bool { return x == value })
}

// checkTensor alters views one field at a time. Each field must matter to the tensor somewhere,
// and an altered view that Validate lets through must be safe to use.
func (s *suite) checkTensor() error {
	if s.spec.SendsJSON() { // every field gives facts
		return nil
	}
	const enough = 60 // tries, after which a field's absence from the tensor counts
	var named []string
	for _, segment := range s.spec.Segments {
		named = append(named, segment.Fields...)
	}
	probes := map[string]*fieldProbe{}
	err := s.walkDecisions(func(table env.State) error {
		seen := s.snapshotAt(table, table.Seat())
		var doc any
		if err := json.Unmarshal([]byte(seen.json), &doc); err != nil {
			return err
		}
		all := leaves(nil, "", doc, nil)
		for _, l := range all {
			if probes[l.field] == nil {
				if !within(l.field, named) && !within(l.field, s.Unencoded) {
					return fmt.Errorf("field %s is in no segment, and not listed as unencoded", l.field)
				}
				probes[l.field] = &fieldProbe{encoded: within(l.field, s.Unencoded)}
			}
			p := probes[l.field]
			others := p.others(l.value)
			if len(others) == 0 || p.encoded && s.rng.IntN(len(all)) >= 3 {
				continue
			}
			l.set(others[s.rng.IntN(len(others))])
			tensor, err := s.tryAltered(doc)
			l.set(l.value)
			if err != nil {
				return fmt.Errorf("with %s altered: %w", l.field, err)
			}
			if tensor != nil {
				p.tries++
				p.encoded = p.encoded || !slices.Equal(tensor, seen.tensor)
			}
		}
		return nil
	})
	for _, field := range slices.Sorted(maps.Keys(probes)) {
		if p := probes[field]; !p.encoded && p.tries >= enough {
			err = errors.Join(err, fmt.Errorf("field %s never changes the tensor", field))
		}
	}
	return err
}

// tryAltered returns the tensor of a view that may be impossible, or nil if it has none.
func (s *suite) tryAltered(doc any) (tensor []float32, err error) {
	data, err := json.Marshal(doc)
	if err != nil {
		return nil, err
	}
	v := s.game.NewView()
	if readable := json.Unmarshal(data, v) == nil; !readable {
		return nil, nil
	}
	valid := true
	defer func() {
		if p := recover(); p != nil && valid {
			err = fmt.Errorf("Validate panics, or passes a view that does: %v\n%s", p, data) //nolint:staticcheck // It starts with a name.
		}
	}()
	if valid = v.Validate() == nil; valid {
		for _, a := range s.snapshot(v).legal {
			env.Describe(s.spec, v, a)
			_ = s.spec.Actions[a]
		}
	}
	return s.tensor(v), nil
}
