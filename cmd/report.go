package cmd

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/cmd/internal/report"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

func init() { register(groupTrain, reportCommand) }

type reportFlags struct {
	out, svg, png string
	asJSON        bool
}

func reportCommand() *cobra.Command {
	var f reportFlags
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	c := &cobra.Command{
		Use:   "report RUN...",
		Short: "Draw a run, or compare several, on one HTML page",
		Long: `Draw win rates, exploitability, losses, entropy, KL and speed on one HTML page, which
needs no other file and no network. A run may still be going on.

Runs that differ only in their seed are drawn as their mean, with a band over their range.`,
		Example: `  trashgym report runs/trash-1
  trashgym report runs/a runs/b --out compared.html --png charts`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: folders,
		RunE:              f.run,
	}
	c.Flags().StringVar(&f.out, "out", "", "the page's `FILE` (default "+report.File+" in the run's folder, or here for several runs)")
	c.Flags().StringVar(&f.svg, "svg", "", "also write each chart as an SVG file in `DIR`")
	c.Flags().StringVar(&f.png, "png", "", "also write each chart as a PNG file in `DIR`")
	completeFlag(c, "svg", folders)
	completeFlag(c, "png", folders)
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *reportFlags) run(c *cobra.Command, runs []string) error {
	r, err := report.Read(runs...)
	if err != nil {
		return err
	}
	switch info, err := os.Stat(f.out); {
	case f.out == "" && len(runs) == 1:
		f.out = filepath.Join(report.Folder(runs[0]), report.File)
	case f.out == "" || err == nil && info.IsDir():
		f.out = filepath.Join(f.out, report.File)
	case pictureFormat(f.out) != "":
		return input.Errorf("--out names an HTML page; for pictures use --%s DIR", pictureFormat(f.out))
	}
	if err := r.WritePage(f.out); err != nil {
		return err
	}
	svg, err := writeFigures(r, f.svg, report.SVG)
	if err != nil {
		return err
	}
	png, err := writeFigures(r, f.png, report.PNG)
	if err != nil {
		return err
	}
	pictures := append(append([]string{}, svg...), png...)
	if f.asJSON {
		return printJSON(c, map[string]any{"page": f.out, "pictures": pictures})
	}
	for _, path := range append([]string{f.out}, pictures...) {
		fmt.Fprintln(c.OutOrStdout(), terminal.Safe(path))
	}
	return nil
}

// writeFigures returns the files that it wrote in dir, or none if dir is "".
func writeFigures(r *report.Report, dir string, format report.Format) (paths []string, _ error) {
	if dir == "" {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, input.Errorf("--%s: %w", format, err)
	}
	for _, figure := range r.Figures() {
		path := filepath.Join(dir, figure.Name+"."+string(format))
		if err := atomicfile.Stream(path, func(w io.Writer) error { return figure.Write(w, format) }); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// pictureFormat returns the format that a file's name stands for, or "".
func pictureFormat(path string) report.Format {
	format := report.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if format != report.SVG && format != report.PNG {
		return ""
	}
	return format
}

// leaveReport draws a run into its folder, and returns the page or "". The run matters more than
// its picture, so a failure is only a warning.
func leaveReport(c *cobra.Command, dir string) (page string) {
	warn := func(cause any) {
		newLogger(c).Warn("the run has no new report", "error", cause)
		page = ""
	}
	defer func() {
		if cause := recover(); cause != nil { // which is how gonum/plot reports data that it cannot draw
			warn(cause)
		}
	}()
	page = filepath.Join(dir, report.File)
	r, err := report.Read(dir)
	if err == nil {
		err = r.WritePage(page)
	}
	if err != nil {
		warn(err)
	}
	return page
}
