package report

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

const (
	cellWidth, cellHeight vg.Length = 44, 26
	ratingsWidth, gutter  vg.Length = 260, 28
	axisHeight            vg.Length = 16
)

// Tournament draws the results of the pairs beside the ratings, the strongest agent first.
// The caption says how the result came about.
func Tournament(s arena.Standings, caption string) Figure {
	n := len(s.Names)
	order, names, figure := s.Ranking(), make([]string, n), "Win rate"
	if s.Points {
		figure = "Mean reward"
	}
	var namesWidth vg.Length
	for rank, a := range order {
		names[rank] = fmt.Sprintf("%d. %s", rank+1, label(s.Names[a], longestName))
		namesWidth = max(namesWidth, lettering(10, ink).Width(names[rank])+margin)
	}
	pairs, ranking := "Row against column", "Elo rating"
	if s.Gaps != nil {
		pairs = "Row less column"
	}
	if s.Means != nil {
		ranking = figure + " in all its games"
	}
	note := fmt.Sprintf("%s. Each 95%% interval is within ±%.3f", pairs, s.Widest())
	const narrowest = 250 // holds the note
	matrixWidth := max(namesWidth+vg.Length(n)*cellWidth, narrowest)
	return Figure{
		Name: "tournament", width: 2*margin + matrixWidth + gutter + ratingsWidth,
		height: 2*margin + headingHeight + vg.Length(n)*cellHeight + axisHeight + 2*legendRow,
		draw: func(c draw.Canvas) {
			c = draw.Crop(c, margin, -margin, margin, -margin)
			c.FillText(lettering(9, muted), vg.Point{X: c.Min.X, Y: c.Min.Y + legendRow}, label(caption, 120))
			c.Min.Y += 2 * legendRow
			matrix := heading(c, figure, note)
			drawMatrix(draw.Crop(matrix, namesWidth, 0, 0, 0), s, order, names)
			drawRatings(heading(draw.Crop(c, matrixWidth+gutter, 0, 0, 0), ranking, "With its 95% interval"), s, order)
		},
	}
}

// drawMatrix fills c from its top left corner, and writes the names to the left of it.
func drawMatrix(c draw.Canvas, s arena.Standings, order []int, names []string) {
	centred := lettering(10, ink)
	centred.XAlign, centred.YAlign = draw.XCenter, draw.YCenter
	flushRight := centred
	flushRight.XAlign = draw.XRight
	middle := func(row, column int) vg.Point {
		return vg.Point{X: c.Min.X + (vg.Length(column)+0.5)*cellWidth, Y: c.Max.Y - (vg.Length(row)+0.5)*cellHeight}
	}
	half := vg.Point{X: cellWidth/2 - 1, Y: cellHeight/2 - 1}
	even, span := colourScale(s)
	format := "%.3f"
	switch {
	case s.Payoff == env.Scores: // in any unit, and the cells are narrow
		format = "%.4g"
	case s.Points || s.Gaps != nil:
		format = "%+.3f"
	}
	for row, a := range order {
		c.FillText(flushRight, vg.Point{X: c.Min.X - margin/2, Y: middle(row, 0).Y}, names[row])
		c.FillText(centred, vg.Point{X: middle(0, row).X, Y: c.Min.Y + axisHeight/2}, fmt.Sprint(row+1))
		for column, b := range order {
			if at, rate := middle(row, column), s.Pairs()[a][b].Value; a != b {
				c.SetColor(shade((rate - even) / span))
				c.Fill(vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path())
				c.FillText(centred, at, fmt.Sprintf(format, rate))
			}
		}
	}
}

// colourScale returns the figure of an even pair, and how far from that the deepest colours lie.
func colourScale(s arena.Standings) (even, span float64) {
	if !s.Points && s.Gaps == nil {
		return 0.5, 0.5
	}
	if s.Payoff == env.Scores && s.Gaps == nil {
		for _, mean := range s.Means {
			even += mean.Value / float64(len(s.Means))
		}
	}
	span = math.SmallestNonzeroFloat64
	for a, row := range s.Pairs() {
		for b, pair := range row {
			if a != b {
				span = max(span, math.Abs(pair.Value-even))
			}
		}
	}
	return even, span
}

// shade is pale for an even match, and deepens to blue for a lead of 1 and to orange for one of -1.
func shade(lead float64) color.Color {
	even, deep := rgb(0xf5f7fa), rgb(0x56a8dd)
	if lead < 0 {
		deep = rgb(0xee9550)
	}
	share := math.Sqrt(min(1, math.Abs(lead))) // in games of chance, 0.1 is a clear lead
	mix := func(from, to uint8) uint8 { return uint8(float64(from) + share*(float64(to)-float64(from))) }
	return color.NRGBA{mix(even.R, deep.R), mix(even.G, deep.G), mix(even.B, deep.B), 0xff}
}

// drawRatings keeps each agent level with its row of the matrix.
func drawRatings(c draw.Canvas, s arena.Standings, order []int) {
	p := newPlot()
	p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: faint, Width: 0.6}})
	figure := lettering(10, ink)
	figure.XAlign, figure.YAlign = draw.XRight, draw.YCenter
	format := "%+.0f"
	if s.Means != nil {
		format = "%.4g"
	}
	for row, a := range order {
		r, y := s.Figure(a), -float64(row)-0.5
		p.Add(&plotter.Line{XYs: plotter.XYs{{X: r.Low, Y: y}, {X: r.High, Y: y}}, LineStyle: pen(0).style()},
			&plotter.Scatter{XYs: plotter.XYs{{X: r.Value, Y: y}}, GlyphStyle: draw.GlyphStyle{Color: pen(0).color(), Radius: 2.5, Shape: draw.CircleGlyph{}}})
		c.FillText(figure, vg.Point{X: c.Max.X, Y: c.Max.Y + vg.Length(y)*cellHeight}, fmt.Sprintf(format, r.Value))
	}
	roundOut(&p.X)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = -float64(len(order)), 0, plot.ConstantTicks{}
	p.Draw(draw.Crop(c, 0, -cellWidth, 0, 0))
}
