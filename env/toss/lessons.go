package toss

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

// HowToPlay implements [env.Explainer].
func (g *game) HowToPlay() []env.Section {
	var pieces []string
	for i, name := range []string{"paper", "bottles", "cans"} {
		if g.rules.Pieces.Of(Paper+Piece(i)).Count > 0 {
			pieces = append(pieces, name)
		}
	}
	return phrase.Sections(
		phrase.Section("The aim",
			"Take turns to throw "+phrase.And(pieces)+" into the other player's bin. Each piece is thrown once, "+
				"and scores 1 if it goes in. When all are thrown, the higher score wins."),
		phrase.Section("A throw",
			"The thrower picks a piece in the open, and a lane in secret. The other player guards one lane, "+
				"and will probably bat away a piece that comes along it.",
			"A piece that is not batted away goes in with the chance shown for its lane. "+
				"The best lane is also the likeliest to be guarded, so do not be predictable."),
	)
}
