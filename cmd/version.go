package cmd

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupAbout, versionCommand) }

func versionCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:     "version",
		Short:   "Print the version of this program",
		Example: "  trashgym version --json",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			build := struct {
				Version  string `json:"version"`
				Go       string `json:"go"`
				Platform string `json:"platform"`
			}{version.String(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
			return printResult(c, asJSON, build, fmt.Sprintf("trashgym %s (%s, %s)\n", build.Version, build.Go, build.Platform))
		},
	}
	jsonFlag(c, &asJSON)
	return c
}
