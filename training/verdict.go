package training

import (
	"context"
	"path/filepath"

	"github.com/trashgym/trashgym/internal/atomicfile"
)

// Finding is the answer to "is it trained yet?".
type Finding string

// The findings.
const (
	Improving Finding = "improving" // more steps would make it stronger
	Levelled  Finding = "levelled"  // it has learned, and no longer gains
	Nothing   Finding = "nothing"   // it is no better than random play, or than the policy that it began from
	Worse     Finding = "worse"     // than it began, or than it was halfway
	Unclear   Finding = "unclear"   // too few games to tell
)

// FewestGames is the least final games on which a verdict rests.
const FewestGames = 100

const verdictVersion = 1

// Verdict says what came of a run, and what that rests on. It is the content of [VerdictFile].
type Verdict struct {
	Version int     `json:"version"`
	Finding Finding `json:"verdict"`
	Steps   int64   `json:"steps"` // of the policy that it is about

	// Exact is set if the gains are falls in exploitability. Else they are in the figure that counts:
	// against Opponent if the run trained only against fixed agents, or else against the other policy itself.
	Exact    bool   `json:"exact,omitempty"`
	Opponent string `json:"opponent,omitempty"`
	// Least is the smallest gain that counts.
	Least float64 `json:"least"`

	// The policy's gains, each nil if it was not measured. Halfway is by the sum of the learning rates so far.
	OverRandom  *Gain `json:"over_random,omitempty"`
	OverStart   *Gain `json:"over_start,omitempty"`
	OverHalfway *Gain `json:"over_halfway,omitempty"`
	// Unkept is set if the run had no policy from about halfway.
	Unkept bool `json:"unkept,omitempty"`

	// Causes are what may be wrong with the run, the likeliest first.
	Causes []Cause `json:"causes,omitempty"`
}

// ReadVerdict returns the verdict on the run in a folder, or nil if it has none for its policy of so many steps.
func ReadVerdict(dir string, steps int64) (*Verdict, error) {
	var v Verdict
	err := atomicfile.ReadJSON(filepath.Join(dir, VerdictFile), &v, &v.Version, verdictVersion)
	if err != nil || v.Version == 0 || v.Steps != steps {
		return nil, err
	}
	return &v, nil
}

// judge reaches a verdict on a run that has been saved, and leaves it in the folder if it had final games.
func (t *trainer) judge(ctx context.Context, final *Evaluation) (*Verdict, error) {
	v := &Verdict{Version: verdictVersion, Finding: Unclear, Steps: t.Steps}
	if final == nil || len(final.Opponents) == 0 {
		return v, nil
	}
	limited, stop := t.limit.forFinalEvaluation(ctx)
	defer stop()
	err := t.weigh(limited, v, final)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil && !timeUp(limited, err) { // the policy matters more than the verdict on it
		t.log.Warn("the verdict on the run is not complete", "error", err)
	}
	if stored, _ := ReadVerdict(t.folder.dir, t.Steps); stored.surerThan(v) { // a damaged one is replaced
		return stored, nil
	}
	return v, atomicfile.WriteJSON(t.folder.path(VerdictFile), v)
}

// surerThan compares two verdicts on one policy, as a finished run has when it is resumed. The first may be nil.
func (v *Verdict) surerThan(o *Verdict) bool {
	if v == nil || v.Finding == Unclear || v.OverRandom == nil {
		return false
	}
	return o.Finding == Unclear || v.OverRandom.Games > o.OverRandom.Games
}

// weigh fills in a verdict. After an error it holds what was found until then.
func (t *trainer) weigh(ctx context.Context, v *Verdict, final *Evaluation) error {
	history, err := ReadMetrics(t.folder.dir)
	if err != nil || len(history) == 0 {
		return err
	}
	c, err := t.newContest(v, final, history)
	if err != nil || final.Opponents[0].Games < FewestGames {
		return err
	}
	if v.Finding, err = c.find(ctx); err != nil {
		return err
	}
	if v.Finding != Improving {
		v.Causes, err = t.causes(ctx, v, history)
	}
	return err
}

// find plays only the matches that the finding depends on.
func (c *contest) find(ctx context.Context) (_ Finding, err error) {
	v, refines := c.verdict, c.config.Init != ""
	learned := v.OverRandom
	if refines || v.Exact || v.Opponent != "" || learned.fell(v.Least) {
		if v.OverStart, err = c.overStart(ctx); err != nil {
			return Unclear, err
		}
		learned = v.OverStart
	}
	// A new policy has much to gain, so a loose bound shows that it has not.
	bound := 10 * v.Least
	if refines {
		bound = 2 * v.Least
	}
	switch {
	case learned.fell(v.Least):
		return Worse, nil
	case learned.rose(v.Least):
		return c.findOfLate(ctx)
	case learned.High < bound:
		return Nothing, nil
	}
	return Unclear, nil
}

// findOfLate judges a run that has learned by the second half of its learning.
func (c *contest) findOfLate(ctx context.Context) (_ Finding, err error) {
	v := c.verdict
	if v.Exact && *c.final.Exploitability < 2*v.Least { // there is little left to gain
		return Levelled, nil
	}
	least := v.Least
	if !v.Exact && v.OverRandom.rose(least) { // a slow run's gain is small, but is much of all that it has learned
		least = min(least, v.OverRandom.Value/8)
	}
	if v.OverHalfway, err = c.overHalfway(ctx, least); v.OverHalfway == nil {
		return Unclear, err
	}
	switch late := v.OverHalfway; {
	case late.rose(least):
		return Improving, nil
	case late.fell(v.Least):
		return Worse, nil
	case !late.stayed(least):
		return Unclear, nil
	}
	if v.OverStart == nil { // random weights may beat random play by chance, and never have moved
		if v.OverStart, err = c.overStart(ctx); err != nil {
			return Levelled, err
		}
	}
	if !v.OverStart.rose(v.Least) && v.OverStart.stayed(v.Least) {
		return Nothing, nil
	}
	return Levelled, nil
}
