package cmd

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/review"
)

// priceFlags are those of the commands that price moves.
type priceFlags struct {
	nats      natsFlags
	reference string
	options   review.Options
	asJSON    bool
}

func (f *priceFlags) add(c *cobra.Command, game *gameFlags) {
	f.options.Seed = 1
	c.Flags().StringVar(&f.reference, "reference", "",
		"the `AGENT` whose play is the yardstick (default: trained, or else the strongest bot)")
	completeFlag(c, "reference", game.completeAgents)
	seedFlag(c, &f.options.Seed)
	threadsFlag(c, &f.options.Threads)
	f.nats.add(c, "games")
	jsonFlag(c, &f.asJSON)
}

func (f *priceFlags) openReference(game string) (*agents.Ref, error) {
	return agents.Open(cmp.Or(f.reference, strongest(game)))
}

// equip gives the options a progress display and, with --nats, the cluster. The caller calls stop, even after an error.
func (f *priceFlags) equip(c *cobra.Command) (p *progress, stop func(), _ error) {
	p = newProgress(c, "parts")
	f.options.Progress = func(done, total int) { p.update(int64(done), int64(total)) }
	client, err := f.nats.open(c, p.log)
	if client != nil {
		f.options.Remote, err = client, agents.CheckRemote(f.reference)
	}
	return p, func() { client.Close(); p.close() }, err
}

// cacheVariable names a folder to take the place of the user's own cache.
const cacheVariable = "TRASHGYM_CACHE"

// cacheFolder returns where reviews keep what they learn, or "" for a user who has no such place.
func cacheFolder() string {
	if dir := os.Getenv(cacheVariable); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "trashgym")
}
