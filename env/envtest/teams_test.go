package envtest_test

import (
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/pairtest"
)

// reseated is a game that declares other teams than it plays by.
type reseated struct {
	env.Game
	teams []int
}

func (g reseated) Spec() env.Spec {
	spec := g.Game.Spec()
	spec.Teams = g.teams
	return spec
}

func TestPartnersMustBePaidAlike(t *testing.T) {
	config := envtest.Config{Unencoded: []string{"to_move"}, Secrets: &envtest.Secrets{
		Scramble: pairtest.Scramble,
	}}
	for _, players := range []string{"players=3", "players=4", "players=5"} {
		if err := envtest.Check(gametest.New(t, "pairs", players), config); err != nil {
			t.Error(err)
		}
	}
	expect(t, envtest.Check(reseated{gametest.New(t, "pairs"), []int{0, 0, 1, 1}}, config), "results: .*partners are paid alike")
	expect(t, envtest.Check(reseated{gametest.New(t, "pairs"), []int{0, 1}}, config), "spec: .*each of the 4 seats")
}
