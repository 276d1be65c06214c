package price

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// fitCards finds, by least squares, the worths whose sums best tell the outcomes of each group apart.
// The scale is how far off one game's price may well be.
func fitCards(games [][]outcome, scale float64) (cards []Card, unranked []string) {
	groups := groupsOf(games)
	names, rare := commonCards(groups)
	f := newFit(names, groups)
	worths, variances := f.solve(min(len(games), mostBatches))
	cards = []Card{}
	for i, name := range names {
		if worths == nil || !f.ranks(i) {
			rare = append(rare, name)
			continue
		}
		unseen := scale / f.spread.At(i, i) // one more game that is far off, as in [Ratio.Estimate]
		worth := Estimate{worths.AtVec(i), variances[i] + unseen*unseen}
		cards = append(cards, Card{name, worth.Mean, worth.CI95()})
	}
	slices.SortStableFunc(cards, func(a, b Card) int { return cmp.Compare(b.Worth, a.Worth) })
	slices.Sort(rare)
	return cards, rare
}

const (
	fewestOutcomes = 30   // of a card that is ranked
	mostCards      = 1000 // that are ranked
	mostBatches    = 400  // of games, whose differences give the intervals
)

// commonCards returns the names that were seen often enough to be ranked, and the others.
func commonCards(groups []group) (common, rare []string) {
	seen := map[string]int{}
	for _, g := range groups {
		for _, m := range g {
			for name := range m.Cards {
				seen[name]++
			}
		}
	}
	names := slices.Sorted(maps.Keys(seen))
	slices.SortStableFunc(names, func(a, b string) int { return seen[b] - seen[a] })
	n := 0
	for n < min(len(names), mostCards) && seen[names[n]] >= fewestOutcomes {
		n++
	}
	return names[:n:n], names[n:]
}

// fit is a regression of prices on cards, within groups. It has a column for each common card, and a last
// one for all the rare ones.
type fit struct {
	columns int
	groups  []centredGroup
	spread  *mat.SymDense // of the cards about their groups' means
	trend   *mat.VecDense // of the prices with each column
	dealt   []float64     // copies of each in opening hands
}

// centredGroup is a group whose prices have the mean 0.
type centredGroup struct {
	rows []fitRow
	mean sparse // of the rows' cards
}

type fitRow struct {
	game  int
	cards sparse
	price float64
}

// sparse is the entries of a vector that are not 0, in order, so that sums over them repeat exactly.
type sparse []entry

type entry struct {
	column int
	value  float64
}

func sparseOf(values map[int]float64) (s sparse) {
	for _, column := range slices.Sorted(maps.Keys(values)) {
		s = append(s, entry{column, values[column]})
	}
	return s
}

func (s sparse) dot(v *mat.VecDense) (sum float64) {
	for _, e := range s {
		sum += e.value * v.AtVec(e.column)
	}
	return sum
}

func (s sparse) addTo(dst []float64, weight float64) {
	for _, e := range s {
		dst[e.column] += weight * e.value
	}
}

func (s sparse) addSquareTo(dst *mat.SymDense, weight float64) {
	for i, a := range s {
		for _, b := range s[i:] {
			dst.SetSym(a.column, b.column, dst.At(a.column, b.column)+weight*a.value*b.value)
		}
	}
}

func newFit(names []string, groups []group) *fit {
	columnOf := map[string]int{}
	for i, name := range names {
		columnOf[name] = i
	}
	n := len(names) + 1
	f := &fit{columns: n, spread: mat.NewSymDense(n, nil), trend: mat.NewVecDense(n, nil), dealt: make([]float64, n)}
	for _, g := range groups {
		centred := centre(g, columnOf)
		for _, r := range centred.rows {
			r.cards.addSquareTo(f.spread, 1)
			r.cards.addTo(f.trend.RawVector().Data, r.price)
		}
		centred.mean.addSquareTo(f.spread, -float64(len(g)))
		if g[0].Pick == 0 {
			centred.mean.addTo(f.dealt, float64(len(g)))
		}
		f.groups = append(f.groups, centred)
	}
	return f
}

func centre(g group, columnOf map[string]int) (c centredGroup) {
	totals, prices := map[int]float64{}, 0.0
	for _, m := range g {
		copies := map[int]float64{}
		for name, n := range m.Cards {
			column, common := columnOf[name]
			if !common {
				column = len(columnOf)
			}
			copies[column] += float64(n)
			totals[column] += float64(n)
		}
		c.rows = append(c.rows, fitRow{m.game, sparseOf(copies), m.Price})
		prices += m.Price
	}
	for i := range c.rows {
		c.rows[i].price -= prices / float64(len(g))
	}
	for column := range totals {
		totals[column] /= float64(len(g))
	}
	c.mean = sparseOf(totals)
	return c
}

// ranks reports whether a column is that of one card, which enough outcomes had and enough lacked.
func (f *fit) ranks(column int) bool {
	return column < f.columns-1 && f.spread.At(column, column) >= fewestOutcomes/3
}

// weight returns how much a column counts toward the average card, up to 1: as often as it is dealt. If no cards are,
// all count alike, since what is on offer depends on what the reference leaves.
func (f *fit) weight(column int) float64 {
	const least = 1e-3
	if most := slices.Max(f.dealt); most > 0 {
		return max(least, f.dealt[column]/most)
	}
	if f.ranks(column) {
		return 1
	}
	return least
}

// solve returns each column's worth and its variance, or nil if there are too few outcomes.
//
// Only differences show, since a card always takes the place of another. A slight pull toward 0 settles the
// rest: the cards that can take each other's places then have the mean 0, each with its weight.
func (f *fit) solve(batches int) (worths *mat.VecDense, variances []float64) {
	const pull = 1e-6 // for each comparison
	comparisons := 0.0
	for _, g := range f.groups {
		comparisons += float64(len(g.rows) - 1)
	}
	pulled := mat.NewSymDense(f.columns, nil)
	pulled.CopySym(f.spread)
	for i := range f.columns {
		pulled.SetSym(i, i, pulled.At(i, i)+pull*comparisons*f.weight(i))
	}
	var factors mat.Cholesky
	freedom := comparisons - float64(f.columns)
	worths = new(mat.VecDense)
	if batches < 2 || freedom < 1 || !factors.Factorize(pulled) || factors.SolveVecTo(worths, f.trend) != nil {
		return nil, nil
	}
	var shifts mat.Dense // what each batch's luck does to each worth
	if factors.SolveTo(&shifts, f.errors(worths, batches).T()) != nil {
		return nil, nil
	}
	widening := distuv.StudentsT{Sigma: 1, Nu: float64(batches - 1)}.Quantile(0.975) / z95
	for i := range f.columns {
		squares := mat.Dot(shifts.RowView(i), shifts.RowView(i))
		variances = append(variances, squares*widening*widening*comparisons/freedom)
	}
	return worths, variances
}

// errors sums what the fit misses, times each column, over batches of whole games. The outcomes of one game
// are not independent: where one seat wins another loses, and it may hold just the cards that the other lacks.
func (f *fit) errors(worths *mat.VecDense, batches int) *mat.Dense {
	sums := mat.NewDense(batches, f.columns, nil)
	for _, g := range f.groups {
		usual := g.mean.dot(worths)
		for _, r := range g.rows {
			missed := r.price - (r.cards.dot(worths) - usual)
			batch := sums.RawRowView(r.game % batches)
			r.cards.addTo(batch, missed)
			g.mean.addTo(batch, -missed)
		}
	}
	return sums
}
