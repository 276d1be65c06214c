package facts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/simd"
)

// Reader applies a vocabulary. It remembers the names that it has built, and belongs to one goroutine.
type Reader struct {
	Vocabulary *Vocabulary

	writer      writer
	view, moves half
}

// NewReader returns a reader for the vocabulary.
func NewReader(v *Vocabulary) *Reader {
	r := &Reader{Vocabulary: v}
	r.view.start(&v.View)
	r.moves.start(&v.Moves)
	return r
}

// AppendView appends the rows that a view sets, and their amounts. It passes over names that have no row.
func (r *Reader) AppendView(dst simd.Sparse, v env.View) (simd.Sparse, error) {
	return r.read(dst, &r.view, "view", env.Content(v))
}

// AppendMove does the same for one of the view's moves.
func (r *Reader) AppendMove(dst simd.Sparse, move any) (simd.Sparse, error) {
	return r.read(dst, &r.moves, "move", move)
}

func (r *Reader) read(dst simd.Sparse, h *half, what string, value any) (simd.Sparse, error) {
	r.writer.reset()
	r.writer.addValue("", value)
	if r.writer.err != nil {
		return dst, unreadable(what, r.writer.err)
	}
	if h == &r.view {
		r.writer.tape.countFromObserver()
	}
	h.visit(h.root, r.writer.tape)
	return h.appendRows(dst), nil
}

func unreadable(what string, err error) error {
	return input.Errorf("the facts of a %s cannot be read: %w", what, err)
}

// News returns what has been met since the last call.
func (r *Reader) News() News {
	n := News{Facts: r.view.facts + r.moves.facts, Resized: slices.Concat(r.view.resized, r.moves.resized)}
	for _, f := range r.view.missed {
		n.View = append(n.View, f.met)
	}
	for _, f := range r.moves.missed {
		n.Moves = append(n.Moves, f.met)
	}
	r.Forget()
	return n
}

// Forget drops the news. Call it or News now and then, which bounds the reader's memory.
func (r *Reader) Forget() {
	r.view.forget()
	r.moves.forget()
}

// half reads by one lexicon.
type half struct {
	lexicon *Lexicon
	root    *node
	byName  map[string]*fact
	nodes   int

	present []*fact // in the value in hand
	missed  []*fact
	resized []string
	facts   int
}

// node is a path, with the nodes and facts under it that have been met.
type node struct {
	Path
	name string

	fields                   map[string]*node
	order                    []namedNode // the fields as they came last time, which saves looking them up
	places                   []*node
	summed, last             *node
	amount, negative, length *fact
	words                    map[string]*fact
	numbers                  map[int64]*fact
	wholes                   map[uint64]*fact

	before   tape // the last value, if the path has a usual one
	wasUsual bool
}

type namedNode struct {
	key  string
	node *node
}

// fact is a name, and its amount in the value in hand.
type fact struct {
	amount, unit float64
	rows         []int32
	met          Met // since the last news, if it lacked rows
}

func (h *half) start(l *Lexicon) {
	*h = half{lexicon: l, byName: map[string]*fact{}}
	h.root = h.newNode("")
}

func (h *half) newNode(path string) *node {
	h.nodes++
	return &node{Path: h.lexicon.path(path), name: path}
}

// named returns the fact whose name is a path and an ending.
func (h *half) named(n *node, ending string, unit float64) *fact {
	name := n.name + ending
	f := h.byName[name]
	if f == nil {
		rows := h.lexicon.Facts[name]
		f = &fact{unit: cmp.Or(unit, 1), rows: rows, met: Met{Name: name, Path: n.name, New: len(rows) == 0}}
		h.byName[name] = f
	}
	return f
}

func (h *half) add(f *fact, amount float64) {
	if f.amount == 0 {
		h.present = append(h.present, f)
	}
	f.amount += amount
}

// addAmount adds to one of a node's own facts, which it makes when first needed.
func (h *half) addAmount(f **fact, n *node, ending string, unit, amount float64) {
	if *f == nil {
		*f = h.named(n, ending, unit)
	}
	h.add(*f, amount)
}

// visit is the rule: it adds the facts of the value at the start of a tape.
func (h *half) visit(n *node, value tape) {
	if n.Ignored != "" {
		return
	}
	switch t := &value[0]; t.kind {
	case flag:
		h.addAmount(&n.amount, n, "", n.Unit, 1)
	case number:
		h.visitNumber(n, t.number)
	case text:
		f := n.words[t.text]
		if f == nil {
			f = remember(&n.words, strings.Clone(t.text), h.named(n, "="+word(t.text), 1))
		}
		h.add(f, 1)
	case list, object:
		if n.Usual != "" && n.isUsual(value[:t.size]) {
			return
		}
		if t.kind == list {
			h.visitList(n, value)
		} else {
			h.visitObject(n, value)
		}
		if n.Whole {
			h.visitWhole(n, value)
		}
	}
}

