package cmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/internal/terminal"
)

// checkedWriter keeps its first error, so that a result that was cut short is never a success.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.err = cmp.Or(w.err, err)
	return n, err
}

// printJSON writes the one value that --json asks for.
func printJSON(c *cobra.Command, value any) error {
	out := json.NewEncoder(c.OutOrStdout())
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	if err := out.Encode(value); err != nil {
		return fmt.Errorf("printing the result: %w", err)
	}
	return nil
}

// commandLine returns a command to paste into a shell. It starts this program as the user did,
// or with "go run" if that built it.
func commandLine(args ...string) string {
	program := []string{os.Args[0]}
	if info, ok := debug.ReadBuildInfo(); ok && strings.Contains(os.Args[0], "go-build") && info.Main.Path != "" {
		program = []string{"go", "run", info.Path}
		if folder, ok := strings.CutPrefix(info.Path, info.Main.Path); ok {
			if _, err := os.Stat("." + folder + "/main.go"); err == nil {
				program[2] = "." + folder
			}
		}
	}
	return terminal.Command(append(program, args...)...)
}
