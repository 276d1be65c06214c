package execagent

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

type reply struct {
	Action        any        `json:"action"`        // a number or a name
	Probabilities []*float64 `json:"probabilities"` // pointers, or null would be read as 0
}

func parseReply(line []byte) (r reply, err error) {
	err = json.Unmarshal(line, &r)
	if flaw := textfile.Flaw(line); err != nil && flaw != nil {
		return r, fmt.Errorf("it answered %s: %w", input.Quote(string(line)), flaw)
	} else if err != nil || (r.Action == nil) == (r.Probabilities == nil) {
		return r, fmt.Errorf(`it answered %s, which is neither {"action": N} nor {"probabilities": [...]}; other output belongs on standard error`,
			input.Quote(string(line)))
	}
	return r, nil
}

// readReply fills dst with the chance of each action, and tells whether the reply stated those.
func readReply(dst []float64, line []byte, spec env.Spec, legal []env.Action) (stated bool, err error) {
	r, err := parseReply(line)
	if err != nil {
		return false, err
	}
	clear(dst)
	if r.Probabilities != nil {
		return true, spreadOver(dst, r.Probabilities, spec, legal)
	}
	for _, a := range legal {
		if r.Action == float64(a) || r.Action == spec.Actions[a] {
			dst[a] = 1
			return false, nil
		}
	}
	return false, fmt.Errorf("it chose %s, which is not legal; the legal actions are %v", input.Quote(fmt.Sprint(r.Action)), legal)
}

// spreadOver takes a probability for each legal action, or for each action of the game.
func spreadOver(dst []float64, given []*float64, spec env.Spec, legal []env.Action) error {
	if i := slices.Index(given, nil); i >= 0 {
		return fmt.Errorf("its probabilities[%d] is null, which is how JavaScript writes NaN; each must be a number", i)
	}
	switch len(given) {
	case len(dst):
		for a, p := range given {
			dst[a] = *p
		}
	case len(legal):
		for i, a := range legal {
			dst[a] = *given[i]
		}
	default:
		return fmt.Errorf("it gave %d probabilities, for %d legal actions of the game's %d", len(given), len(legal), len(dst))
	}
	var sum float64
	for a, p := range dst {
		switch {
		case p < 0:
			return fmt.Errorf("it gave %q the negative probability %g", spec.Actions[a], p)
		case p > 0 && !slices.Contains(legal, env.Action(a)):
			return fmt.Errorf("it gave probability %g to %q, which is not legal; the legal actions are %v", p, spec.Actions[a], legal)
		}
		sum += p
	}
	const rounding = 0.0101 // lets 0.33 three times pass
	if math.Abs(sum-1) > rounding {
		return fmt.Errorf("its probabilities add up to %g, not 1", sum)
	}
	for a := range dst {
		dst[a] /= sum
	}
	return nil
}
