package facts

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// fewPlaces is the length up to which a list is read by place in any case, unless it is sorted.
const fewPlaces = 3

// choose returns how to read a path, from its values in a sample.
func (s *surveyor) choose(path string, byKind map[kind][]occurrence, additive bool) (p Path) {
	huge := slices.DeleteFunc(byKind[nothing], func(o occurrence) bool { return !o.value[0].huge })
	switch {
	case len(huge) > len(byKind[number])+len(byKind[text])+len(byKind[list])+len(byKind[object]):
		return Path{Ignored: "it is as large as a time, an ID or a long text"}
	case varietyOf(byKind[text], func(t tape) string { return t[0].text }).unique():
		return Path{Ignored: "it is new in every game, like an ID"}
	case rises(byKind[number]):
		return Path{Ignored: "it rises from game to game, like a serial number"}
	}
	p = Unknown
	if numbers := byKind[number]; len(numbers) > 0 {
		p.Unit = unitOf(numbers, func(t *token) float64 { return math.Abs(t.number) })
		p.Named = s.ofMoves && path == "" || namesNumbers(numbers, additive)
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
	likeCards := additive && len(byKind[list]) == 0 && !slices.ContainsFunc(containers, occurrence.nested)
	if s.ofMoves && !p.Keyless || likeCards {
		p.Whole, p.Omit = chooseWhole(containers)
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
	if additive && v.distinct <= MaxNamesOfPath && v.novelty <= mostNovelty {
		return true
	}
	return v.distinct <= mostNamed && !v.unique() && (additive || v.distinct > 2*levels && !drifts(numbers))
}

// rises reports whether most numbers of the later games are above all of the earlier ones.
func rises(numbers []occurrence) bool {
	highest, later, above := math.Inf(-1), 0, 0
	for _, o := range numbers {
		x := o.value[0].number
		if !isLater(o, numbers) {
			highest = max(highest, x)
			continue
		}
		later++
		if x > highest {
			above++
		}
	}
	return 2*above > later && varietyOf(numbers, func(t tape) float64 { return t[0].number }).many()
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
	const mostFixed, mostPlaces = 4096, 8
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
	case longest <= mostPlaces && (nested || seats), s.pointsInto(longest):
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
	const mostWholes = MaxNamesOfPath / 2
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
	byRank := func(a, b string) int { return cmp.Or(rank[b]-rank[a], cmp.Compare(a, b)) }
	keys := slices.SortedFunc(maps.Keys(leaves), byRank)
	for n := range keys {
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
