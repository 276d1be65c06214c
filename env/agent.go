package env

import (
	"context"
	"math/rand/v2"
)

// Agent chooses moves. An instance belongs to one goroutine and never sees a State.
//
// It may sit at many tables at once, so it carries nothing over from one call to the next that
// changes its choices. An agent that holds resources also implements io.Closer.
type Agent interface {
	// Act returns one of v's legal actions. All its chance comes from rng. It does not keep v.
	Act(ctx context.Context, v View, rng *rand.Rand) (Action, error)
}

// Strategy is an Agent that can state how likely each of its moves is, as exact solvers need.
type Strategy interface {
	Agent
	// Probabilities overwrites dst[i], which has one entry for each action of the game,
	// with the chances that Act has for views[i].
	Probabilities(ctx context.Context, dst [][]float64, views []View) error
}

// BatchAgent is an Agent that is faster when it decides for many tables at once.
type BatchAgent interface {
	Agent
	// ActBatch sets dst[i] to exactly what Act would return for views[i] and rngs[i].
	ActBatch(ctx context.Context, dst []Action, views []View, rngs []*rand.Rand) error
}

// Listener is an Agent that follows the events of its tables.
type Listener interface {
	Agent
	// Hear comes before each Act. The table names one seat in one game, and the events are
	// those that the seat saw since its last decision there.
	Hear(table string, events []Event)
}

// BatchListener is a BatchAgent that follows the events of its tables.
type BatchListener interface {
	BatchAgent
	// HearNext is like [Listener.Hear]. It comes before ActBatch, once for each of its views, in their order.
	HearNext(table string, events []Event)
}
