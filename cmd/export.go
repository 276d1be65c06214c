package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/version"
)

func init() { register(groupPlay, exportCommand) }

type exportFlags struct {
	gameFlags
	out    string
	format string
	name   string
	cases  int
	mask   string
	seed   uint64
	asJSON bool
}

func exportCommand() *cobra.Command {
	f := exportFlags{format: export.ONNX, mask: "bool", seed: 1}
	c := &cobra.Command{
		Use:   "export AGENT --out DIR",
		Short: "Write a policy as an ONNX model or as source code, with a manifest and test cases",
		Long: `Write a policy as an ONNX model or as source code, with a manifest and test cases.

AGENT is trained, a policy file or a run folder. Its strength and temperature become part of the model.
The model plays any table of its game. The cases come from all the tables that the policy trained
on, or else from the one whose rules you give.

Source code is one file of C, C# or JavaScript that needs no library. Beside it is a small program
that checks it against the cases.

A policy for a game that sends JSON is written as JavaScript, or with --format csharp as C#. It takes
the view and the moves as they are. ONNX and C take only numbers, and are refused for it.`,
		Example: `  trashgym export trained --game war --out war-export
  trashgym export runs/trash-1@level=easy --out easy --rule players=4
  trashgym export runs/trash-1 --format csharp --out Opponent`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completePolicies,
		RunE:              func(c *cobra.Command, args []string) error { return f.run(c, args[0]) },
	}
	f.add(c)
	f.require(env.Repeats, playedAgain)
	c.Flags().StringVar(&f.out, "out", "", "the folder `DIR` to write to; nothing in it is overwritten")
	completeFlag(c, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	choiceFlag(c, &f.format, "format", export.Formats, "what to write the policy as")
	choiceFlag(c, &f.mask, "mask", []string{"bool", "float"}, "the type of the ONNX model's mask")
	c.Flags().StringVar(&f.name, "name", "", "a `WORD` to put before \"policy\" in source code, so that a program can hold several")
	completeFlag(c, "name", cobra.NoFileCompletions)
	help := fmt.Sprintf("positions in %s (default %d, or enough to use every input)", export.GoldenFile, export.UsualCases)
	parsedFlag(c, "cases", "N", "", help, func(text string) (err error) {
		f.cases, err = input.Int(text, 1, export.MaxCases)
		return err
	})
	seedFlag(c, &f.seed)
	jsonFlag(c, &f.asJSON)
	return c
}

func (f *exportFlags) run(c *cobra.Command, name string) error {
	if f.out == "" {
		return input.Errorf("--out must name the folder to write to, as in --out export")
	}
	e, err := f.newExport(c, name)
	if err != nil {
		return err
	}
	w, err := e.Write(c.Context(), f.out)
	if err != nil {
		return err
	}
	spec := e.Tables[0].Spec()
	if !w.Complete {
		unchecked := "tables, inputs or actions unchecked, so a wrong port of the encoder may pass"
		if spec.SendsJSON() {
			unchecked = "tables or facts unchecked"
		}
		newLogger(c).Warn(fmt.Sprintf("%d cases leave %s; ask for more with --cases", w.Cases, unchecked))
	}
	o := origin{version.String(), spec.ID, spec.Rules, f.seed}
	if f.asJSON {
		return printJSON(c, struct {
			origin
			Files []string `json:"files"`
			Cases int      `json:"cases"`
		}{o, w.Paths, w.Cases})
	}
	heading := o.heading(fmt.Sprint(w.Cases, " cases"))
	if len(e.Tables) > 1 {
		title, _, _ := strings.Cut(heading, "\n")
		heading = fmt.Sprintf("%s\nRules: the %d tables that the policy trained on\n", title, len(e.Tables))
	}
	_, err = fmt.Fprintf(c.OutOrStdout(), "%s\nWrote %s.\n", heading, terminal.Safe(strings.Join(w.Paths, ", ")))
	return err
}

func (f *exportFlags) newExport(c *cobra.Command, name string) (e export.Export, err error) {
	ref, err := agents.Open(name)
	if err != nil {
		return e, err
	}
	game, typed, err := f.typed()
	if err != nil {
		return e, err
	}
	g, err := env.New(f.infer(game, typed, ref))
	if err != nil {
		return e, err
	}
	e = export.Export{Format: f.format, Name: f.name, Tables: []env.Game{g}, Cases: f.cases, Seed: f.seed, FloatMask: f.mask == "float"}
	if e.Policy, err = barePolicy(ref, g); err != nil {
		return e, err
	}
	if g.Spec().SendsJSON() && !c.Flags().Changed("format") {
		e.Format = "js"
		newLogger(c).Info("the format is js, since ONNX cannot read this game's JSON; --format csharp gives C#")
	}
	m := e.Policy.Model()
	asTrained := len(typed) == 0 && len(m.Tables)+len(m.DrawnTables) > 0
	if asTrained {
		if e.Tables, err = export.TrainedTables(e.Policy); err != nil {
			return e, err
		}
	}
	warning := ref.Unfinished()
	if !asTrained || m.Facts != nil { // whose game may have new names at the same table
		warning = ref.Warning(e.Tables[0])
	}
	if warning != "" {
		newLogger(c).Warn(warning)
	}
	return e, nil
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
