//go:build bindings

package server

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/browsertest"
)

// Each game is dealt from the lobby and played to its end, and the last is reviewed.
func TestBrowserFirefox(t *testing.T) {
	f, h := browsertest.StartFirefox(t), newHost(t, Config{})
	look := func(name string) {
		t.Helper()
		var faults []string
		var thrown string
		f.Run(&faults, script("sight.js"))
		f.Run(&thrown, `() => document.body.dataset.error`)
		if len(faults) > 0 || thrown != "" {
			t.Errorf("%s: %q %q", name, faults, thrown)
		}
		if screenshots != "" {
			must(0, os.WriteFile(filepath.Join(screenshots, "firefox-"+name+".png"), f.Screenshot(), 0o644))
		}
	}
	for i, game := range []string{"trash", "war", "traders", "toss", "leduc"} {
		f.Open(h.url+"/?"+game, []int{1280, 500}[i%2], 800)
		f.Await(inLobby)
		f.Run(nil, `() => {
			const note = (event) => (document.body.dataset.error = event.message ?? event.reason);
			for (const kind of ["error", "unhandledrejection"]) addEventListener(kind, note);
			const pace = document.querySelector("#pace");
			pace.value = "0";
			pace.dispatchEvent(new Event("change"));
		}`)
		f.Click("[data-game=" + game + "]")
		f.Await(inLobby)
		look(game + "-lobby")
		f.Click("#deal")
		f.Await(running)
		look(game)
		f.Run(nil, script("clicks.js"), 10_000)
		f.Await(over)
		look(game + "-end")
	}
	f.Click("#ask-review")
	f.Await(reviewed)
	look("review")
}
