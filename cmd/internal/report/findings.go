package report

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/internal/terminal"
)

// CommandLine returns a command of this program, to paste into a shell.
type CommandLine func(args ...string) string

// Findings is what a page begins with: the conclusion, in words.
type Findings struct {
	// Conclusion is one word: a [training.Finding] for a run, and for several "better", "close" or "unclear".
	Conclusion string    `json:"verdict"`
	Headline   string    `json:"headline"`
	Sentences  []string  `json:"findings"`
	Causes     []string  `json:"causes,omitempty"`
	Settings   []Setting `json:"settings,omitempty"` // of a comparison, the best first
	Figure     string    `json:"figure,omitempty"`   // what their means are of
	Advice     string    `json:"-"`                  // leads to Next
	Next       string    `json:"next,omitempty"`     // the command to type
}

func (f *Findings) say(format string, args ...any) {
	f.Sentences = append(f.Sentences, fmt.Sprintf(format, args...))
}

// Findings judges the report's one run, or compares its several.
func (r *Report) Findings() Findings {
	if len(r.runs) > 1 {
		return r.comparison()
	}
	return r.runs[0].findings(r.command)
}

// Text returns the findings for a terminal.
func (f Findings) Text() string {
	var w strings.Builder
	for _, sentence := range append([]string{f.Headline}, f.Sentences...) {
		fmt.Fprintln(&w, terminal.Safe(sentence))
	}
	for _, cause := range f.Causes {
		fmt.Fprintln(&w, "  -", terminal.Safe(cause))
	}
	if len(f.Settings) > 0 {
		table := terminal.NewTable("setting", ">seeds", ">mean", ">95% interval")
		for _, s := range f.Settings {
			table.Add(s.Name, len(s.Runs), s.MeanText, s.IntervalText)
		}
		fmt.Fprintf(&w, "\n%s%s\n", table, terminal.Safe(f.Figure))
	}
	if f.Next != "" {
		fmt.Fprintf(&w, "%s\n  %s\n", terminal.Safe(f.Advice), f.Next)
	}
	return w.String()
}

// list joins words as a sentence does.
func list(words []string) string {
	if n := len(words); n > 1 {
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// inHundred words a difference between win rates.
func inHundred(share float64) string { return fmt.Sprintf("%.1f games in 100", 100*share) }

// amount words a reward, which may be in any unit.
func amount(x float64) string {
	if x != 0 && x > -0.01 && x < 0.01 {
		return fmt.Sprintf("%.2g", x)
	}
	return fmt.Sprintf("%.3f", x)
}
