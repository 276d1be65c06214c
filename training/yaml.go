package training

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/trashgym/trashgym/env"
)

// YAML returns a commented config file that holds every setting of c, but for those of the ways of learning that it does not use.
func (c *Config) YAML() []byte {
	return c.yaml(slices.DeleteFunc(c.Keys(), func(k Key) bool { return !c.uses(k.Name) }))
}

// WholeYAML holds those too.
func (c *Config) WholeYAML() []byte { return c.yaml(c.Keys()) }

func (c *Config) yaml(keys []Key) []byte {
	root := &yaml.Node{Kind: yaml.MappingNode}
	groups := map[string]*yaml.Node{"": root}
	for _, k := range keys {
		group, name, nested := strings.Cut(k.Name, ".")
		if !nested {
			group, name = "", k.Name
		}
		if groups[group] == nil {
			groups[group] = &yaml.Node{Kind: yaml.MappingNode}
			addYAML(root, group, groups[group])
		}
		value := yamlNode(k.Value)
		if k.field.Kind() == reflect.Slice {
			value = yamlNode(k.field.Interface())
		}
		if k.Name == "imitate" && len(c.DecisionFiles()) > 1 {
			value = yamlNode(c.DecisionFiles())
		}
		value.LineComment = k.Help
		addYAML(groups[group], name, value)
	}
	if tables := c.TableRules(); len(tables) == 1 {
		addYAML(root, "rules", yamlNode(tables[0]))
	} else {
		addYAML(root, "tables", yamlNode(tables))
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(root) // these nodes are well formed, and a buffer takes all
	return text.Bytes()
}

func addYAML(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, yamlNode(key), value)
}

// yamlNode keeps a value to one line, but for a mix of tables.
func yamlNode(value any) *yaml.Node {
	switch value := value.(type) {
	case []int:
		return yamlList(value, yaml.FlowStyle)
	case []string:
		return yamlList(value, yaml.FlowStyle)
	case []env.Rules:
		return yamlList(value, 0)
	case env.Rules:
		n := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		for _, option := range slices.Sorted(maps.Keys(value)) {
			addYAML(n, option, yamlNode(value[option]))
		}
		return n
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToValidUTF8(spell(value), "?")}
	if n.ShortTag() == "!!null" || strings.ContainsAny(n.Value, "\n\u00a0") {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func yamlList[T any](items []T, style yaml.Style) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: style}
	for _, item := range items {
		n.Content = append(n.Content, yamlNode(item))
	}
	return n
}
