package optim

import "github.com/trashgym/trashgym/env"

// Epochs goes over a batch, which it shuffles before each pass, and calls step with each minibatch.
// It stops at the first error.
func Epochs[T any](batch []T, s Settings, step func(epoch int, minibatch []T) error) error {
	var order env.Rand
	order.Seed(s.Seed)
	minibatches := max(1, (len(batch)+s.Minibatch/2)/s.Minibatch)
	for epoch := range s.Epochs {
		env.Shuffle(&order, batch)
		for i := range minibatches {
			if err := step(epoch, Piece(batch, i, minibatches)); err != nil {
				return err
			}
		}
	}
	return nil
}
