package sweep

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// facts returns, by name, all that the results depend on. Spelling and comments play no part.
// Folders store them, so a name or a value must keep its form.
func (p *plan) facts() (map[string]string, error) {
	measured := ByWinRate // the same games give the rewards
	if p.by == ByExploitability {
		measured = p.by
	}
	facts := map[string]string{
		"seed":                   fmt.Sprint(p.seed),
		"seeds":                  fmt.Sprint(p.seeds),
		"the number of settings": fmt.Sprint(len(p.settings)),
		"rank.by":                measured,
		"rank.games":             fmt.Sprint(p.games),
		"rank.opponents":         strings.Join(p.opponentNames, ", "),
	}
	maps.Copy(facts, p.configFacts())
	for i, s := range p.settings {
		facts[settingFact(i)] = p.label(s.values)
	}
	for name, path := range p.inputFiles() {
		sum, err := checksum(path)
		if err != nil {
			return nil, err
		}
		facts["the checksum of "+name] = sum
	}
	return facts, nil
}

// settingFact names the fact that holds a setting's label.
func settingFact(setting int) string { return fmt.Sprint("setting ", setting+1) }

// configFacts returns those of the config that all trials share.
func (p *plan) configFacts() map[string]string {
	spec := p.table.Spec()
	facts := map[string]string{
		"config.rules":  spec.Rules.String(),
		"config.tables": fmt.Sprint(max(1, len(p.base.Tables)), " tables"),
	}
	if p.base.Rules.Drawn() {
		facts["config.rules"] = p.base.Rules.String()
	}
	for i, rules := range p.base.Tables {
		if table, err := env.New(p.base.Game, rules); err == nil { // or else it has draws
			rules = table.Spec().Rules
		}
		facts[fmt.Sprint("config.tables, entry ", i+1)] = rules.String()
	}
	if p.engine != nil {
		facts["the game's layout and rules version"] = fmt.Sprint(spec.LayoutVersion, " and ", spec.RulesVersion)
	}
	unused := []string{"seed", "threads", "checkpoint_every", "keep"}
	for _, k := range p.base.Keys() {
		if !slices.Contains(unused, k.Name) && !slices.Contains(p.keys, k.Name) {
			facts["config."+k.Name] = k.Value
		}
	}
	return facts
}

// inputFiles returns the paths of the policies and the decisions that the trials read, by their names.
func (p *plan) inputFiles() map[string]string {
	paths := map[string]string{}
	for _, ref := range p.agents.Refs() {
		paths[ref.Name()] = ref.Path()
	}
	for _, s := range p.settings {
		for _, file := range s.config.DecisionFiles() {
			paths[file] = file
		}
	}
	maps.DeleteFunc(paths, func(_, path string) bool { return path == "" })
	return paths
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", input.Errorf("%w", err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%.8x", sum.Sum(nil)), err
}
