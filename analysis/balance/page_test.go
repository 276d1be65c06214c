//go:build bindings

package balance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/internal/testkit/browsertest"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestThePageFitsAPhone(t *testing.T) {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	expert, err := agents.Open("expert")
	check(err)
	short, err := ParseVariant("max_turns=30", "war", nil)
	check(err)
	options := Options{Variants: []Variant{short}, Games: 1000, Sample: 60}
	r, err := Measure(t.Context(), gametest.New(t, "war"), expert, options)
	check(err)
	r.Cards[3].Name = "<b>" + strings.Repeat("AVeryLongName", 6)
	r.Actions[3].Name = `{"move":"play","play":["an_ancient_red_dragon","the_northern_wall"],"damage":12}`
	var page strings.Builder
	check(r.WritePage(&page, "war"))
	if !strings.Contains(page.String(), "&lt;b&gt;AVery") || !strings.Contains(page.String(), "Warnings") {
		t.Errorf("the page is\n%s", &page)
	}
	path := filepath.Join(t.TempDir(), "balance.html")
	check(os.WriteFile(path, []byte(page.String()), 0o644))
	browsertest.FitsAPhone(t, path)
}
