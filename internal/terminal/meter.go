package terminal

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// Meter is how far a job has come.
type Meter struct {
	Unit        string // what is counted, like "steps"
	Done, Total int64  // Total is 0 if it is unknown
	Start       time.Time
	Before      int64         // what was done by Start
	Limit       time.Duration // if not 0, the job stops this long after Start at the latest
}

// Text returns a line like "1.2M/2M steps  240k/s  3s left".
func (m Meter) Text(now time.Time) string {
	text := Short(float64(m.Done))
	if m.Total > 0 {
		text += "/" + Short(float64(m.Total))
	}
	text += " " + m.Unit
	elapsed := now.Sub(m.Start).Seconds()
	if m.Done <= m.Before || elapsed <= 0 {
		return text
	}
	rate, left := float64(m.Done-m.Before)/elapsed, math.Inf(1)
	text += "  " + Short(rate) + "/s"
	if m.Total > 0 {
		left = float64(m.Total-m.Done) / rate
	}
	if m.Limit > 0 {
		left = min(left, m.Limit.Seconds()-elapsed)
	}
	if left < time.Duration(math.MaxInt64).Seconds()-1 {
		text += fmt.Sprintf("  %v left", time.Duration(math.Ceil(max(left, 0)))*time.Second)
	}
	return text
}

// Short writes a count to three figures, like 950, 12.5k or 2M.
func Short(n float64) string {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 3, 64), 64)
	suffix := ""
	for _, next := range []string{"k", "M", "B"} {
		if n >= 1000 {
			n, suffix = n/1000, next
		}
	}
	return strconv.FormatFloat(n, 'f', -1, 32) + suffix
}

// Count writes a whole number with its thousands marked, like 200,000.
func Count[T int | int64](n T) string {
	text := strconv.FormatInt(int64(n), 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