// isUsual builds the value's name only if it differs from the last one.
func (n *node) isUsual(value tape) bool {
	if !value.equal(n.before) {
		n.before, n.wasUsual = append(n.before[:0], value...), wholeText(value, nil) == n.Usual
	}
	return n.wasUsual
}

func remember[K comparable, V any](m *map[K]V, key K, value V) V {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
	return value
}

func (h *half) visitNumber(n *node, x float64) {
	if x > 0 {
		h.addAmount(&n.amount, n, "", n.Unit, x)
	} else if x < 0 {
		h.addAmount(&n.negative, n, "<0", n.Unit, -x)
	}
	if n.Named && isWhole(x) {
		f := n.numbers[int64(x)]
		if f == nil {
			f = remember(&n.numbers, int64(x), h.named(n, "="+strconv.Itoa(int(x)), 1))
		}
		h.add(f, 1)
	}
}

func (h *half) visitList(n *node, value tape) {
	length := int(value[0].length)
	if n.Length == 0 && length > 0 {
		h.addAmount(&n.length, n, "#", n.LengthUnit, float64(length))
	}
	if n.Length > 0 && n.Length != length && !slices.Contains(h.resized, n.name) {
		h.resized = append(h.resized, n.name)
	}
	place := 0
	for item := range value.items() {
		if place < n.Positions {
			if place == len(n.places) {
				n.places = append(n.places, h.newNode(itemPath(n.name, place)))
			}
			h.visit(n.places[place], item)
		}
		if n.Summed {
			h.visitSummed(n, item)
		}
		place++
		if n.Last && place == length {
			if n.last == nil {
				n.last = h.newNode(itemPath(n.name, -1))
			}
			h.visit(n.last, item)
		}
	}
}

func (h *half) visitSummed(n *node, item tape) {
	if n.summed == nil {
		n.summed = h.newNode(summedPath(n.name))
	}
	h.visit(n.summed, item)
}

func (h *half) visitObject(n *node, value tape) {
	place := 0
	for field := range value.items() {
		switch key := field[0].key; {
		case n.Keyless:
			h.visitSummed(n, field)
		case field[0].kind != nothing && len(key) <= MaxText:
			h.visit(h.field(n, place, key), field)
		}
		place++
	}
}

// field returns the node of an object's key, which is in some place among its keys.
func (h *half) field(n *node, place int, key string) *node {
	for len(n.order) <= place {
		n.order = append(n.order, namedNode{})
	}
	last := &n.order[place]
	if last.node != nil && same(last.key, key) {
		return last.node
	}
	child := n.fields[key]
	if child == nil {
		child = remember(&n.fields, strings.Clone(key), h.newNode(fieldPath(n.name, key)))
	}
	*last = namedNode{key, child}
	return child
}

func (h *half) visitWhole(n *node, value tape) {
	hash := wholeHash(value, n.Omit)
	f := n.wholes[hash]
	if f == nil {
		f = remember(&n.wholes, hash, h.named(n, "="+wholeText(value, n.Omit), 1))
	}
	h.add(f, 1)
}

// appendRows turns the facts that are present into rows, and clears them.
func (h *half) appendRows(dst simd.Sparse) simd.Sparse {
	const rounding = 1e-6
	index, value := dst.Index, dst.Value
	for _, f := range h.present {
		filled := f.amount / f.unit
		f.amount = 0
		if filled == 1 && len(f.rows) > 0 { // as most are
			index, value = append(index, f.rows[0]), append(value, 1)
			continue
		}
		needed := levels
		if filled < levels {
			needed = int(filled + (1 - rounding))
		}
		rows := f.rows
		if needed > len(rows) {
			h.miss(f, needed)
		} else {
			rows = rows[:needed]
		}
		for level, row := range rows {
			x := filled - float64(level)
			if x > 1 && level < levels-1 {
				x = 1
			} else if x > lastLevel {
				x = lastLevel
			}
			index, value = append(index, row), append(value, float32(x))
		}
	}
	h.facts += len(h.present)
	h.present = h.present[:0]
	return simd.Sparse{Index: index, Value: value}
}

func (h *half) miss(f *fact, needed int) {
	if f.met.Times == 0 {
		h.missed = append(h.missed, f)
	}
	f.met.Times++
	f.met.Levels = max(f.met.Levels, needed)
}

// forget also drops all names once they are too many, as a field of IDs would make them.
func (h *half) forget() {
	for _, f := range h.missed {
		f.met.Times, f.met.Levels = 0, 0
	}
	h.missed, h.resized, h.facts = h.missed[:0], nil, 0
	if len(h.byName)+h.nodes > 8*MaxRows {
		h.start(h.lexicon)
	}
}
