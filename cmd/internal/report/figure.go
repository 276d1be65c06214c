package report

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/trashgym/trashgym/internal/terminal"
)

// Format is a kind of picture file, named as its extension is.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PNG Format = "png"
)

// Figure is a picture that can be written in any Format.
type Figure struct {
	Name string // for its file: only a to z, digits and hyphens

	width, height vg.Length
	draw          func(draw.Canvas)
}

// Write draws the figure.
func (f Figure) Write(w io.Writer, format Format) error {
	if format == PNG {
		const dotsPerInch = 144
		canvas := vgimg.NewWith(vgimg.UseWH(f.width, f.height), vgimg.UseDPI(dotsPerInch))
		f.draw(draw.New(canvas))
		_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
		return err
	}
	canvas := vgsvg.New(f.width, f.height)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	f.draw(whole)
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// The font is not embedded, so name others of the same widths. No user's text has a bare quote.
	_, err := w.Write(bytes.ReplaceAll(svg.Bytes(), []byte(`"font-family:Liberation Sans`), []byte(`"font-family:Liberation Sans,Arial,sans-serif`)))
	return err
}

const margin vg.Length = 10

var (
	ink   = rgb(0x1f2933)
	muted = rgb(0x616e7c)
	faint = rgb(0xe4e7eb)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// lettering returns a style of text that hangs from its top left corner.
func lettering(size vg.Length, c color.Color) text.Style {
	return text.Style{
		Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, YAlign: draw.YTop, Handler: plot.DefaultTextHandler,
	}
}

// headingHeight is the room that heading takes.
const headingHeight vg.Length = 38

// heading writes a title and a note at the top of c, and returns the rest of c.
func heading(c draw.Canvas, title, note string) draw.Canvas {
	bold, small := lettering(12, ink), lettering(9, muted)
	bold.Font.Weight = xfont.WeightBold
	c.FillText(bold, vg.Point{X: c.Min.X, Y: c.Max.Y}, title)
	c.FillText(small, vg.Point{X: c.Min.X, Y: c.Max.Y - 17}, note)
	return draw.Crop(c, 0, 0, 0, -headingHeight)
}

// newPlot returns a plot with light axes.
func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	small := lettering(9, muted)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = color.Transparent, color.Transparent, 2, 0
		axis.Tick.Label.Font, axis.Tick.Label.Color = small.Font, muted
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = small.Font, muted
	}
	return p
}

// label makes a user's text one short line that XML can hold. Names tend to differ at their ends,
// so a long one loses its middle.
func label(name string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Noncharacter_Code_Point, r) {
			return unicode.ReplacementChar
		}
		return r
	}, terminal.Safe(name)))
	if len(runes) <= most {
		return string(runes)
	}
	head := most / 3
	return fmt.Sprint(string(runes[:head]), "…", string(runes[len(runes)-(most-head-1):]))
}
