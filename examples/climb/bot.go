package climb

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// Simple is a bot that plays as a careful beginner does. It sheds its low cards first, keeps its
// combinations whole, leaves its partner's moves alone, and spends what it must on an opponent who
// is nearly out.
type Simple struct{}

// Act chooses the move that leaves the fewest plays in the hand, and then asks whether to pass instead.
func (Simple) Act(_ context.Context, seen env.View, _ *rand.Rand) (env.Action, error) {
	v := seen.(*View)
	left := func(a env.Action) int { return plays(v.Hand.Without(Moves[a].Cards)) }
	moves := slices.DeleteFunc(v.AppendLegal(nil), func(a env.Action) bool { return a == Pass })
	if len(moves) == 0 {
		return Pass, nil
	}
	best := slices.MinFunc(moves, func(a, b env.Action) int {
		return cmp.Or(left(a)-left(b), height(Moves[a])-height(Moves[b]), Moves[b].Size-Moves[a].Size)
	})

	const nearlyOut = 4 // cards
	switch {
	case v.Top == Pass || left(best) == 0:
		return best, nil
	case v.Owner == Partner:
		return Pass, nil
	case v.Held[v.Owner] <= nearlyOut || left(best) == 1:
		return best, nil
	case Moves[best].Shape == Bomb || left(best) > plays(v.Hand):
		return Pass, nil
	}
	return best, nil
}

// height ranks a move by how much it is worth keeping.
func height(m Move) int {
	if m.Shape == Bomb {
		return ranks + m.Rank
	}
	return m.Rank
}

// plays returns the fewest moves that would empty a hand.
func plays(hand Cards) int {
	var sets [suits + 1]int // by their size
	for _, copies := range hand {
		sets[copies]++
	}
	fullHouses := min(sets[3], sets[2])
	fewest := ranks - sets[0] - fullHouses
	tryRuns := func(copies int8, shortest int) {
		length := 0 // of the longest run that ends at this rank
		for rank := range ranks {
			if length++; hand[rank] < copies {
				length = 0
			}
			for n := shortest; n <= length; n++ {
				fewest = min(fewest, 1+plays(hand.Without(run(rank+1-n, n, copies))))
			}
		}
	}
	tryRuns(1, shortestStraight)
	tryRuns(2, shortestStairs)
	return fewest
}
