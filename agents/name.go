package agents

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
)

const maxName = 8192

// lastOption splits off a final "@key=value".
var lastOption = regexp.MustCompile(`(?s)^(.*)@\s*([\w-]+)\s*=(.*)$`)

// parse reads a name by its text alone.
func parse(name string) (*Ref, error) {
	r := &Ref{name: strings.TrimSpace(name), options: map[string]string{}}
	switch {
	case r.name == "":
		return nil, input.Errorf("the name is empty")
	case len(r.name) > maxName:
		return nil, input.Errorf("the name is longer than the limit of %d bytes", maxName)
	case IsCommand(r.name):
		return r, r.parseExec()
	}
	head, _, _ := strings.Cut(r.name, "@")
	if kind, ok := find(kinds(), head); ok {
		r.kind = kind
		return r, r.parseRegistered()
	}
	// A path may hold anything, so only the keys of a policy count as options here.
	r.kind = Definition{Options: policyOptions, New: newPolicyAgent}
	var err error
	if r.source, err = r.cutOptions(r.name); err == nil && r.source == "" {
		err = input.Errorf("the options follow no name")
	}
	return r, err
}

// IsCommand reports whether a name is that of another program.
func IsCommand(name string) bool { return input.IsCommand(name) }

func (r *Ref) parseExec() error {
	r.kind.Options = []string{"timeout"}
	command, err := r.cutOptions(r.name[len(input.CommandPrefix):])
	if err != nil {
		return err
	}
	if m := lastOption.FindStringSubmatch(command); m != nil && !strings.ContainsAny(m[3], ` "'/\`) {
		return r.unknownOption(m[2])
	}
	if r.command, err = input.Words(command); err != nil {
		return err
	}
	r.kind.New = r.newExecAgent
	return r.readTimeout()
}

func (r *Ref) parseRegistered() error {
	rest, err := r.cutOptions(r.name)
	if err != nil {
		return err
	}
	if m := lastOption.FindStringSubmatch(rest); m != nil {
		return r.unknownOption(m[2])
	}
	if _, stray, ok := strings.Cut(rest, "@"); ok {
		return input.Errorf("%s is not of the form @key=value; if the name is a path, begin it with ./", input.Quote("@"+stray))
	}
	if r.source = r.options[policyKey]; r.kind.Name == trained || input.Fold(r.source) == trained {
		r.source = trained
	}
	return nil
}

// cutOptions moves the known options at the end of text into r.options, and returns the rest.
// What looks like an option but holds a slash is taken for part of a path, unless its key is known.
func (r *Ref) cutOptions(text string) (rest string, err error) {
	for end := len(text); ; {
		m := lastOption.FindStringSubmatch(text[:end])
		if m == nil {
			return text, nil
		}
		value := strings.TrimSpace(text[end-len(m[3]):])
		end = len(m[1])
		i := slices.IndexFunc(r.kind.Options, func(key string) bool { return input.Fold(key) == input.Fold(m[2]) })
		inPath := strings.ContainsAny(value, `/\`) && (i < 0 || r.kind.Name == "")
		switch {
		case inPath && r.kind.Name != "":
			continue // it belongs to the value of an earlier option
		case inPath || i < 0:
			return text, nil
		}
		key := r.kind.Options[i]
		if _, twice := r.options[key]; twice {
			return "", input.Errorf("option %s is given twice", key)
		}
		if value == "" {
			return "", input.Errorf("option %s has no value", key)
		}
		r.options[key], text = value, text[:end]
	}
}

func (r *Ref) unknownOption(key string) error {
	if len(r.kind.Options) == 0 {
		return input.Errorf("option %s is not known: %s takes none", input.Quote(key), r.kind.Name)
	}
	return input.Errorf("option %s is not known%s", input.Quote(key), input.Suggest(key, r.kind.Options))
}

// Split cuts a list like "expert,runs/a" into names. A comma is part of a name that is wholly in
// quotes, which are dropped, and of a quoted word in an exec: command. Within a name's quotes, that
// quote is written twice.
func Split(list string) []string {
	var names []string
	for {
		list = strings.TrimSpace(list)
		quoted := strings.IndexAny(list, `"'`) == 0
		end := strings.IndexByte(list+",", ',')
		if quoted || IsCommand(list) {
			end = unquotedComma(list)
		}
		name := strings.TrimSpace(list[:end])
		if quoted && len(name) > 1 && name[len(name)-1] == name[0] {
			name = strings.ReplaceAll(name[1:len(name)-1], name[:1]+name[:1], name[:1])
		}
		if names = append(names, name); end == len(list) {
			return names
		}
		list = list[end+1:]
	}
}

// Listed returns a path as [Split] and [Open] need it to be written.
func Listed(path string) string {
	if r, err := parse(path); err != nil || r.source != path {
		path = "./" + path
	}
	if strings.ContainsAny(path, `,'"`) {
		return `"` + strings.ReplaceAll(path, `"`, `""`) + `"`
	}
	return path
}

// unquotedComma returns the index of the first comma outside quotes, or else len(text).
func unquotedComma(text string) int {
	var quote rune
	for i, r := range text {
		switch {
		case quote == 0 && r == ',':
			return i
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case r == quote:
			quote = 0
		}
	}
	return len(text)
}
