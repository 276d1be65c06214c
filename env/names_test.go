package env_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
)

func TestNamesGiveTheFirstDifference(t *testing.T) {
	hand, score := env.Segment{Name: "hand", Size: 4}, env.Segment{Name: "score", Size: 1}
	spec := func(actions string, segments ...env.Segment) env.Spec {
		return env.Spec{ID: "duel", Actions: strings.Split(actions, ","), Segments: segments}
	}
	first := spec("pass,imp,ogre", hand, score)
	for _, c := range []struct {
		now  env.Spec
		want string
	}{
		{spec("pass,ogre,imp", hand, score), `action 1 was "imp", and is now "ogre"`},
		{spec("pass,imp,ogre,elf", hand, score), `action 3, "elf", is new`},
		{spec("pass,imp", hand, score), `action 2, "ogre", is gone`},
		{spec("pass,imp,ogre", score, hand), `part 0 was "hand" of size 4, and is now "score" of size 1`},
		{spec("pass,imp,ogre", env.Segment{Name: "hand", Size: 3}, score), `is now "hand" of size 3`},
	} {
		err := first.Names().Check(c.now)
		if err == nil || !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
		if first.Names().Digest() == c.now.Names().Digest() {
			t.Errorf("the digest is the same, though %s", c.want)
		}
	}
	if err := first.Names().Check(spec("pass,imp,ogre", hand, score)); err != nil {
		t.Error(err)
	}
}

func TestAGameThatOnlyNumbersThingsMayNameThemLater(t *testing.T) {
	bare := env.Spec{Actions: []string{"action 0", "action 1"}, Segments: []env.Segment{{Name: "observation", Size: 5}}}
	named := env.Spec{Actions: []string{"hit", "stand"}, Segments: []env.Segment{{Name: "hand", Size: 5}}}
	if stored, _ := json.Marshal(bare.Names()); string(stored) != "{}" {
		t.Errorf("numbers are stored as %s", stored)
	}
	if err := bare.Names().Check(named); err != nil {
		t.Error(err)
	}
}
