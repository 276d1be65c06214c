package input

import (
	"strings"
	"unicode"
)

// CommandPrefix begins the name of an agent or a game that is another program.
const CommandPrefix = "exec:"

// IsCommand reports whether a name begins with [CommandPrefix].
func IsCommand(name string) bool {
	return len(name) >= len(CommandPrefix) && strings.EqualFold(name[:len(CommandPrefix)], CommandPrefix)
}

// Words splits a command at spaces outside single or double quotes. Nothing else is special, so
// that a command means the same on every system and a Windows path keeps its backslashes.
func Words(command string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	inWord := false
	for _, r := range command + " " {
		switch {
		case quote == 0 && unicode.IsSpace(r):
			if inWord {
				words, inWord = append(words, word.String()), false
				word.Reset()
			}
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 && r == quote:
			quote = 0
		default:
			word.WriteRune(r)
			inWord = true
		}
	}
	switch {
	case quote != 0:
		return nil, Errorf("the command has a %c that is not closed", quote)
	case len(words) == 0:
		return nil, Errorf("the command is missing, as in exec:python3 bot.py")
	}
	return words, nil
}
