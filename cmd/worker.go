package cmd

import (
	"maps"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/analysis/sweep"
	"github.com/trashgym/trashgym/cmd/internal/cluster"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

func init() { register(groupTrain, workerCommand) }

func workerCommand() *cobra.Command {
	var nats natsFlags
	var threads int
	c := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Take jobs from commands that run with --nats",
		Long: `Take jobs from train, eval, tournament, sweep, review and balance commands that run with --nats.

Workers may join and leave at any time. One runs until it is interrupted, and then hands
back the jobs that it has. It never runs a command or opens a path that comes in a job.`,
		Example: `  trashgym worker --nats nats://127.0.0.1:4222
  trashgym worker --nats tls://nats.example.com --nats-creds worker.creds --threads 8`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if nats.config.URL == "" {
				return input.Errorf("a worker needs the address of a server: give --nats URL, or set TRASHGYM_NATS")
			}
			handlers := arena.Handlers(agents.Unpack)
			maps.Copy(handlers, training.Handlers())
			maps.Copy(handlers, sweep.Handlers())
			maps.Copy(handlers, review.Handlers())
			return cluster.Work(c.Context(), nats.withLog(newLogger(c)), threads, handlers)
		},
	}
	nats.addConnection(c, "the `URL` of the NATS server")
	threadsFlag(c, &threads)
	return c
}
