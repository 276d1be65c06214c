package balance

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"regexp"
)

//go:embed page.html
var pageText string

// WritePage writes the report as one HTML page. The heading is some lines of plain text.
func (r Report) WritePage(w io.Writer, heading string) error {
	page, err := template.New("page").Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{
		"Game": r.spec.ID, "Heading": heading,
		"Findings": r.findings(), "Warnings": r.warnings(), "Terms": r.terms(), "Sections": r.sections(),
	})
}

// IsPage reports whether a file that starts so was written by [Report.WritePage].
func IsPage(start []byte) bool {
	return regexp.MustCompile(`<title>Balance of .* · trashgym</title>`).Match(start)
}

// drawing is where a figure and its interval lie across a cell, in percent. An even figure is at 50.
type drawing struct {
	Start, Width float64 // of the bar from even to the figure
	Low, High    float64
	Class        string // "above" or "below" if it clearly is
}

// Draw returns nil for a row with nothing to draw. The scale fits the section's values, and cuts off wider intervals.
func (s section) Draw(r row) *drawing {
	if r.lead == nil {
		return nil
	}
	reach := 0.05
	for _, other := range s.Rows {
		if other.lead != nil {
			reach = max(reach, 1.3*math.Abs(other.lead.value))
		}
	}
	place := func(x float64) float64 { return math.Round(500+500*min(max(x/reach, -1), 1)) / 10 }
	end := place(r.lead.value)
	d := &drawing{
		Start: min(end, 50), Width: math.Round(10*math.Abs(end-50)) / 10,
		Low: place(r.lead.ci95[0]), High: place(r.lead.ci95[1]),
	}
	if r.clear && r.lead.value > 0 {
		d.Class = "above"
	} else if r.clear {
		d.Class = "below"
	}
	return d
}
