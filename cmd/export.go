package cmd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/export"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupPlay, exportCommand) }

type exportFlags struct {
	gameFlags
	out    string
	cases  int
	seed   uint64
	asJSON bool
}

func exportCommand() *cobra.Command {
	f := exportFlags{cases: 100, seed: 1}
	c := &cobra.Command{
		Use:   "export AGENT --out DIR",
		Short: "Write a policy as an ONNX model, with a manifest and test cases",
		Long: `Write a policy as an ONNX model, with a manifest and test cases.

AGENT is trained, a policy file or a run folder. Its level and temperature become part of the model.
The model plays any table of its game; the rules choose only the table that the cases come from.`,
		Example: `  trashgym export trained --game war --out war-export
  trashgym export runs/trash-1@level=easy --out easy --rule players=4`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completePolicies,
		RunE:              func(c *cobra.Command, args []string) error { return f.run(c, args[0]) },
	}
	f.add(c)
	c.Flags().StringVar(&f.out, "out", "", "the folder `DIR` to write to; nothing in it is overwritten")
	completeFlag(c, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	countFlag(c, &f.cases, "cases", 1, export.MaxCases, "positions in "+export.GoldenFile)
	seedFlag(c, &f.seed)
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *exportFlags) run(c *cobra.Command, name string) error {
	if f.out == "" {
		return input.Errorf("--out must name the folder to write to, as in --out export")
	}
	ref, err := agents.Open(name)
	if err != nil {
		return err
	}
	game, rules, err := f.typed()
	if err != nil {
		return err
	}
	game, rules = agents.InferGame(game, rules, ref)
	e := export.Export{Cases: f.cases, Seed: f.seed}
	if e.Game, err = env.New(cmp.Or(game, defaultGame), rules); err != nil {
		return err
	}
	if e.Policy, err = barePolicy(ref, e.Game); err != nil {
		return err
	}
	if warning := ref.Warning(e.Game); warning != "" {
		newLogger(c).Warn(warning)
	}
	files, err := e.Write(c.Context(), f.out)
	if err != nil {
		return err
	}
	o := origin{version.String(), e.Game.Spec().ID, e.Game.Spec().Rules, f.seed}
	if f.asJSON {
		return printJSON(c, struct {
			origin
			Files []string `json:"files"`
			Cases int      `json:"cases"`
		}{o, files, f.cases})
	}
	_, err = fmt.Fprintf(c.OutOrStdout(), "%s\nWrote %s.\n", o.heading(fmt.Sprint(f.cases, " cases")), terminal.Safe(strings.Join(files, ", ")))
	return err
}

// barePolicy refuses any agent that is more or less than a network: a search, too, has a policy,
// but the exported model would not play as it does.
func barePolicy(ref *agents.Ref, g env.Game) (*policy.Policy, error) {
	if !ref.RunsCommand() {
		entrant, err := ref.Entrant(g)
		if err != nil {
			return nil, err
		}
		agent, err := entrant.New()
		if p, ok := agent.(*policy.Policy); ok || err != nil {
			return p, err
		}
	}
	return nil, input.Errorf("agent %s is not a network, so it cannot be exported: give trained, a policy file or a run folder", input.Quote(ref.Name()))
}
