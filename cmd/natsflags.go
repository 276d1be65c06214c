package cmd

import (
	"log/slog"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trashgym/trashgym/cmd/internal/cluster"
	"github.com/trashgym/trashgym/internal/input"
)

// natsFlags say how to reach a cluster. Each has a variable, which keeps a secret off the command line.
type natsFlags struct {
	config cluster.Config
}

// add gives --nats and its kin to a command that has jobs, which are like "rollouts".
func (f *natsFlags) add(c *cobra.Command, jobs string) {
	f.addConnection(c, "hand the "+jobs+" to workers, through the NATS server at `URL`; \"embedded\" starts one")
	natsFlag(c, &f.config.Listen, "nats-listen", "the embedded server's `ADDR` (default a free port on loopback)")
	completeFlag(c, "nats", cobra.FixedCompletions([]string{cluster.Embedded}, cobra.ShellCompDirectiveNoFileComp))
}

func (f *natsFlags) addConnection(c *cobra.Command, help string) {
	natsFlag(c, &f.config.URL, "nats", help)
	natsFlag(c, &f.config.Token, "nats-token", "the server's `TOKEN`; safer in TRASHGYM_NATS_TOKEN")
	natsFlag(c, &f.config.Creds, "nats-creds", "a NATS credentials `FILE`")
	natsFlag(c, &f.config.CA, "nats-ca", "a `FILE` of the authorities to trust for TLS")
	natsFlag(c, &f.config.Cert, "nats-cert", "a `FILE` with the TLS certificate to present")
	natsFlag(c, &f.config.Key, "nats-key", "a `FILE` with that certificate's key")
}

func natsFlag(c *cobra.Command, dst *string, name, help string) {
	c.Flags().StringVar(dst, name, "", help)
	allowVariable(c.Flags(), name)
}

// withLog returns the config to connect with. A token that came from a file may end in a line end.
func (f *natsFlags) withLog(log *slog.Logger) cluster.Config {
	config := f.config
	config.Token, config.Log = strings.TrimRight(config.Token, "\r\n"), log
	return config
}

// open returns a client for the caller to close. Without --nats that is nil, and may be closed too.
func (f *natsFlags) open(c *cobra.Command, log *slog.Logger) (_ *cluster.Client, err error) {
	if f.config.URL != "" {
		return cluster.Open(c.Context(), f.withLog(log))
	}
	c.Flags().Visit(func(given *pflag.Flag) {
		if strings.HasPrefix(given.Name, "nats-") {
			err = input.Errorf("--%s needs --nats", given.Name)
		}
	})
	return nil, err
}
