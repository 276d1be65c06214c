package cmd

import (
	"fmt"
	"net"
	"time"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/cmd/internal/server"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/loopback"
)

func init() { register(groupPlay, serveCommand) }

type serveFlags struct {
	gameFlags
	address string
	agents  []string
	config  server.Config
}

func serveCommand() *cobra.Command {
	const mostTables = 100_000
	f := serveFlags{config: server.Config{MaxTables: server.DefaultMaxTables}}
	c := &cobra.Command{
		Use:   "serve",
		Short: "Serve moves over HTTP, and a table to play at in the browser",
		Long: `Serve moves over HTTP, and a table to play at in the browser.

Each agent is served for every game that it can play; --game leaves only one. With no
--agents, the bots and the shipped policies are served. /openapi.json describes the routes.`,
		Example: `  trashgym serve
  trashgym serve --agents runs/war,expert --addr 9000
  trashgym serve --game traders --cors http://localhost:3000`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return f.run(c) },
	}
	f.add(c)
	f.require(env.InProcess, "it needs views that a request can carry; export the policy into your own engine")
	c.Flags().StringVar(&f.address, "addr", "8080", "the `ADDRESS` to listen on: a port on 127.0.0.1, or HOST:PORT")
	parsedFlag(c, "cors", "ORIGIN", "", "let pages from this origin call the server, or * for any; repeat it for more",
		appendList(&f.config.Origins))
	parsedFlag(c, "allow-host", "NAME", "", "answer to this host name too, or * for any; repeat it for more",
		appendList(&f.config.Hosts))
	f.addAgents(c, &f.agents, "whom to serve: bots, trained, policy files, run folders or exec:COMMAND")
	countFlag(c, &f.config.MaxTables, "max-tables", 1, mostTables, "the most tables that are open at once")
	c.Flags().DurationVar(&f.config.TableIdle, "table-idle", server.DefaultTableIdle,
		"close a table after this `TIME` without a request")
	c.Flags().StringVar(&f.config.Records, "record", "", "keep a record of each game that ends in the folder `DIR`")
	completeFlag(c, "record", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	return c
}

func appendList(dst *[]string) func(string) error {
	return func(list string) error {
		*dst = append(*dst, agents.Split(list)...)
		return nil
	}
}

// newServer returns the server that the flags describe.
func (f *serveFlags) newServer(c *cobra.Command) (_ *server.Server, err error) {
	config := f.config
	if config.TableIdle < time.Second {
		return nil, input.Errorf("--table-idle is %v; it must be at least 1s", config.TableIdle)
	}
	config.Log = newLogger(c)
	config.Cache = cacheFolder()
	config.Agents, err = openAgents(f.agents)
	if err != nil {
		return nil, err
	}
	config.Game, config.Rules, err = f.typed()
	if err != nil {
		return nil, err
	}
	if config.Rules != nil { // rules belong to one game
		config.Game, _ = f.infer(config.Game, nil, config.Agents...)
	}
	config.WholeRules = f.wholeTable
	return server.New(config)
}

func (f *serveFlags) run(c *cobra.Command) error {
	s, err := f.newServer(c)
	if err != nil {
		return err
	}
	l, err := loopback.Listen(f.address)
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	address := *l.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		newLogger(c).Warn("other machines can reach this server, which has no authentication",
			"address", address.String())
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Fprintf(c.OutOrStdout(), "Play at http://%s\n", &address)
	return s.Serve(c.Context(), l)
}
