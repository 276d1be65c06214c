package cmd

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/cmd/internal/report"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
	"github.com/trashgym/trashgym/training"
)

// trainResult is what "train" prints.
type trainResult struct {
	Version string    `json:"version"`
	Game    string    `json:"game"`
	Rules   env.Rules `json:"rules"` // as typed, of the table that the evaluation is at
	Seed    uint64    `json:"seed,string"`
	training.Summary
	report.Findings
	Report string `json:"report,omitempty"` // the page, if it could be drawn

	mix      bool     // it trained on more tables than that one
	gameArgs []string // that a later command needs to find the game
}

func newTrainResult(config training.Config, summary training.Summary, page string, gameArgs []string) trainResult {
	stored := config // which names a hosted game by its command
	if len(gameArgs) > 0 {
		stored.Game = gameArgs[len(gameArgs)-1]
	}
	return trainResult{
		Version: version.String(), Game: config.Game, Rules: env.Rules{}.With(config.FirstRules()), Seed: config.Seed,
		Summary: summary, Report: page, mix: config.IsMix(), gameArgs: gameArgs,
		Findings: report.FindingsOf(stored, summary, commandLine),
	}
}

// text words the result.
func (r trainResult) text(finishedBefore bool) string {
	w, verb := new(strings.Builder), "Learned"
	if finishedBefore {
		verb = "Nothing new was learned. The run had finished, having learned"
	}
	rules := "default rules"
	if len(r.Rules) > 0 {
		rules = terminal.Safe(r.Rules.String())
	}
	fmt.Fprintf(w, "%s (%s), seed %d, trashgym %s\n", r.Game, rules, r.Seed, r.Version)
	source := "in " + terminal.Count(r.Games) + " games"
	if r.Games == 0 && r.Steps > 0 {
		source = "drawn from the file"
	}
	fmt.Fprintf(w, "%s from %s steps %s: %v, %s steps/s.\n", verb, terminal.Count(r.Steps), source,
		time.Duration(r.Seconds*float64(time.Second)).Round(100*time.Millisecond), terminal.Short(r.StepsPerSecond))
	if a := r.Agreement; a.Decisions > 0 {
		fmt.Fprintf(w, "Agreement: its favourite move is the teacher's in %.1f%% of %s held-out decisions.\n", 100*a.Share, terminal.Count(a.Decisions))
	}
	if e := r.Evaluation; e != nil {
		printEvaluation(w, e)
		if e.Exploitability != nil {
			fmt.Fprintf(w, "Exploitability: %.4f (exact)\n", *e.Exploitability)
		}
	}
	fmt.Fprintf(w, "\nPolicy: %s\n", terminal.Safe(r.Policy))
	if r.Report != "" {
		fmt.Fprintf(w, "Report: %s\n", terminal.Safe(r.Report))
	}
	fmt.Fprintf(w, "Measure it again: %s\n\n%s", commandLine(r.evalCommand()...), r.Text())
	return w.String()
}

// evalCommand plays the policy against the strongest bot, at the table of the evaluation.
func (r trainResult) evalCommand() []string {
	args := []string{"eval", "--agents", agents.Listed(r.Policy) + "," + agents.StrongestBaseline(r.Game)}
	rules := env.Rules{} // those that eval does not take from the policy
	if r.mix {
		rules = r.Rules
	}
	if g, err := env.New(r.Game, r.Rules); err == nil && g.Spec().Players > 2 {
		rules = rules.With(env.Rules{"players": fmt.Sprint(g.Spec().Players)})
	}
	for _, key := range slices.Sorted(maps.Keys(rules)) {
		args = append(args, "--rule", key+"="+rules[key])
	}
	return append(args, r.gameArgs...)
}

func printEvaluation(w io.Writer, e *training.Evaluation) {
	figure, format := "win rate", "%.3f"
	if e.Points {
		figure, format = "mean reward", "%+.3f"
	}
	columns := []string{"against", ">" + figure, ">95% interval", ">games"}
	if e.Sides() == 1 {
		columns[0] = "compared with"
	}
	if len(e.Opponents) > 0 && e.Opponents[0].Margin != nil {
		columns = append(columns, ">the other's", ">ahead by", ">95% interval")
	}
	table := terminal.NewTable(columns...)
	interval := func(format string, low, high float64) string { return fmt.Sprintf(format+" to "+format, low, high) }
	var truncated, games int
	for _, s := range e.Opponents {
		value, ci := s.Figure(e.Points)
		row := []any{s.Opponent, fmt.Sprintf(format, value), interval(format, ci[0], ci[1]), terminal.Count(s.Games)}
		if m := s.Margin; m != nil {
			other := fmt.Sprintf(format, *s.OpponentFigure(e.Points))
			row = append(row, other, fmt.Sprintf("%+.3f", m.Value), interval("%+.3f", m.Low, m.High))
		}
		table.Add(row...)
		truncated += s.Truncated
		games += s.Games
	}
	fmt.Fprintf(w, "\n%s", table)
	switch {
	case e.Sides() == 1:
		fmt.Fprintln(w, "The game has one side, so each agent played the same deals apart, in every seat.")
	case e.Points || e.Sides() <= 2:
	case e.Sides() < e.Players:
		fmt.Fprintf(w, "Among %d teams, an equal share is %.3f.\n", e.Sides(), 1/float64(e.Sides()))
	default:
		fmt.Fprintf(w, "At a table of %d, an equal share is %.3f.\n", e.Players, 1/float64(e.Players))
	}
	if e.Sides() == 1 { // the games of both count
		games *= 2
	}
	if note := truncationIn(e.Payoff, e.Sides(), truncated, games); note != "" {
		fmt.Fprintln(w, note)
	}
}

// latestScore words the score against the last opponent: the strongest bot, or a fixed one.
func latestScore(e *training.Evaluation) string {
	if len(e.Opponents) == 0 {
		return ""
	}
	s, format := e.Opponents[len(e.Opponents)-1], "wins %.2f±%.2f of %s"
	if e.Points {
		format = "earns %+.2f±%.2f in %s"
	}
	value, ci := s.Figure(e.Points)
	text := fmt.Sprintf(format, value, (ci[1]-ci[0])/2, terminal.Short(float64(s.Games)))
	if e.Sides() == 1 {
		return text
	}
	return fmt.Sprintf("%s vs %.20s", text, s.Opponent)
}
