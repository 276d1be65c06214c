package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trashgym/trashgym/internal/input"
)

// repeatHelp is in the help of each flag that gathers its values. Any other keeps only its last.
const repeatHelp = "repeat it"

// warnOfRepeats names each setting of which the command line drops a value. It prints no value,
// since some are secrets.
func warnOfRepeats(c *cobra.Command, args []string) {
	if c.DisableFlagParsing {
		return
	}
	type use struct{ flag, label, value string }
	latest := map[string]use{}
	again := pflag.NewFlagSet(c.Name(), pflag.ContinueOnError)
	again.AddFlagSet(c.Flags())
	_ = again.ParseAll(args, func(f *pflag.Flag, text string) error { // cobra has parsed them without an error
		setting, now := f.Name, use{f.Name, "--" + f.Name, text}
		gathers := strings.Contains(f.Usage, repeatHelp)
		switch f.Name {
		case "set", "rule":
			setting, now.value, _ = cutPair(text)
			now.label += " " + setting
			gathers = false
			if f.Name == "rule" {
				setting = "rules." + setting
			}
		case "opponent":
			setting = "league.opponents"
		}
		setting = input.Fold(setting)
		before, given := latest[setting]
		latest[setting] = now
		if given && before.value != now.value && (!gathers || before.flag != now.flag) {
			newLogger(c).Warn(fmt.Sprintf("%s has no effect, since a later %s replaces it", before.label, now.label))
		}
		return nil
	})
}
