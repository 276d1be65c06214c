package cmd

import (
	"io"
	"log/slog"

	"github.com/spf13/cobra"
)

// addLogFlags gives every command --log-level and --log-format.
func addLogFlags(root *cobra.Command) {
	choiceFlag(root, new("info"), "log-level", []string{"debug", "info", "warn", "error"}, "the least that is logged")
	choiceFlag(root, new("text"), "log-format", []string{"text", "json"}, "how logs are written")
	for _, name := range []string{"log-level", "log-format"} {
		allowVariable(root.Flags(), name)
		root.PersistentFlags().AddFlag(root.Flags().Lookup(name))
	}
}

// newLogger returns a logger that writes to standard error as the flags ask.
// While a progress display is up, use its logger instead.
func newLogger(c *cobra.Command) *slog.Logger { return loggerTo(c, c.ErrOrStderr()) }

func loggerTo(c *cobra.Command, w io.Writer) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(c.Flag("log-level").Value.String())) // the flag has checked it
	options := &slog.HandlerOptions{Level: level}
	if logsJSON(c) {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

func logsJSON(c *cobra.Command) bool { return c.Flag("log-format").Value.String() == "json" }
