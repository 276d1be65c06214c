package climb

import "github.com/trashgym/trashgym/env"

// HowToPlay makes the game an env.Explainer, so that "play" and "serve" can teach it.
func (g *game) HowToPlay() []env.Section {
	return []env.Section{
		{Heading: "The aim", Paragraphs: []string{
			"You and your partner, who sits opposite, win once you are both out of cards.",
			"Ranks go from 2 up to 9, and then T (ten), J, Q, K and A. Suits do not count.",
		}},
		{Heading: "Your turn", Paragraphs: []string{
			"With the lead, play any shape. Otherwise pass, or play higher in the same shape with as many cards.",
			"When a move goes round unbeaten, its owner leads, or else the owner's partner. Forced moves are made for you.",
		}},
		{Heading: "The shapes", Paragraphs: []string{
			"A set is one, two or three of a rank: 77.",
			"A full house is three of a rank and two of another, and the three give its rank: 44999.",
			"A straight is five or more ranks in a row: 89TJQ.",
			"Stairs are two or more pairs in a row: 3344.",
			"A bomb is four of a rank, and beats any other shape: 5555.",
		}},
	}
}
