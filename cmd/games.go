package cmd

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

func init() { register(groupAbout, gamesCommand) }

// gameInfo is one entry of "games --json".
type gameInfo struct {
	env.Spec
	Title           string         `json:"title"`
	Summary         string         `json:"summary"`
	Aliases         []string       `json:"aliases"`
	ObservationSize int            `json:"observation_size"`
	NumActions      int            `json:"num_actions"`
	Bots            []string       `json:"bots"`
	Options         []env.Option   `json:"options"`
	Facts           *facts.Summary `json:"facts,omitempty"` // of a game that sends JSON, if it is named
}

func gamesCommand() *cobra.Command {
	var (
		flags  gameFlags
		asJSON bool
	)
	c := &cobra.Command{
		Use:   "games [GAME]",
		Short: "List the games, or show one game's options, observation, actions and bots",
		Example: `  trashgym games
  trashgym games trash
  trashgym games trash --rule preset=locked --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeGames,
		PreRunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 && flags.game != "" {
				return input.Errorf("name the game once: as an argument or with --game")
			}
			if len(args) == 1 {
				flags.game = args[0]
			}
			return nil
		},
		RunE: func(c *cobra.Command, _ []string) error {
			games, err := describeGames(c.Context(), &flags)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(c, games)
			case flags.given():
				printGame(c.OutOrStdout(), games[0])
			default:
				printGames(c.OutOrStdout(), games)
			}
			return nil
		},
	}
	flags.add(c)
	jsonFlag(c, &asJSON)
	return c
}

func describeGames(ctx context.Context, flags *gameFlags) ([]gameInfo, error) {
	games, err := flags.newGames()
	if err != nil {
		return nil, err
	}
	infos := []gameInfo{}
	for _, game := range games {
		spec := game.Spec()
		d, err := env.Lookup(spec.ID)
		if err != nil {
			return nil, err
		}
		info := gameInfo{
			Spec: spec, Title: d.Title, Summary: d.Summary, Aliases: append([]string{}, d.Aliases...),
			ObservationSize: spec.ObservationSize(), NumActions: len(spec.Actions),
			Bots: agents.Baselines(d.ID), Options: d.Options(),
		}
		if flags.given() {
			if info.Facts, err = findFacts(ctx, game); err != nil {
				return nil, err
			}
		}
		infos = append(infos, info)
	}
	return infos, nil
}

func printGames(w io.Writer, games []gameInfo) {
	table := terminal.NewTable("game", "players", ">inputs", ">actions", "about")
	for _, g := range games {
		players := ""
		for _, o := range g.Options {
			if o.Name == "players" {
				players = o.Values
			}
		}
		if g.SendsJSON() {
			table.Add(g.ID, players, "JSON", "JSON", g.Summary)
		} else {
			table.Add(g.ID, players, g.ObservationSize, g.NumActions, g.Summary)
		}
	}
	fmt.Fprintf(w, "%s\n'trashgym games GAME' shows a game's options, observation, actions and bots.\n", table)
}

func printGame(w io.Writer, g gameInfo) {
	fmt.Fprintf(w, "%s (%s): %s\n", g.Title, strings.Join(append([]string{g.ID}, g.Aliases...), ", "), g.Summary)
	if len(g.Teams) > 0 {
		fmt.Fprintln(w, teamsText(g.Spec))
	}
	if g.Payoff == env.Scores {
		fmt.Fprintln(w, "It pays scores: each side wants its own as high as can be.")
	}

	fmt.Fprintf(w, "\nOptions, set with --rule KEY=VALUE (rules version %d)\n", g.RulesVersion)
	for _, o := range g.Options {
		fmt.Fprintf(w, "  %s=%s  (%s)\n      %s\n", o.Name, terminal.Safe(g.Rules[o.Name]), o.Values, o.Help)
	}

	if g.Facts != nil {
		printFacts(w, g.Facts)
	} else {
		printEncoding(w, g)
	}
	fmt.Fprintf(w, "\nBots: %s\n", strings.Join(g.Bots, ", "))
}

func printEncoding(w io.Writer, g gameInfo) {
	segments := terminal.NewTable(">offset", ">size", "segment", "encoding")
	offset := 0
	for _, s := range g.Segments {
		segments.Add(offset, s.Size, s.Name, s.Encoding)
		offset += s.Size
	}
	fmt.Fprintf(w, "\nObservation: %d inputs (layout version %d)\n%s", g.ObservationSize, g.LayoutVersion, segments)

	actions := terminal.NewTable(">index", "action")
	for a, name := range g.Actions {
		actions.Add(a, name)
	}
	fmt.Fprintf(w, "\nActions: %d\n%s", g.NumActions, actions)
}

// teamsText is like "Teams: seats 0 and 2 against seats 1 and 3."
func teamsText(spec env.Spec) string {
	if spec.Sides() == 1 {
		return "All seats play together, as one team."
	}
	teams := make([]string, spec.Sides())
	for team := range teams {
		teams[team] = seatsText(spec.Seats(team))
	}
	return "Teams: " + strings.Join(teams, " against ") + "."
}

// seatsText is like "seat 1" or "seats 0, 2 and 4".
func seatsText(seats []int) string {
	words := strings.Fields(strings.Trim(fmt.Sprint(seats), "[]"))
	last := len(words) - 1
	if last == 0 {
		return "seat " + words[0]
	}
	return "seats " + strings.Join(words[:last], ", ") + " and " + words[last]
}
