package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/training"
)

var shortVerdicts = map[training.Finding]string{
	training.Improving: "still improving",
	training.Levelled:  "levelled off",
	training.Nothing:   "learned nothing",
	training.Worse:     "got worse",
	training.Unclear:   "no verdict",
}

// FindingsOf words the verdict on a run that has just ended. The config names a hosted game by its command.
func FindingsOf(config training.Config, s training.Summary, command CommandLine) Findings {
	last := training.Metrics{Steps: s.Steps, Evaluation: s.Evaluation}
	r := run{dir: s.Run, config: config, verdict: s.Verdict, last: last}
	if s.Evaluation != nil {
		r.evaluations = []training.Metrics{last}
	}
	return r.findings(command)
}

// judgement puts the verdict on one run into words.
type judgement struct {
	Findings
	*training.Verdict
	run     run
	final   *training.Evaluation
	command CommandLine
}

func (r run) findings(command CommandLine) Findings {
	j := judgement{Verdict: r.verdict, run: r, final: r.latest().Evaluation, command: command}
	if j.Verdict == nil || j.OverRandom == nil {
		j.missing()
		return j.Findings
	}
	j.Conclusion = string(j.Finding)
	switch j.Finding {
	case training.Improving:
		j.improving()
	case training.Levelled:
		j.levelled()
	case training.Nothing:
		j.nothing()
	case training.Worse:
		j.worse()
	default:
		j.unclear()
	}
	if len(j.Verdict.Causes) > 0 {
		j.say("What may be wrong:")
	}
	for _, cause := range j.Verdict.Causes {
		j.Findings.Causes = append(j.Findings.Causes, cause.Text)
	}
	return j.Findings
}

func (j *judgement) missing() {
	j.Conclusion = string(training.Unclear)
	j.Headline = "No verdict yet."
	switch {
	case j.run.config.Eval.FinalGames == 0:
		j.Headline = "Too few games to tell."
		j.say("The run played no final games, since eval.final_games is 0.")
		j.measureAgain()
	case j.unfinished():
		j.say("A run is judged when it ends, and this one has done %s of its %s steps.",
			terminal.Count(j.run.last.Steps), terminal.Count(j.run.config.Steps))
		j.stand()
		j.resume("If it has stopped, go on with:")
	default:
		j.stand()
		j.resume("To have it judged, without training it further:")
	}
}

func (j *judgement) improving() {
	j.Headline = "Still improving: more training should make it stronger."
	j.sayOfLate("It was still gaining in the second half of its learning.")
	j.stand()
	j.trainOn()
}

func (j *judgement) levelled() {
	j.Headline = "Levelled off: it has learned, and more steps would add little."
	j.stand()
	j.placeTheLevel()
	if j.OverHalfway == nil {
		j.say("Even a perfect opponent wins under %s a game from it.", amount(2*j.Least))
	}
	j.sayOfLate("It gained little or nothing in the second half of its learning.")
	j.advise("To play a game with it:", j.withGame("play", "--agents", agents.Listed(j.run.dir))...)
}

// placeTheLevel says whether a policy that has levelled off is as good as the game allows. Where luck decides,
// random play does almost as well as it, and a bot that was made in another way does just as well.
func (j *judgement) placeTheLevel() {
	const mostlyLuck = 0.3 // of the games that random play loses, the share that skill turns
	best := slices.MinFunc(j.final.Opponents, func(a, b training.Score) int {
		return cmp.Compare(j.final.Gain(a).Value, j.final.Gain(b).Value)
	})
	lead, even := j.final.Gain(best), equalShare(j.final.Sides(), false)
	lucky := j.final.ZeroSum() && !j.final.Points && !j.Exact && j.OverRandom.Value < mostlyLuck*(1-even)
	level := best.Opponent != j.final.Opponents[0].Opponent && lead.Value < j.Least
	against := percent(even + j.OverRandom.Value)
	switch {
	case lead.High < 0 && lead.Value < -j.Least:
		j.say("%s is stronger, so the game allows better play. A larger net.hidden may get there, "+
			"or a start with --imitate.", best.Opponent)
	case lucky && level && len(j.Verdict.Causes) == 0:
		j.Headline = "Levelled off at full strength, in a game that is mostly luck."
		j.say("Being level with a good bot is no failure here. Even against random moves it wins only %s, "+
			"so chance decides most games, and good players share the wins equally.", against)
	case lucky:
		j.say("Against random moves it wins only %s. Either luck decides most games, "+
			"or the policy is not shown something that matters.", against)
	}
}

