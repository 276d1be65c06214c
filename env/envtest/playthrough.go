package envtest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/trashgym/trashgym/env"
)

// Playthrough plays one random game and tells it as text: every event and choice, and the view and
// tensor at the first few decisions. Kept as a golden file, it shows any change of the rules or
// the layout in a diff.
func Playthrough(g env.Game, seed uint64) (string, error) {
	const inFull = 8
	s := &suite{game: g, spec: g.Spec()}
	var chance env.Rand
	chance.Seed(env.Derive(seed, 0))
	rng := rand.New(&chance)

	var text strings.Builder
	fmt.Fprintf(&text, "%s, rules version %d, layout version %d, seed %d\n%s\n\n", s.spec.ID, s.spec.RulesVersion, s.spec.LayoutVersion, seed, s.spec.Rules)
	table, log := g.NewState(), new(env.Log)
	if n, ok := table.(env.Narrator); ok {
		n.SetLog(log)
	}
	table.Reset(seed)
	for n := range maxDecisions {
		for _, e := range log.Seen(env.NoSeat, 0) {
			fmt.Fprintf(&text, "%s: %s\n", e.Kind, e.Text)
		}
		log.Clear()
		if table.Status() != env.Running {
			var r env.Result
			table.Result(&r)
			fmt.Fprintf(&text, "\n%s after %d turns and %d decisions, rewards %.4g\n", table.Status(), r.Turns, n, r.Rewards)
			return text.String(), nil
		}
		view := s.look(table, table.Seat())
		if n < inFull {
			s.describe(&text, view)
		}
		var names []string
		legal := env.AppendLegal(nil, view)
		for _, a := range legal {
			names = append(names, s.spec.ActionName(a))
		}
		a := pick(legal, rng)
		fmt.Fprintf(&text, "> seat %d: %s (of %s)\n", table.Seat(), s.spec.ActionName(a), strings.Join(names, ", "))
		if err := table.Step(a); err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("no end after %d decisions", maxDecisions)
}

func (s *suite) describe(text *strings.Builder, v env.View) {
	seen := s.snapshot(v)
	for line := range strings.Lines(seen.text) {
		fmt.Fprintln(text, strings.TrimRight("  | "+line, " \n"))
	}
	fmt.Fprintf(text, "  view %s\n  tensor", seen.json)
	for _, segment := range s.spec.Segments {
		for i, x := range seen.tensor[:segment.Size] {
			if x != 0 {
				fmt.Fprintf(text, " %s[%d]=%.4g", segment.Name, i, x)
			}
		}
		seen.tensor = seen.tensor[segment.Size:]
	}
	text.WriteString("\n")
}
