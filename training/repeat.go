package training

import (
	"log/slog"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/pinned"
	"github.com/trashgym/trashgym/env"
)

// WarnOfRepeat logs each reason why training on c, which was read from the run's own config file,
// cannot give that run again. A game that is another program must have been started.
func (s *Saved) WarnOfRepeat(c Config, log *slog.Logger) error {
	kept, err := pinned.Load(s.dir, log)
	if err != nil {
		return err
	}
	changed := func(name string) bool {
		ref, err := agents.Open(name)
		return err == nil && kept.Changed(ref)
	}
	for _, name := range c.Agents() {
		if changed(name) {
			log.Warn("this agent has changed since that run began, so this one will have other weights",
				"agent", name, "run", s.dir)
		}
	}
	g, err := c.FirstTable()
	if hosted, ok := g.(env.Hosted); ok && changed(hosted.Command()) {
		log.Warn("a file of this game's command has changed since that run began, so this one may have other weights",
			"game", hosted.Command(), "run", s.dir)
	}
	return err
}
