package facts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/trashgym/trashgym/internal/simd"
)

// Survey returns the vocabulary for some decisions, which come game by game and in the order of play.
// It builds on that of an earlier policy, unless that is nil: what that knows keeps its rows and its meaning.
// The warnings say what is left out.
func Survey(decisions []Decision, earlier *Vocabulary) (_ *Vocabulary, warnings []string, _ error) {
	var views, moves []occurrence
	for i, d := range decisions {
		view, err := newOccurrence(d.View, i, d.Game)
		if err != nil {
			return nil, nil, unreadable("view", err)
		}
		view.value.countFromObserver()
		views = append(views, view)
		for _, data := range d.Moves {
			move, err := newOccurrence(data, len(moves), d.Game)
			if err != nil {
				return nil, nil, unreadable("move", err)
			}
			moves = append(moves, move)
		}
	}
	v := &Vocabulary{Version: Version}
	if earlier != nil {
		*v = *earlier
	}
	indexes := indexesOf(moves)
	warnings = slices.Concat(
		v.View.describe(surveyor{whose: "the view's", indexes: indexes}, views),
		v.Moves.describe(surveyor{whose: "a move's", ofMoves: true}, moves),
	)
	r := NewReader(v)
	r.view.readAll(views)
	r.moves.readAll(moves)
	v, full := v.Grown([]News{r.News()}, 1)
	if full != "" {
		warnings = append(warnings, full)
	}
	return v, warnings, nil
}

func (h *half) readAll(all []occurrence) {
	var rows simd.Sparse
	for _, o := range all {
		h.visit(h.root, o.value)
		rows = h.appendRows(simd.Sparse{Index: rows.Index[:0], Value: rows.Value[:0]})
	}
}

// occurrence is a value at some path.
type occurrence struct {
	value tape
	owner int // the view or the move that it is in
	game  int
}

func newOccurrence(data []byte, owner, game int) (occurrence, error) {
	var w writer
	w.addJSON("", data)
	return occurrence{slices.Clone(w.tape), owner, game}, w.err
}

func (o occurrence) with(value tape) occurrence {
	o.value = value
	return o
}

// span is the range of some numbers.
type span struct{ low, high float64 }

// indexesOf returns the range of the numbers under each key of the moves, where those may be places in a list.
func indexesOf(moves []occurrence) []span {
	spans := map[string]span{}
	for _, o := range moves {
		o.value.leaves("", nil, func(key string, leaf tape) {
			if leaf[0].kind != number {
				return
			}
			x := leaf[0].number
			was, known := spans[key]
			if !known {
				was = span{x, x}
			}
			spans[key] = span{min(was.low, x), max(was.high, x)}
		})
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(spans)), func(s span) bool { return s.low > 1 })
}

// pointsInto reports whether moves may name the places of a list that is at most so long. Each place then matters.
func (s *surveyor) pointsInto(longest int) bool {
	const short, long = 8, 64
	n := float64(longest)
	return s.ofMoves && longest <= short || slices.ContainsFunc(s.indexes, func(index span) bool {
		if index.low == 1 {
			return longest > fewPlaces && longest <= long && index.high == n
		}
		return longest <= short || longest <= long && index.high >= n-3
	})
}

// nested reports whether a value holds a list or an object that is not empty.
func (o occurrence) nested() bool { return o.value[0].size > o.value[0].length+1 }

// surveyor works out how to read each path of views, or of moves.
type surveyor struct {
	lexicon  *Lexicon
	whose    string
	ofMoves  bool
	indexes  []span
	warnings []string
}

func (l *Lexicon) describe(s surveyor, all []occurrence) (warnings []string) {
	paths := map[string]Path{}
	maps.Copy(paths, l.Paths)
	l.Paths = paths
	s.lexicon = l
	s.describe("", all, s.ofMoves)
	const mostWarnings = 4
	if len(s.warnings) > mostWarnings {
		const more = "%d more of %s paths give no facts; the command games lists them"
		rest := fmt.Sprintf(more, len(s.warnings)-mostWarnings, s.whose)
		return append(s.warnings[:mostWarnings], rest)
	}
	return s.warnings
}

// describe settles a path and all under it. Its facts are additive if no hidden layer sees which go together:
// so it is in a move, and among the items of a summed list.
func (s *surveyor) describe(path string, all []occurrence, additive bool) {
	if len(all) == 0 {
		return
	}
	byKind := map[kind][]occurrence{}
	for _, o := range all {
		byKind[o.value[0].kind] = append(byKind[o.value[0].kind], o)
	}
	p, known := s.lexicon.Paths[path]
	if !known {
		p = s.choose(path, byKind, additive)
	}
	if known && p.Length > 0 && len(byKind[list]) > 0 { // the places that it had keep their rows
		var now Path
		s.chooseList(&now, byKind[list])
		p.Length, p.Positions = now.Length, max(p.Positions, now.Positions)
		p.Summed = p.Summed || now.Length == 0
		s.lexicon.Paths[path] = p
	}
	if !known || p.Usual != "" {
		p.Usual = cmp.Or(usualOf(all, additive), p.Usual)
		if p.Ignored != "" || len(byKind[number])+len(byKind[list])+len(byKind[object]) > 0 {
			s.lexicon.Paths[path] = p
		}
	}
	if p.Ignored != "" {
		s.warnings = append(s.warnings, fmt.Sprintf("%s %s gives no facts: %s", s.whose, Show(path), p.Ignored))
		return
	}
	if p.Usual != "" && usualOf(all, additive) != "" {
		return
	}
	under := map[string][]occurrence{}
	put := func(child string, o occurrence, item tape) { under[child] = append(under[child], o.with(item)) }
	for _, o := range byKind[list] {
		place := 0
		for item := range o.value.items() {
			if place < p.Positions {
				put(itemPath(path, place), o, item)
			}
			if p.Summed {
				put(summedPath(path), o, item)
			}
			place++
			if p.Last && place == int(o.value[0].length) {
				put(itemPath(path, -1), o, item)
			}
		}
	}
	for _, o := range byKind[object] {
		for field := range o.value.items() {
			if p.Keyless {
				put(summedPath(path), o, field)
			} else if len(field[0].key) <= MaxText {
				put(fieldPath(path, field[0].key), o, field)
			}
		}
	}
	for _, child := range slices.Sorted(maps.Keys(under)) {
		s.describe(child, under[child], additive || child == summedPath(path))
	}
}

// usualOf returns the name of a large value that is always the same, or "".
func usualOf(all []occurrence, additive bool) string {
	const large, often = 8, 64
	first := all[0].value[:all[0].value[0].size]
	differs := func(o occurrence) bool { return !first.equal(o.value[:o.value[0].size]) }
	if additive || len(first) <= large || len(all) < often || slices.ContainsFunc(all, differs) {
		return ""
	}
	if slices.ContainsFunc(first, func(t token) bool { return !isWhole(t.number) }) { // a name has no fractions
		return ""
	}
	return wholeText(first, nil)
}
