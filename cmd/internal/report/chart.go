package report

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/trashgym/trashgym/internal/terminal"
)

const (
	chartWidth, chartHeight vg.Length = 300, 215
	legendRow, swatchWidth  vg.Length = 14, 16
)

// mostDots is how many points of a line can be marked before the marks run together.
const mostDots = 60

// tiny is as good as 0, and keeps the arithmetic of an axis from underflowing.
const tiny = 1e-100

// palette starts with the colours of Okabe and Ito, which colour-blind readers can tell apart.
var palette = []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x999933, 0x882255, 0x555555}

// dashes tell apart the lines that share a colour.
var dashes = [][]vg.Length{nil, {5, 2}, {1.5, 1.5}}

// pen numbers a way to draw a line.
type pen int

func (p pen) style() draw.LineStyle {
	return draw.LineStyle{Color: p.color(), Width: 1.4, Dashes: dashes[int(p)/len(palette)%len(dashes)]}
}

func (p pen) color() color.NRGBA { return rgb(palette[int(p)%len(palette)]) }

// point is a value after some steps, and the band around it.
type point struct{ steps, value, low, high float64 }

type series struct {
	name   string
	pen    pen
	points []point
}

// chart draws values against steps.
type chart struct {
	name, title, note string
	caption           string // for the page: what it shows, in sentences
	series            []series
	even              *float64 // what an equal share comes to, in a chart of results
	logScale          bool     // if the values are positive and span decades
}

func (c chart) figure(withLegend bool) Figure {
	var places []vg.Point
	height := chartHeight
	if withLegend {
		places = c.legendPlaces(chartWidth - 2*margin)
		height += places[len(places)-1].Y
	}
	return Figure{Name: c.name, width: chartWidth, height: height, draw: func(area draw.Canvas) {
		area = heading(draw.Crop(area, margin, -margin, margin/2, -margin), c.title, c.note)
		for i, place := range places {
			x, y := area.Min.X+place.X, area.Max.Y-place.Y
			area.StrokeLine2(c.series[i].pen.style(), x, y-2, x+swatchWidth, y-2)
			area.FillText(lettering(9, ink), vg.Point{X: x + swatchWidth + 4, Y: y + 4}, c.series[i].name)
		}
		if withLegend {
			area.Max.Y -= places[len(places)-1].Y + legendRow
		}
		c.plot().Draw(area)
	}}
}

// legendPlaces sets the names in rows, and returns how far right and down each one starts.
func (c chart) legendPlaces(room vg.Length) (places []vg.Point) {
	var at vg.Point
	for _, s := range c.series {
		const slack = 1.2 // a browser may have only a wider font
		width := swatchWidth + 4 + slack*lettering(9, ink).Width(s.name)
		if at.X > 0 && at.X+width > room {
			at = vg.Point{Y: at.Y + legendRow}
		}
		places = append(places, at)
		at.X += width + margin
	}
	return places
}

func (c chart) plot() *plot.Plot {
	p := newPlot()
	p.X.Label.Text = "steps"
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: faint, Width: 0.6}})
	var lines []plot.Plotter // they go over all the bands
	for _, s := range c.series {
		var line, upper, lower plotter.XYs
		for _, pt := range s.points {
			line = append(line, plotter.XY{X: pt.steps, Y: pt.value})
			upper, lower = append(upper, plotter.XY{X: pt.steps, Y: pt.high}), append(lower, plotter.XY{X: pt.steps, Y: pt.low})
		}
		tint := s.pen.color()
		tint.A = uint8(0x30 / math.Sqrt(float64(len(c.series)))) // many bands on top of each other would turn grey
		switch {
		case len(line) == 1: // a band of one point would not show
			p.Add(&plotter.Line{XYs: plotter.XYs{lower[0], upper[0]}, LineStyle: draw.LineStyle{Color: tint, Width: 6}})
		case !slices.Equal(upper, lower):
			slices.Reverse(lower)
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{append(upper, lower...)}, Color: tint})
		}
		lines = append(lines, &plotter.Line{XYs: line, LineStyle: s.pen.style()})
		if len(line) <= mostDots {
			dot := draw.GlyphStyle{Color: s.pen.color(), Radius: 2, Shape: draw.CircleGlyph{}}
			lines = append(lines, &plotter.Scatter{XYs: line, GlyphStyle: dot})
		}
	}
	p.Add(lines...)
	p.X.Min = 0
	if c.even != nil {
		p.Add(&plotter.Line{
			XYs:       plotter.XYs{{X: 0, Y: *c.even}, {X: p.X.Max, Y: *c.even}},
			LineStyle: draw.LineStyle{Color: muted, Width: 0.6, Dashes: []vg.Length{3, 3}},
		})
	}
	steps := p.X.Max
	roundOut(&p.X)
	p.X.Max = max(steps, 1)
	if c.logScale && p.Y.Min > tiny && p.Y.Max > 30*p.Y.Min {
		decades(&p.Y)
	} else {
		roundOut(&p.Y)
	}
	return p
}

// roundOut widens an axis to round numbers, and marks those.
func roundOut(a *plot.Axis) {
	if size := max(math.Abs(a.Min), math.Abs(a.Max)); size < tiny {
		a.Min, a.Max = 0, 1
	} else if a.Max-a.Min < size/1e4 {
		a.Min, a.Max = a.Min-size/100, a.Max+size/100
	}
	const mostGaps = 6
	least := (a.Max - a.Min) / mostGaps
	gap := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} { // to 2, 5 and 10 times the power of ten
		if gap < least {
			gap *= factor
		}
	}
	first, last := math.Floor(a.Min/gap), math.Ceil(a.Max/gap)
	var ticks plot.ConstantTicks
	for i := first; i <= last; i++ {
		ticks = append(ticks, tick(i*gap))
	}
	a.Min, a.Max, a.Tick.Marker = first*gap, last*gap, ticks
}

// decades gives an axis a logarithmic scale, from one power of ten to another.
func decades(a *plot.Axis) {
	first, last := math.Floor(math.Log10(a.Min)), math.Ceil(math.Log10(a.Max))
	var ticks plot.ConstantTicks
	for power := first; power <= last; power += math.Ceil((last - first) / 8) {
		ticks = append(ticks, tick(math.Pow(10, power)))
	}
	a.Min, a.Max, a.Scale, a.Tick.Marker = math.Pow(10, first), math.Pow(10, last), plot.LogScale{}, ticks
}

func tick(value float64) plot.Tick {
	switch {
	case value == 0:
		return plot.Tick{Label: "0"} // and never -0
	case value >= 1000 && value < 1e12:
		return plot.Tick{Value: value, Label: terminal.Short(value)}
	}
	return plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 6, 64)}
}
