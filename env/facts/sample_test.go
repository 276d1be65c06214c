package facts

import (
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
)

// bulky is a game with so many bytes in every view.
type bulky struct {
	env.Game
	bytes int
}

type bulkyState struct{ env.State }

type bulkyView struct {
	env.NoEncoder
	Text  string
	inner env.View
}

func (g bulky) NewState() env.State { return bulkyState{g.Game.NewState()} }
func (g bulky) NewView() env.View {
	return &bulkyView{Text: strings.Repeat("x", g.bytes), inner: g.Game.NewView()}
}
func (s bulkyState) Look(dst env.View, seat int) { s.State.Look(dst.(*bulkyView).inner, seat) }
func (v *bulkyView) Legal() env.Mask             { return v.inner.Legal() }
func (*bulkyView) ListMoves() []any              { return nil }
func (*bulkyView) Validate() error               { return nil }
func (*bulkyView) String() string                { return "" }

func TestASampleOfLargeViewsIsSmall(t *testing.T) {
	count := func(bytes int) int {
		return len(must(Sample(t.Context(), []env.Game{bulky{must(env.New("war", nil)), bytes}}, 32)))
	}
	if small, large := count(10), count(64<<10); small < 200 || large > 40 {
		t.Errorf("32 games give %d small views, and %d large ones", small, large)
	}
}
