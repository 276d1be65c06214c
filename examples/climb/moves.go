package climb

import (
	"iter"
	"strings"

	"github.com/trashgym/trashgym/env"
)

const (
	rankNames = "23456789TJQKA" // lowest first
	ranks     = len(rankNames)
	suits     = 4

	shortestStraight = 5 // ranks
	shortestStairs   = 2
)

// Cards says how many there are of each rank. Suits play no part.
type Cards [ranks]int8

// Count returns the number of cards.
func (c Cards) Count() (n int) {
	for _, copies := range c {
		n += int(copies)
	}
	return n
}

// Has reports whether all of some cards are among c.
func (c Cards) Has(some Cards) bool {
	for rank := range ranks {
		if c[rank] < some[rank] {
			return false
		}
	}
	return true
}

// Without returns what is left of c, which has those cards.
func (c Cards) Without(some Cards) Cards {
	for rank := range ranks {
		c[rank] -= some[rank]
	}
	return c
}

// String lists the cards, like "33TTT".
func (c Cards) String() (text string) {
	for rank, copies := range c {
		text += strings.Repeat(rankNames[rank:rank+1], int(copies))
	}
	return text
}

// Shape is a kind of move.
type Shape uint8

// The shapes.
const (
	Nothing   Shape = iota // a pass
	Set                    // one, two or three of a rank
	FullHouse              // three of a rank, and two of another
	Straight               // five or more ranks in a row
	Stairs                 // two or more pairs in a row
	Bomb                   // four of a rank
)

// Move is what an action puts on the table.
type Move struct {
	Shape Shape
	Rank  int // the lowest of a run, and that of the three in a full house
	Size  int
	Cards Cards
}

// Answers reports whether m may be played when top is on the table. A seat may pass, unless it leads.
func (m Move) Answers(top Move) bool {
	if m.Shape == top.Shape {
		return m.Size == top.Size && m.Rank > top.Rank
	}
	return top.Shape == Nothing || m.Shape == Nothing || m.Shape == Bomb
}

// Pass is the action that plays no cards. As the top of the table, it says that the table is empty.
const Pass env.Action = 0

// Moves holds the move of each action. There are 304.
var Moves = allMoves()

func allMoves() []Move {
	moves := []Move{Pass: {Shape: Nothing}}
	add := func(shape Shape, rank int, cards Cards) {
		moves = append(moves, Move{shape, rank, cards.Count(), cards})
	}
	for rank := range ranks {
		for _, copies := range []int8{1, 2, 3} {
			add(Set, rank, run(rank, 1, copies))
		}
		for pair := range ranks {
			if house := run(rank, 1, 3); pair != rank {
				house[pair] = 2
				add(FullHouse, rank, house)
			}
		}
		for length := shortestStraight; rank+length <= ranks; length++ {
			add(Straight, rank, run(rank, length, 1))
		}
		for length := shortestStairs; rank+length <= ranks && 2*length <= maxHand; length++ {
			add(Stairs, rank, run(rank, length, 2))
		}
		add(Bomb, rank, run(rank, 1, suits))
	}
	return moves
}

// run returns so many copies each of some ranks in a row.
func run(lowest, length int, copies int8) (c Cards) {
	for rank := lowest; rank < lowest+length; rank++ {
		c[rank] = copies
	}
	return c
}

// actionNames are "pass", and each other move's cards.
func actionNames() []string {
	names := []string{Pass: "pass"}
	for _, m := range Moves[1:] {
		names = append(names, m.Cards.String())
	}
	return names
}

// answers lists, for each top of the table, the actions that a hand of all the cards would have.
var answers = func() [][]env.Action {
	all := make([][]env.Action, len(Moves))
	for top := range Moves {
		for a, m := range Moves {
			if m.Answers(Moves[top]) {
				all[top] = append(all[top], env.Action(a))
			}
		}
	}
	return all
}()

// legal yields, lowest first, the actions that a hand has against the top of the table.
func legal(hand Cards, top env.Action) iter.Seq[env.Action] {
	return func(yield func(env.Action) bool) {
		for _, a := range answers[top] {
			if hand.Has(Moves[a].Cards) && !yield(a) {
				return
			}
		}
	}
}
