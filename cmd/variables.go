package cmd

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trashgym/trashgym/configs"
)

const variableNote = "variable"

// allowVariable lets a variable like TRASHGYM_LOG_LEVEL stand in for a flag that is not given.
func allowVariable(flags *pflag.FlagSet, name string) {
	flags.Lookup(name).Annotations = map[string][]string{variableNote: {configs.Variable(name)}}
}

func readVariables(c *cobra.Command) (err error) {
	c.Flags().VisitAll(func(f *pflag.Flag) {
		for _, variable := range f.Annotations[variableNote] {
			if text := os.Getenv(variable); text != "" && !f.Changed && err == nil {
				if err = f.Value.Set(text); err != nil {
					err = fmt.Errorf("%s: %w", variable, err)
				}
			}
		}
	})
	return err
}

// warnOfVariables names each TRASHGYM_* variable that nothing reads, and each config key's that a
// command ignores although it trains.
func warnOfVariables(c *cobra.Command) {
	known := []string{"TRASHGYM_KERNELS", "TRASHGYM_BINARY"} // those of package simd, and of the Python package
	known = append(known, cacheVariable)
	for _, command := range append(c.Root().Commands(), c.Root()) {
		known = append(known, flagVariables(command)...)
	}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		isKey := configs.IsKeyVariable(name)
		ofTable := name == configs.Variable("game") || strings.HasPrefix(name, configs.Variable("rules"))
		switch {
		case value == "" || !strings.HasPrefix(name, configs.VariablePrefix) || slices.Contains(flagVariables(c), name):
		case isKey && (c.Name() == "sweep" || c.Name() == "exploit" && !ofTable):
			newLogger(c).Warn(fmt.Sprintf("variable %s has no effect on %s", name, c.Name()))
		case !isKey && !slices.Contains(known, name):
			newLogger(c).Warn(fmt.Sprintf("variable %s is not known, and has no effect%s", name, configs.SuggestVariable(name)))
		}
	}
}

func flagVariables(c *cobra.Command) (names []string) {
	c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Annotations[variableNote]...) })
	return names
}
