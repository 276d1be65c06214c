package cmd

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/cmd/internal/report"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

func init() { register(groupTrain, reportCommand) }

type reportFlags struct {
	out, svg, png string
	asJSON        bool
}

// reportResult is what "report" prints as JSON.
type reportResult struct {
	Page     string   `json:"page"`
	Pictures []string `json:"pictures"`
	report.Findings
}

func reportCommand() *cobra.Command {
	var f reportFlags
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	c := &cobra.Command{
		Use:   "report RUN...",
		Short: "Draw a run, or compare several, on one HTML page",
		Long: `Say whether a run is trained yet, or which of several settings is better, and draw the
curves on one HTML page that needs no other file. A run may still be going on.

Runs that differ only in their seed count as one setting. Give each setting two seeds or more.`,
		Example: `  trashgym report runs/trash-1
  trashgym report runs/a runs/b --out compared.html --png charts`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: folders,
		RunE:              f.run,
	}
	c.Flags().StringVar(&f.out, "out", "",
		"the page's `FILE` (default "+report.File+" in the run's folder, or here for several runs)")
	c.Flags().StringVar(&f.svg, "svg", "", "also write each chart as an SVG file in `DIR`")
	c.Flags().StringVar(&f.png, "png", "", "also write each chart as a PNG file in `DIR`")
	completeFlag(c, "svg", folders)
	completeFlag(c, "png", folders)
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *reportFlags) run(c *cobra.Command, runs []string) error {
	r, err := report.Read(commandLine, runs...)
	if err != nil {
		return err
	}
	page, err := f.pagePath(runs)
	if err != nil {
		return err
	}
	if err := r.WritePage(page); err != nil {
		return err
	}
	svg, err := r.WriteFigures(f.svg, report.SVG)
	if err != nil {
		return err
	}
	png, err := r.WriteFigures(f.png, report.PNG)
	if err != nil {
		return err
	}
	pictures := append([]string{}, slices.Concat(svg, png)...) // in JSON a list, even if it is empty
	if f.asJSON {
		return printJSON(c, reportResult{page, pictures, r.Findings()})
	}
	fmt.Fprintln(c.ErrOrStderr(), r.Findings().Text()) // a script reads only paths from the output
	for _, path := range append([]string{page}, pictures...) {
		fmt.Fprintln(c.OutOrStdout(), terminal.Safe(path))
	}
	return nil
}

// pagePath returns the file that --out stands for.
func (f *reportFlags) pagePath(runs []string) (string, error) {
	info, err := os.Stat(f.out)
	isFolder := err == nil && info.IsDir()
	switch {
	case f.out == "" && len(runs) == 1:
		return filepath.Join(report.Folder(runs[0]), report.File), nil
	case f.out == "" || isFolder:
		return filepath.Join(f.out, report.File), nil
	case report.FormatOf(f.out) != "":
		return "", input.Errorf("--out names an HTML page; for pictures use --%s DIR", report.FormatOf(f.out))
	}
	return f.out, nil
}

// leaveReport draws a run into its folder, and returns the page or "". The run matters more than
// its picture, so a failure is only a warning.
func leaveReport(c *cobra.Command, dir string) string {
	page, err := report.WriteInRun(commandLine, dir)
	if err != nil {
		newLogger(c).Warn("the run has no new report", "error", err)
		return ""
	}
	return page
}
