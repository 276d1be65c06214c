package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/scratch"
	"github.com/trashgym/trashgym/training"
)

// runFiles make up a run folder. In this order, whatever part of them is written can be resumed.
var runFiles = []string{training.MetricsFile, training.ResumeFile, training.PolicyFile, training.ConfigFile}

// Outcome is what training a trial gives.
type Outcome struct {
	Files      map[string][]byte `json:"files"` // of the run folder, by name
	Overflowed bool              `json:"overflowed"`
}

// Train trains one trial on this many threads, for an [Options.Dispatch] to return. The config may
// have come from the network, so it is refused if it names a file or a command.
func Train(ctx context.Context, config []byte, threads int) (o Outcome, err error) {
	c, err := parseConfig(config, configs.For)
	if err != nil {
		return o, err
	}
	if err := sealed(c); err != nil {
		return o, err
	}
	dir, err := scratch.Folder("trial")
	if err != nil {
		return o, err
	}
	defer dir.Remove() //nolint:errcheck // The next command tries again.
	c.Threads = threads
	if o.Overflowed, err = trainIn(ctx, c, training.Options{Dir: dir.Path}); err != nil {
		return o, err
	}
	o.Files = map[string][]byte{}
	for _, name := range runFiles {
		if o.Files[name], err = os.ReadFile(filepath.Join(dir.Path, name)); err != nil {
			return Outcome{}, err
		}
	}
	return o, nil
}

// trainIn is training.Run, with an overflow as a result in place of an error.
func trainIn(ctx context.Context, c training.Config, o training.Options) (overflowed bool, err error) {
	if _, err = training.Run(ctx, c, o); errors.Is(err, training.ErrNotFinite) {
		return true, nil
	}
	return false, err
}

// sealed refuses a config that needs a file or a command of this machine.
func sealed(c training.Config) error {
	for _, name := range c.Agents() {
		if _, err := agents.OpenSealed(name, nil); err != nil {
			return fmt.Errorf("a trial on a worker takes only built-in agents in init and league.opponents: %w", err)
		}
	}
	return nil
}

// write makes a run folder of the files that a run has. It ignores any others.
func (o Outcome) write(dir string) error {
	for _, name := range runFiles {
		if _, sent := o.Files[name]; !sent {
			return fmt.Errorf("it came back without its %s", name)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, name := range runFiles {
		if err := atomicfile.Write(filepath.Join(dir, name), o.Files[name]); err != nil {
			return err
		}
	}
	return nil
}
