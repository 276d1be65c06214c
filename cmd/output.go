package cmd

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/terminal"
)

// checkedWriter keeps its first error for the end, and drops what follows. So the work goes on,
// and a result that was cut short is still never a success.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(data []byte) (int, error) {
	if w.err == nil {
		_, w.err = w.Writer.Write(data)
	}
	return len(data), nil
}

// thenWrite does work, which prints a result, and then has write put that in a new file too, unless
// path is "". So a bad path is found before the work, and a full disk does not cost the result.
func thenWrite(path string, work func() error, write func(io.Writer) error) error {
	if path == "" {
		return work()
	}
	return atomicfile.Create(path, func(w io.Writer) error {
		if err := work(); err != nil {
			return err
		}
		return write(w)
	})
}

// printResult writes a result as JSON or as text.
func printResult(c *cobra.Command, asJSON bool, value any, text string) error {
	if asJSON {
		return printJSON(c, value)
	}
	_, err := fmt.Fprint(c.OutOrStdout(), text)
	return err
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
