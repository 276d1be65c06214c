package cmd

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/analysis/sweep"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/training"
)

func sweepText(r sweep.Result) string {
	size := fmt.Sprint(len(r.Settings), " × ", len(r.Settings[0].Trials), " trials (settings × seeds)")
	heading := origin{r.Version, r.Game, r.Rules, r.Seed}.heading(size)
	notes := sweepNotes(r)
	if r.Settings[0].Rank > 0 {
		notes = append(notes, sweepVerdict(r)...)
	}
	return heading + "\n" + sweepTable(r) + "\n" + terminal.Lines(strings.Join(notes, "\n")) + "\n"
}

func sweepTable(r sweep.Result) string {
	figure := strings.ReplaceAll(r.By, "_", " ")
	headings := slices.Concat([]string{">#", ">Setting"}, r.Keys, []string{">" + figure, "95% interval"})
	table := terminal.NewTable(headings...)
	for _, s := range r.Settings {
		row := []any{s.Rank, s.Setting}
		for _, key := range r.Keys {
			row = append(row, s.Values[key])
		}
		if s.Rank == 0 {
			row[0] = "-"
			row = append(row, "overflowed")
		} else {
			row = append(row, fmt.Sprintf("%.4f", *s.Mean), intervalText(s.CI95))
		}
		table.Add(row...)
	}
	return table.String()
}

// sweepNotes tells of the trials that overflowed, and the games that were truncated.
func sweepNotes(r sweep.Result) (notes []string) {
	var truncated, games int
	for _, s := range r.Settings {
		for _, t := range s.Trials {
			if t.Overflowed {
				notes = append(notes, t.Run+" overflowed, so its setting is not ranked.")
			}
			for _, played := range t.Opponents {
				truncated += played.Truncated
				games += played.Games
			}
		}
	}
	if truncated > 0 {
		notes = append(notes, truncationIn(r.Payoff, 1+len(r.Opponents), truncated, games))
	}
	return notes
}

func intervalText(ci *[2]float64) string {
	if ci == nil {
		return "none"
	}
	return fmt.Sprintf("[%.4f, %.4f]", ci[0], ci[1])
}

// sweepVerdict says in lines of text what a ranking shows, and what it does not.
func sweepVerdict(r sweep.Result) []string {
	best := r.Settings[0]
	lines := []string{"Exploitability is exact for each trial, and lower is better."}
	if r.By != sweep.ByExploitability {
		against := "by itself"
		if len(r.Opponents) > 0 {
			against = "against " + terminal.Safe(strings.Join(r.Opponents, " and against "))
		}
		lines[0] = fmt.Sprintf("Each trial played %s games %s. Trials with one seed had the same deals.",
			terminal.Count(r.Games), against)
	}
	if len(best.Trials) == 1 {
		lines = append(lines,
			"With one seed there is no interval, and the order may be the luck of that seed. Use three or more.")
	} else {
		lines = append(lines, "Means and intervals are across seeds.")
	}
	if r.Lead == nil {
		return lines
	}
	lead := fmt.Sprintf("Setting %d leads setting %d by %.4f", best.Setting, r.Settings[1].Setting, r.Lead.Mean)
	if r.Lead.CI95 != nil {
		lead += " " + intervalText(r.Lead.CI95) + ", allowing for the number of settings"
	}
	if r.Lead.Shown {
		lead += ": it is better."
	} else {
		lead += ": too close to tell."
	}
	unused := uint64(1)
	for slices.ContainsFunc(best.Trials, func(t sweep.Trial) bool { return t.Seed == unused }) {
		unused++
	}
	config := filepath.Join(best.Trials[0].Run, training.ConfigFile)
	return append(lines, lead,
		"The best figure was picked for being best, so luck flatters it. For a fair one, train it with new seeds:",
		"  "+commandLine("train", config, "--seed", fmt.Sprint(unused), "--threads", "0"))
}

// sweepRows has a row for each trial, with its setting's figures.
func sweepRows(r sweep.Result) [][]string {
	rows := [][]string{slices.Concat([]string{"rank", "setting"}, r.Keys, []string{
		"mean", "mean_low", "mean_high",
		"trial_seed", "score", "overflowed", "run",
		"by", "opponents", "games",
		"game", "rules", "seed", "version",
	})}
	number := func(x *float64) string {
		if x == nil {
			return ""
		}
		return input.FormatFloat(*x)
	}
	for _, s := range r.Settings {
		setting := []string{"", strconv.Itoa(s.Setting)}
		if s.Rank > 0 {
			setting[0] = strconv.Itoa(s.Rank)
		}
		for _, key := range r.Keys {
			setting = append(setting, csvText(s.Values[key]))
		}
		var low, high *float64
		if s.CI95 != nil {
			low, high = &s.CI95[0], &s.CI95[1]
		}
		for _, t := range s.Trials {
			rows = append(rows, slices.Concat(setting, []string{
				number(s.Mean), number(low), number(high),
				fmt.Sprint(t.Seed), number(t.Score), strconv.FormatBool(t.Overflowed), csvText(t.Run),
				r.By, csvText(strings.Join(r.Opponents, ", ")), strconv.Itoa(r.Games),
				csvText(r.Game), csvText(r.Rules.String()), fmt.Sprint(r.Seed), r.Version,
			}))
		}
	}
	return rows
}
