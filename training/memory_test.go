package training

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
)

func TestRunThatIsTooBigIsRefusedBeforeItIsAllocated(t *testing.T) {
	for settings, want := range map[string]string{
		"replicas=256 threads=256 game=war":                              "lower replicas or threads",
		"net.hidden=4096,4096":                                           "net.hidden: the network has",
		"net.hidden=2048,2048,2048 league.past=0.1 league.snapshots=128": "lower league.snapshots or net.hidden",
		"net.hidden=2048,2048 threads=1024":                              "lower threads or net.hidden",
		"net.hidden=2048,2048 threads=64 backend=gorgonia":               "lower threads or net.hidden",
		"net.hidden=4096,3000 ppo.batch=4M steps=1B game=war threads=48": "lower ppo.batch",
	} {
		c := DefaultConfig("trash")
		c.Threads = 2
		for _, pair := range strings.Fields(settings) {
			key, value, _ := strings.Cut(pair, "=")
			if err := c.Set(key, value); err != nil {
				t.Fatal(err)
			}
		}
		if err := c.Validate(); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Fatalf("%s: %v, want %q", settings, err, want)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Run(t.Context(), c, Options{Dir: filepath.Join(t.TempDir(), "run")})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 10<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", settings, err, used)
		}
	}
}
