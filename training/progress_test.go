package training

import (
	"strings"
	"testing"
)

func TestEveryLongPhaseReportsItsProgress(t *testing.T) {
	counts := map[string]map[int]bool{} // by phase
	o := Options{OnProgress: func(p Progress) {
		if counts[p.Phase] == nil {
			counts[p.Phase] = map[int]bool{}
		}
		counts[p.Phase][p.Done] = true
	}}
	train(t, small(t, "steps=600", "eval.final_games=20"), o)
	train(t, fitted(t, "steps=10", "imitate="+fileOf(t, strings.Join(decisions(t, 5), "\n"))), o)
	for _, phase := range []string{"collecting a batch", "measuring against random", "reading the files"} {
		if len(counts[phase]) < 4 {
			t.Errorf("%s has the counts %v", phase, counts[phase])
		}
	}
}
