package balance

import "fmt"

// unit is how figures of one kind are written.
type unit struct {
	factor   float64
	decimals int
	mark     string
}

var (
	number  = unit{1, 3, ""}
	percent = unit{100, 1, "%"}
	turns   = unit{1, 1, ""}
)

// unit returns that of what the game pays.
func (t Table) unit() unit {
	if t.Points {
		return number
	}
	return percent
}

func (u unit) plain(x float64) string  { return fmt.Sprintf("%.*f%s", u.decimals, u.factor*x, u.mark) }
func (u unit) signed(x float64) string { return fmt.Sprintf("%+.*f%s", u.decimals, u.factor*x, u.mark) }

const rangeHeading = "Likely range"

// plainCells returns a figure and its interval.
func (u unit) plainCells(e estimate) []string  { return cells(e, u.plain) }
func (u unit) signedCells(e estimate) []string { return cells(e, u.signed) }

func cells(e estimate, write func(float64) string) []string {
	return []string{write(e.value), write(e.ci95[0]) + " to " + write(e.ci95[1])}
}
