package agents

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func TestSearchByName(t *testing.T) {
	path := modeltest.Write(t, filepath.Join(t.TempDir(), "war.safetensors"), "war", nil)
	for _, c := range []struct{ game, name, fault string }{
		{"trash", "search", ""},
		{"war", "search@simulations=1k@policy=" + path, ""},
		{"war", "search@simulations=0", "option simulations"},
		{"war", "search@simulations=1M", "from 1 to 100000"},
		{"trash", "search@policy=" + path, "another game"},
		{"toss", "search", "does not play toss"},
	} {
		g, err := env.New(c.game, nil)
		if err != nil {
			t.Fatal(err)
		}
		ref, err := Open(c.name)
		if err != nil {
			t.Fatal(err)
		}
		_, err = ref.Entrant(g)
		if c.fault == "" && err != nil || c.fault != "" && (!input.IsBad(err) || !strings.Contains(err.Error(), c.fault)) {
			t.Errorf("%s in %s: %v, want %q", c.name, c.game, err, c.fault)
		}
	}
}

// undealt hides all that a game can do but play.
type undealt struct{ env.Game }

func (g undealt) Spec() env.Spec {
	spec := g.Game.Spec()
	spec.ID = "undealt"
	return spec
}

func TestSearchNamesWhatAGameLacks(t *testing.T) {
	kuhn, err := env.New("kuhn", nil)
	if err != nil {
		t.Fatal(err)
	}
	ref, err := Open("search")
	if err == nil {
		_, err = ref.Entrant(undealt{kuhn})
	}
	if err == nil || !strings.Contains(err.Error(), "env.Dealer") {
		t.Errorf("got %v", err)
	}
}
