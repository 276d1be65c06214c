package training

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
)

// Key is one setting of a [Config], as config files and --set name it.
type Key struct {
	Name  string
	Value string // as it would be typed
	Help  string

	field reflect.Value
	tag   reflect.StructTag
}

// Keys lists every setting but Rules and Tables, with its present value.
func (c *Config) Keys() []Key { return keysOf("", reflect.ValueOf(c).Elem()) }

func keysOf(prefix string, group reflect.Value) (keys []Key) {
	for f, field := range group.Fields() {
		switch name := f.Tag.Get("key"); {
		case f.Anonymous:
			keys = append(keys, keysOf(prefix, field)...)
		case name == "":
		case field.Kind() == reflect.Struct:
			keys = append(keys, keysOf(prefix+name+".", field)...)
		default:
			value := spell(field.Interface())
			if field.IsZero() {
				value = cmp.Or(f.Tag.Get("zero"), value)
			}
			keys = append(keys, Key{prefix + name, value, f.Tag.Get("help"), field, f.Tag})
		}
	}
	return keys
}

// Set changes one setting to a value as a person would type it. A bad value changes nothing.
func (c *Config) Set(key, value string) error {
	keys := c.Keys()
	i := slices.IndexFunc(keys, func(k Key) bool { return input.Fold(k.Name) == input.Fold(key) })
	if i < 0 {
		return input.Errorf("config key %s is not known%s", input.Quote(key), SuggestKey(key))
	}
	return keys[i].set(value)
}

// settings returns the value of each key, and setAll is its opposite.
func (c *Config) settings() map[string]string {
	all := map[string]string{}
	for _, k := range c.Keys() {
		all[k.Name] = k.Value
	}
	return all
}

func (c *Config) setAll(settings map[string]string) error {
	for key, value := range settings {
		if err := c.Set(key, value); err != nil {
			return err
		}
	}
	return nil
}

func (k Key) set(text string) error {
	value, err := k.parse(strings.TrimSpace(text))
	if err != nil {
		return fmt.Errorf("%s: %w", k.Name, err)
	}
	k.field.Set(reflect.ValueOf(value))
	return nil
}

// Separator returns what to type between the items of a list, or "" if the key takes none.
func (k Key) Separator() string {
	switch k.field.Interface().(type) {
	case []int:
		return ", "
	case []string:
		return "\n"
	}
	if k.tag.Get("list") != "" {
		return "\n"
	}
	return ""
}

// spell is the reverse of parse. Stored runs and sweeps compare these spellings.
func spell(value any) string {
	switch value := value.(type) {
	case []string:
		return strings.Join(value, "\n")
	case []int:
		text := strings.Join(input.List(fmt.Sprint(value)), ",")
		if thousands.MatchString(text) {
			return strings.ReplaceAll(text, ",", ", ")
		}
		return text
	}
	return fmt.Sprint(value)
}

func (k Key) parse(text string) (any, error) {
	switch k.field.Interface().(type) {
	case int:
		return input.Int(text, int(k.bound("min")), int(k.bound("max")))
	case int64:
		return input.Int(text, int64(k.bound("min")), int64(k.bound("max")))
	case float64:
		return input.Float(text, k.bound("min"), k.bound("max"))
	case bool:
		return input.Bool(text)
	case uint64:
		return input.Seed(text)
	case time.Duration:
		return input.Duration(text)
	case []int:
		return parseWidths(text, int(k.bound("min")))
	case []string:
		return parseLines(text), nil
	}
	if choices := strings.Fields(k.tag.Get("choices")); len(choices) > 0 {
		i, err := input.Choice(text, choices)
		return choices[i], err
	}
	return text, nil
}

func (k Key) bound(end string) (bound float64) {
	if _, err := fmt.Sscan(k.tag.Get(end), &bound); err != nil {
		panic("training: the field of " + k.Name + " needs a number in its tag " + end)
	}
	return bound
}

// thousands finds what is more likely one width, like 1,024, than two.
var thousands = regexp.MustCompile(`\b[1-4],\d{3}\b|\d, *0\d`)

func parseWidths(text string, fewest int) (widths []int, err error) {
	items := input.List(text)
	if len(items) < fewest || len(items) > nn.MaxLayers {
		return nil, input.Errorf("%s must list %d to %d widths, like 128,128", input.Quote(text), fewest, nn.MaxLayers)
	}
	if thousands.MatchString(text) {
		return nil, input.Errorf("%s is ambiguous: a comma ends a width, so write a thousand as 1000, and put a space after a comma between widths", input.Quote(text))
	}
	for _, item := range items {
		width, err := input.Int(item, 1, nn.MaxWidth)
		if err != nil {
			return nil, err
		}
		widths = append(widths, width)
	}
	return widths, nil
}

// parseLines takes one item a line, because an agent's name may hold commas and spaces.
func parseLines(text string) (items []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			items = append(items, line)
		}
	}
	return items
}
