package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// advancedFlags are those that a newcomer can pass over, in whichever command has them.
var advancedFlags = []string{
	"json", "rules", "seed", "threads",
	"imitate", "metrics-addr", "parallel", "set", "tensorboard", // training
	"sample", "worlds", // analysis
	"allow-host", "cors", "max-tables", "table-idle", // serving
	"cases", "mask", "name", // export
}

const (
	mainHeading     = "Flags:"
	advancedHeading = "Advanced Flags:"
	clusterHeading  = "Cluster Flags:"
)

func headingOf(flag string) string {
	switch {
	case strings.HasPrefix(flag, "nats"):
		return clusterHeading
	case slices.Contains(advancedFlags, flag):
		return advancedHeading
	}
	return mainHeading
}

func init() { cobra.AddTemplateFunc("flagsByHeading", flagsByHeading) }

// groupFlagsInHelp makes the help of every command list first the flags that a newcomer needs.
func groupFlagsInHelp(root *cobra.Command) {
	const oneList = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), oneList, "{{flagsByHeading .LocalFlags}}", 1))
}

func flagsByHeading(flags *pflag.FlagSet) string {
	var lists []string
	for _, heading := range []string{mainHeading, advancedHeading, clusterHeading} {
		var list pflag.FlagSet
		flags.VisitAll(func(f *pflag.Flag) {
			if headingOf(f.Name) == heading {
				list.AddFlag(f)
			}
		})
		if list.HasAvailableFlags() {
			lists = append(lists, heading+"\n"+strings.TrimRight(list.FlagUsages(), "\n"))
		}
	}
	return strings.Join(lists, "\n\n")
}