func (j *judgement) nothing() {
	if j.OverStart == nil {
		j.Headline = "Learned nothing: it plays no better than random moves."
		j.say("%s", j.duel(*j.OverRandom, "a player who moves at random"))
	} else {
		j.Headline = "Learned nothing: it is no stronger than when it began."
		j.say("%s", j.gain(*j.OverStart, "the policy that it began from"))
		j.stand()
	}
	if len(j.Verdict.Causes) == 0 {
		j.say("No check found a fault in the settings. The policy may not be shown what matters, " +
			"or the game may need many more steps.")
	}
	switch {
	case j.remedy():
	case j.run.config.Init != "" || len(j.Verdict.Causes) == 0:
		j.trainOn()
	default:
		j.advise("To see what the policy is shown:", "games", "--game", j.run.config.Game)
	}
}

func (j *judgement) worse() {
	if j.OverHalfway != nil {
		j.Headline = "Worse than it was earlier in the run."
		j.sayOfLate("It lost ground in the second half of its learning.")
	} else if j.OverStart != nil {
		j.Headline = "Worse than it began: do not use this policy."
		j.say("%s", j.gain(*j.OverStart, "the policy that it began from"))
	}
	j.stand()
	j.remedy()
}

func (j *judgement) unclear() {
	j.Headline = "Too few games to tell."
	switch {
	case j.OverRandom.Games < training.FewestGames:
		j.say("It was measured in only %d games, and luck can give almost any result in so few.", j.OverRandom.Games)
	case j.OverHalfway != nil:
		j.Headline = "It has learned, but there were too few games to tell whether it is still improving."
		j.sayOfLate("Luck hides what it gained in the second half of its learning.")
		j.stand()
	case j.OverStart != nil:
		j.say("%s", j.gain(*j.OverStart, "the policy that it began from"))
		j.stand()
	default:
		j.stand()
	}
	switch {
	case j.Unkept:
		j.Headline = "It has learned, but it is too soon to tell whether it is still improving."
		j.say("The run has no policy from halfway to compare it with.")
		j.trainOn()
	case j.unfinished():
		j.trainOn()
	default:
		j.measureAgain()
	}
}

func (j *judgement) stand() {
	if text := standing(j.run.latest()); text != "" {
		j.say("%s", text)
	}
}

func (j *judgement) sayOfLate(conclusion string) {
	if g := j.OverHalfway; g != nil {
		earlier := fmt.Sprintf("its earlier self (from step %s)", terminal.Count(g.Steps))
		j.say("%s %s", conclusion, j.gain(*g, earlier))
	}
}

// gain words one over an earlier policy.
func (j *judgement) gain(g training.Gain, other string) string {
	switch {
	case j.Exact:
		g.Value = -g.Value
		return fmt.Sprintf("A perfect opponent wins %s from it than from %s.", moreOrLess(g.Value, true), other)
	case j.Opponent != "":
		return fmt.Sprintf("Against %s, it %s", j.Opponent, j.margin(g, other))
	}
	return j.duel(g, other)
}

// duel words a gain that was measured in games with the other.
func (j *judgement) duel(g training.Gain, other string) string {
	if !j.final.ZeroSum() {
		return "It " + j.margin(g, other)
	}
	verb, number, even := "wins", percent, equalShare(j.final.Sides(), j.final.Points)
	if j.final.Points {
		verb, number = "gets a mean reward of", amount
	}
	return fmt.Sprintf("Against %s it %s %s, where %s would be no gain (%s games; allowing for luck, %s to %s).",
		other, verb, number(even+g.Value), number(even),
		terminal.Count(g.Games), number(even+g.Low), number(even+g.High))
}

func (j *judgement) margin(g training.Gain, other string) string {
	verb, reach := "wins", fmt.Sprintf("%.1f", 100*(g.High-g.Low)/2)
	if j.final.Points {
		verb, reach = "gets", amount((g.High-g.Low)/2)
	}
	return fmt.Sprintf("%s %s than %s (%s games; give or take %s).",
		verb, moreOrLess(g.Value, j.final.Points), other, terminal.Count(g.Games), reach)
}

func moreOrLess(x float64, points bool) string {
	size := inHundred(math.Abs(x))
	if points {
		size = amount(math.Abs(x)) + " a game"
	}
	if x < 0 {
		return size + " less"
	}
	return size + " more"
}
