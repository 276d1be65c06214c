package console

import (
	"go/doc/comment"
	"strings"

	"github.com/trashgym/trashgym/env"
)

// teach shows how to play a game, as far as it tells.
func (c *Console) teach(game env.Game) {
	explainer, ok := game.(env.Explainer)
	if !ok {
		c.say("This game does not explain its rules.")
		return
	}
	for _, section := range explainer.HowToPlay() {
		c.say("\n%s", section.Heading)
		for _, paragraph := range section.Paragraphs {
			c.say("%s", wrap(paragraph))
		}
	}
}

// wrap indents a paragraph, and breaks it into lines that fit a terminal.
func wrap(paragraph string) string {
	printer := comment.Printer{TextPrefix: "  ", TextWidth: 76}
	content := []comment.Block{&comment.Paragraph{Text: []comment.Text{comment.Plain(paragraph)}}}
	return strings.TrimSuffix(string(printer.Text(&comment.Doc{Content: content})), "\n")
}
