package configs

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// VariablePrefix begins the name of each of our environment variables.
const VariablePrefix = "TRASHGYM_"

// Variable returns the environment variable of a key or flag, like TRASHGYM_PPO_BATCH.
func Variable(key string) string {
	return VariablePrefix + strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(key))
}

// ruleVariables reads TRASHGYM_RULES_PRESET and its like, in which two underscores stand for a dot.
// Viper cannot, since it finds a variable only by a name that it knows.
func ruleVariables() env.Rules {
	rules := env.Rules{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if option, ok := strings.CutPrefix(name, Variable(rulesKey)+"_"); ok && value != "" {
			rules[strings.ToLower(strings.ReplaceAll(option, "__", "."))] = value
		}
	}
	return rules
}

// checkVariables refuses a misspelt variable in a group, like TRASHGYM_PPO_BACTH. Names outside
// the groups may have other uses.
func checkVariables() error {
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		key, ours := strings.CutPrefix(name, VariablePrefix)
		if group, _, _ := strings.Cut(key, "_"); ours && value != "" && isGroup(group) && !IsKeyVariable(name) {
			return input.Errorf("variable %s is not known%s", name, SuggestVariable(name))
		}
	}
	return nil
}

// IsKeyVariable reports whether a variable sets a config key or a rule option.
func IsKeyVariable(variable string) bool {
	return strings.HasPrefix(variable, Variable(rulesKey)+"_") || slices.ContainsFunc(Names(), func(key string) bool { return Variable(key) == variable })
}

var quotedKey = regexp.MustCompile(`"[a-z0-9_.]+"`)

// SuggestVariable ends a message about an unknown variable, with what may have been meant.
func SuggestVariable(variable string) string {
	key := strings.ToLower(strings.TrimPrefix(variable, VariablePrefix))
	if group, rest, _ := strings.Cut(key, "_"); isGroup(group) {
		key = group + "." + rest
	}
	return quotedKey.ReplaceAllStringFunc(training.SuggestKey(key), func(key string) string { return `"` + Variable(key[1:]) })
}
