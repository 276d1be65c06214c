package envpipe

import (
	"context"
	"io"

	"github.com/trashgym/trashgym/agents/arena"
)

// Lanes is the number of threads that suits a match in which the caller plays. While it answers
// some of them, the others play on.
const Lanes = 16

// Evaluate greets the caller, and plays a match in which it answers for the entrants that are [Asked].
// The last reply is what describe makes of the result. It leaves reads behind as [Serve] does.
func Evaluate(ctx context.Context, m arena.Match, events bool, describe func(arena.Result) any, in io.Reader, out io.Writer) error {
	l := newLine(m.Game.Spec(), events, in, out)
	if err := l.greet(nil); err != nil {
		return err
	}
	if err := interruptibly(ctx, func() error { return l.hear(nil) }); err != nil { // the caller's word to begin
		return err
	}
	questions := make(chan *question, 1024)
	l.wait = func(ctx context.Context, q *question) error {
		select {
		case questions <- q:
		case <-ctx.Done():
		}
		select {
		case <-q.answered:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	asked := make(chan []*question) // so one is on its way while the caller works on another
	go func() { stop(l.putAll(playing, questions, asked)) }()
	go func() { stop(l.hearAll(asked)) }()
	m.Entrants = l.seat(m.Entrants, 0)
	result, err := arena.Play(playing, m)
	if err != nil {
		return err
	}
	var last reply
	last.start(replyJSON, 0)
	if err := last.addJSON(describe(result)); err != nil {
		return err
	}
	return last.send(out)
}

// putAll puts the questions that wait, again and again, and hands on each batch.
func (l *line) putAll(ctx context.Context, questions <-chan *question, asked chan<- []*question) error {
	const enough = 700 // decisions. More would leave the threads none to play meanwhile
	defer close(asked)
	for {
		var batch []*question
		select {
		case <-ctx.Done():
			return nil
		case q := <-questions:
			batch = append(batch, q)
		}
		for len(questions) > 0 && count(batch) < min(enough, l.limit/2) {
			batch = append(batch, <-questions)
		}
		if err := l.put(batch); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case asked <- batch:
		}
	}
}

func (l *line) hearAll(asked <-chan []*question) error {
	for batch := range asked {
		if err := l.hear(batch); err != nil {
			return err
		}
		for _, q := range batch {
			q.answered <- struct{}{}
		}
	}
	return context.Canceled
}
