package facts

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/simd"
)

// Doubt plays some games of g at random. It says in words why a policy with this vocabulary may now play
// them badly, or returns "".
func (v *Vocabulary) Doubt(ctx context.Context, g env.Game) (string, error) {
	const games = 16
	decisions, err := Sample(ctx, []env.Game{g}, games)
	if err != nil {
		return "", err
	}
	r := NewReader(v)
	for _, d := range decisions {
		if _, err := r.read(simd.Sparse{}, &r.view, "view", json.RawMessage(d.View)); err != nil {
			return "", err
		}
		for _, move := range d.Moves {
			if _, err := r.AppendMove(simd.Sparse{}, json.RawMessage(move)); err != nil {
				return "", err
			}
		}
	}
	return r.News().doubt(), nil
}

func (n News) doubt() string {
	if len(n.Resized) > 0 {
		return n.ResizedText()
	}
	const many = 0.02
	unknown, commonest := 0, Met{}
	for _, m := range slices.Concat(n.View, n.Moves) {
		if !m.New {
			continue
		}
		unknown += m.Times
		if m.Times > commonest.Times {
			commonest = m
		}
	}
	if float64(unknown) <= many*float64(n.Facts) {
		return ""
	}
	const strange = "it passes over the %.0f%% of the game's facts that are new to it, like %.80q; " +
		"train --init teaches it those"
	return fmt.Sprintf(strange, 100*float64(unknown)/float64(n.Facts), commonest.Name)
}

// ResizedText warns of a list that is read by position and has had another length, or returns "".
func (n News) ResizedText() string {
	if len(n.Resized) == 0 {
		return ""
	}
	const resized = "the policy reads the list %s by position, and its length has changed; " +
		"name what it holds, since a new order cannot be seen, or let train --init learn the new places"
	return fmt.Sprintf(resized, Show(slices.Min(n.Resized)))
}
