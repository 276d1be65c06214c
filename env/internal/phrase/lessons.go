package phrase

import (
	"slices"

	"github.com/trashgym/trashgym/env"
)

// If returns the text if it holds, or else nothing.
func If(holds bool, text string) string {
	if !holds {
		return ""
	}
	return text
}

// Section leaves out the paragraphs that are empty.
func Section(heading string, paragraphs ...string) env.Section {
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
	return env.Section{Heading: heading, Paragraphs: paragraphs}
}

// Sections leaves out the sections that are empty.
func Sections(all ...env.Section) []env.Section {
	return slices.DeleteFunc(all, func(s env.Section) bool { return len(s.Paragraphs) == 0 })
}
