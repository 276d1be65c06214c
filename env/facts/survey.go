package facts

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/simd"
)

// Survey returns the vocabulary for some decisions, which come game by game and in the order of play. It builds on that of an earlier
// policy, unless that is nil: what that knows keeps its rows and its meaning. The warnings say what is left out.
func Survey(decisions []Decision, earlier *Vocabulary) (_ *Vocabulary, warnings []string, _ error) {
	var views, moves []occurrence
	for i, d := range decisions {
		later := d.Game > decisions[len(decisions)/2].Game
		view, err := newOccurrence(d.View, i, d.Game, later)
		if err != nil {
			return nil, nil, unreadable("view", err)
		}
		view.value.countFromObserver()
		views = append(views, view)
		for _, data := range d.Moves {
			move, err := newOccurrence(data, len(moves), d.Game, later)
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
	// A move with the number 0 may point at a place in a list, and then each place matters.
	byPlace := slices.ContainsFunc(moves, func(o occurrence) bool { return o.value.holdsZero() })
	warnings = slices.Concat(
		v.View.describe("the view's", views, false, byPlace),
		v.Moves.describe("a move's", moves, true, true),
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
	later bool // that is in the second half of the games
}

func newOccurrence(data []byte, owner, game int, later bool) (occurrence, error) {
	var w writer
	w.addJSON("", data)
	return occurrence{slices.Clone(w.tape), owner, game, later}, w.err
}

func (o occurrence) with(value tape) occurrence {
	o.value = value
	return o
}

func (t tape) holdsZero() bool {
	return slices.ContainsFunc(t[:t[0].size], func(inner token) bool { return inner.kind == number && inner.number == 0 })
}

// nested reports whether a value holds a list or an object that is not empty.
func (o occurrence) nested() bool { return o.value[0].size > o.value[0].length+1 }

// surveyor works out how to read each path of views, or of moves.
type surveyor struct {
	lexicon  *Lexicon
	whose    string
	ofMoves  bool
	byPlace  bool
	warnings []string
}

func (l *Lexicon) describe(whose string, all []occurrence, additive, byPlace bool) (warnings []string) {
	paths := map[string]Path{}
	maps.Copy(paths, l.Paths)
	l.Paths = paths
	s := surveyor{lexicon: l, whose: whose, ofMoves: additive, byPlace: byPlace}
	s.describe("", all, additive)
	const mostWarnings = 4
	if len(s.warnings) > mostWarnings {
		rest := fmt.Sprintf("%d more of %s paths give no facts; the command games lists them", len(s.warnings)-mostWarnings, whose)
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
	if !known || p.Usual != "" {
		if !known {
			p = s.choose(byKind, additive)
		}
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

func (s *surveyor) choose(byKind map[kind][]occurrence, additive bool) (p Path) {
	huge := slices.DeleteFunc(byKind[nothing], func(o occurrence) bool { return !o.value[0].huge })
	switch {
	case len(huge) > len(byKind[number])+len(byKind[text])+len(byKind[list])+len(byKind[object]):
		return Path{Ignored: "it is as large as a time, an ID or a long text"}
	case varietyOf(byKind[text], func(t tape) string { return t[0].text }).unique():
		return Path{Ignored: "it is new in every game, like an ID"}
	}
	p = Unknown
	if numbers := byKind[number]; len(numbers) > 0 {
		p.Unit = unitOf(numbers, func(t *token) float64 { return math.Abs(t.number) })
		p.Named = namesNumbers(numbers, additive)
	}
	if lists := byKind[list]; len(lists) > 0 {
		s.chooseList(&p, lists)
	}
	var fields []occurrence
	for _, o := range byKind[object] {
		for field := range o.value.items() {
			fields = append(fields, o.with(field))
		}
	}
	p.Keyless = varietyOf(fields, func(t tape) string { return t[0].key }).unique()
	containers := slices.Concat(byKind[list], byKind[object])
	if s.ofMoves && !p.Keyless || additive && len(byKind[list]) == 0 && !slices.ContainsFunc(containers, occurrence.nested) {
		p.Whole, p.Omit = chooseWhole(containers) // a move or a part of one, or else a card
	}
	return p
}

// unitOf returns the unit in which a large amount fills a level for each smaller one that occurs, and at most all.
// It leaves the largest twentieth to the last level, or a few wild games would blur all the usual amounts.
func unitOf(all []occurrence, amount func(*token) float64) float64 {
	sums := map[int]float64{}
	for _, o := range all {
		sums[o.owner] += amount(&o.value[0])
	}
	amounts := slices.DeleteFunc(slices.Sorted(maps.Values(sums)), func(x float64) bool { return x == 0 })
	if len(amounts) == 0 {
		return 0
	}
	amounts = slices.Compact(amounts[:len(amounts)-len(amounts)/20])
	return slices.Max(amounts) / float64(min(levels, len(amounts)))
}

// namesNumbers reports whether numbers may stand for things, as cards' do, in a way that their amount would blur.
func namesNumbers(numbers []occurrence, additive bool) bool {
	const mostNamed = 256
	if slices.ContainsFunc(numbers, func(o occurrence) bool { return !isWhole(o.value[0].number) }) {
		return false
	}
	v := varietyOf(numbers, func(t tape) float64 { return t[0].number })
	return v.distinct <= mostNamed && !v.unique() && (additive || v.distinct > 2*levels && !drifts(numbers))
}

// drifts reports whether a number changes by small steps in a game, as a count does and the ID of a card does not.
func drifts(numbers []occurrence) bool {
	var near, far float64 // the sums of its changes from one decision to the next, and to any other
	for i := 1; i < len(numbers); i++ {
		now, before := numbers[i].value[0].number, numbers[i-1].value[0].number
		if numbers[i].game == numbers[i-1].game && now != before {
			near += math.Abs(now - before)
			far += math.Abs(now - numbers[scramble(uint64(i))%uint64(len(numbers))].value[0].number)
		}
	}
	return near < 0.7*far
}

func (s *surveyor) chooseList(p *Path, lists []occurrence) {
	const mostFixed, mostPlaces, fewPlaces = 4096, 8, 3
	shortest, longest := math.MaxInt, 0
	var items []occurrence
	for _, o := range lists {
		shortest, longest = min(shortest, int(o.value[0].length)), max(longest, int(o.value[0].length))
		for item := range o.value.items() {
			items = append(items, o.with(item))
		}
	}
	nested := slices.ContainsFunc(items, occurrence.nested)
	seats := listsSeats(lists[0].value[0].key)
	if shortest == longest && longest > 0 && longest <= mostFixed {
		counts := !slices.ContainsFunc(items, func(o occurrence) bool { return o.value[0].kind > number })
		few := varietyOf(items, func(t tape) float64 { return t[0].number }).distinct <= 3*levels
		p.Length, p.Positions = longest, longest
		p.Summed = longest > 1 && !seats && !nested && (!counts || !few) // a row of cards, and not of seats or of counts
		return
	}
	p.LengthUnit = unitOf(lists, func(t *token) float64 { return float64(t.length) })
	switch {
	case longest <= 1:
	case longest <= mostPlaces && (nested || seats || s.byPlace):
		p.Positions = longest
	case sorted(lists):
	case longest <= fewPlaces:
		p.Positions, p.Last = longest, true
	default:
		p.Positions, p.Last = 1, true // the top of a pile is at one end
	}
}

// sorted reports whether many pairs of items have come, and none in both orders. Places then say nothing new.
func sorted(lists []occurrence) bool {
	const many = 100
	pairs, seen := 0, map[[2]uint64]bool{}
	for _, o := range lists {
		var pair [2]uint64
		for item := range o.value.items() {
			pair = [2]uint64{pair[1], wholeHash(item, nil)}
			if pair[0] == 0 || pair[0] == pair[1] {
				continue
			}
			if seen[[2]uint64{pair[1], pair[0]}] {
				return false
			}
			seen[pair] = true
			pairs++
		}
	}
	return pairs >= many
}

// chooseWhole leaves out keys until the values are few: first IDs, then numbers, and those with most values.
func chooseWhole(all []occurrence) (whole bool, omit []string) {
	const mostWholes, mostNovelty = MaxNamesOfPath / 2, 0.1
	leaves := map[string][]occurrence{}
	for _, o := range all {
		o.value.leaves("", nil, func(key string, leaf tape) { leaves[key] = append(leaves[key], o.with(leaf)) })
	}
	rank := map[string]int{}
	for key, own := range leaves {
		v := varietyOf(own, func(t tape) uint64 { return wholeHash(t, nil) })
		rank[key] = v.distinct
		if own[0].value[0].kind == number {
			rank[key] += mostWholes
		}
		if v.novelty > mostNovelty {
			rank[key] += 2 * mostWholes
		}
	}
	keys := slices.SortedFunc(maps.Keys(leaves), func(a, b string) int { return cmp.Or(rank[b]-rank[a], cmp.Compare(a, b)) })
	for n := range len(keys) {
		omit = keys[:n:n]
		v := varietyOf(all, func(t tape) uint64 { return wholeHash(t, omit) })
		if v.distinct <= mostWholes && v.novelty <= mostNovelty {
			whole = v.distinct > 1 && slices.ContainsFunc(all, func(o occurrence) bool { return o.value.pairs(omit) })
			for _, key := range keys[n:] { // one field may settle the rest, as a card's name does its cost
				whole = whole && !settles(all, key, v.distinct)
			}
			break
		}
	}
	if !whole {
		return false, nil
	}
	return true, omit
}

// settles reports whether a string under this key has as many values as the objects that it is in.
func settles(all []occurrence, key string, wholes int) bool {
	return wholes == varietyOf(all, func(t tape) string {
		for field := range t.items() {
			if field[0].key == key && t[0].kind == object {
				return field[0].text
			}
		}
		return ""
	}).distinct
}

// leaves visits the strings, numbers and flags in a value, each with the nearest key above it.
func (t tape) leaves(key string, omit []string, visit func(key string, leaf tape)) {
	switch t[0].kind {
	case nothing:
	case list:
		for item := range t.items() {
			item.leaves(key, omit, visit)
		}
	case object:
		for field := range t.items() {
			if !leftOut(field, omit) {
				field.leaves(field[0].key, omit, visit)
			}
		}
	default:
		visit(key, t)
	}
}

// pairs reports whether a value has more than one part.
func (t tape) pairs(omit []string) bool {
	parts := 0
	t.leaves("", omit, func(string, tape) { parts++ })
	return parts > 1
}

// variety is how much some values differ.
type variety struct {
	distinct int
	novelty  float64 // the share of the later games' that the earlier ones did not have
}

func (v variety) unique() bool { return v.distinct >= 32 && v.novelty > 0.9 }

func varietyOf[K comparable](all []occurrence, identity func(tape) K) variety {
	early := map[K]bool{}
	later, novel := 0, 0
	for _, o := range all { // the later ones come last
		id := identity(o.value)
		if !o.later {
			early[id] = true
			continue
		}
		later++
		if !early[id] {
			early[id] = false
			novel++
		}
	}
	return variety{len(early), float64(novel) / float64(max(later, 1))}
}
