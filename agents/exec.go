package agents

import (
	"cmp"
	"time"

	"github.com/trashgym/trashgym/agents/internal/execagent"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// defaultTimeout is for each answer, so it has to cover the program's start too.
const defaultTimeout = "30s"

func (r *Ref) execMaker() (func(Setup) (env.Agent, error), error) {
	text := cmp.Or(r.options["timeout"], defaultTimeout)
	timeout, err := time.ParseDuration(text)
	if err != nil {
		timeout, err = time.ParseDuration(text + "s")
	}
	if err != nil || timeout <= 0 {
		return nil, input.Errorf("option timeout: %s is not a length of time like 500ms, 10s or 2m", input.Quote(text))
	}
	return func(s Setup) (env.Agent, error) {
		agent, err := execagent.Start(r.command, r.folder, s.Game.Spec(), timeout)
		if err != nil {
			return nil, err
		}
		return agent, nil
	}, nil
}
