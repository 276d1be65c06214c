package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/trashgym/trashgym/analysis/compare"
)

// Setting is how the runs did that differ only in their seeds.
type Setting struct {
	Name string     `json:"name"`
	Runs []string   `json:"runs"`
	Mean float64    `json:"mean"`
	CI95 [2]float64 `json:"ci95"`

	MeanText, IntervalText string `json:"-"`
	Swatch                 swatch `json:"-"`

	line  line
	seeds compare.Seeds
}

// rank returns the settings, the best first.
func (y yardstick) rank(lines []line) (settings []Setting) {
	for i, name := range names(lines) {
		s := Setting{Name: name, Swatch: pen(i).swatch(), line: lines[i]}
		for _, run := range lines[i] {
			s.Runs = append(s.Runs, run.dir)
			s.seeds = append(s.seeds, y.of(run.latest().Evaluation))
		}
		mean := s.seeds.Mean()
		s.Mean, s.CI95 = mean.Value, [2]float64{max(mean.Low, y.least), min(mean.High, y.most)}
		s.MeanText, s.IntervalText = y.number(s.Mean), y.number(s.CI95[0])+" to "+y.number(s.CI95[1])
		settings = append(settings, s)
	}
	slices.SortStableFunc(settings, func(a, b Setting) int { return cmp.Compare(y.sign*b.Mean, y.sign*a.Mean) })
	return settings
}

// comparison says which setting is better, if the seeds and the games show it.
func (r *Report) comparison() Findings {
	f := Findings{Conclusion: "unclear", Headline: "These runs cannot be ranked."}
	y, whyNot := r.yardstick()
	if whyNot != "" {
		f.say("%s", whyNot)
		return f
	}
	lines := r.lines()
	f.Settings, f.Figure = y.rank(lines), y.text
	if len(lines) == 1 {
		f.Conclusion, f.Headline = "close", "No run is better: they differ only in their luck."
		f.say("They have different seeds, and no other setting that changes what is learned.")
		return f
	}
	var keys []string
	for _, row := range differences(lines) {
		keys = append(keys, row[0])
	}
	if len(keys) > 0 {
		f.say("The runs differ in %s.", list(keys))
	}
	rival := f.weigh(y)
	if slices.ContainsFunc(r.runs, func(run run) bool { return run.latest().Steps < run.config.Steps }) {
		f.say("Some runs have steps left, and are taken as they were last measured.")
	}
	if rival != nil {
		fewer := f.Settings[0]
		if len(rival.Runs) < len(fewer.Runs) {
			fewer = *rival
		}
		f.Advice = "More seeds would narrow it down. To train one more of " + fewer.Name + ":"
		f.Next = r.command(append(fewer.line[0].again(), "--seed", fmt.Sprint(r.unusedSeed()))...)
	}
	return f
}

// weigh sets the best setting against each other one. It returns the nearest that it is not shown to beat, or nil.
func (f *Findings) weigh(y yardstick) (rival *Setting) {
	best := f.Settings[0]
	var near []string
	for i, other := range f.Settings[1:] {
		lead := compare.Lead(best.seeds, other.seeds, len(f.Settings))
		size, reach := math.Abs(lead.Value), lead.High-lead.Value
		ahead := fmt.Sprintf("%s is ahead of %s by %s", best.Name, other.Name, y.gap(size))
		switch {
		case len(best.seeds)+len(other.seeds) == 2:
			f.say("%s. But each was trained only once, and another seed might turn that round.", ahead)
		case size > reach:
			f.say("%s, and luck would explain at most %s.", ahead, y.gap(reach))
			continue
		default:
			f.say("%s, but luck in training and in the cards could explain up to %s.", ahead, y.gap(reach))
		}
		near = append(near, other.Name)
		rival = cmp.Or(rival, &f.Settings[1+i])
	}
	switch {
	case rival == nil:
		f.Conclusion, f.Headline = "better", best.Name+" is better."
	case len(near) < len(f.Settings)-1:
		f.Conclusion, f.Headline = "close", "Too close to tell between "+list(append([]string{best.Name}, near...))+"."
	default:
		f.Conclusion, f.Headline = "close", "Too close to tell."
	}
	if len(best.seeds) == 1 && rival != nil && len(rival.seeds) == 1 {
		f.Conclusion, f.Headline = "unclear", "Too few seeds to tell."
	}
	return rival
}

func (r *Report) unusedSeed() uint64 {
	seed := uint64(1)
	for slices.ContainsFunc(r.runs, func(run run) bool { return run.config.Seed == seed }) {
		seed++
	}
	return seed
}
