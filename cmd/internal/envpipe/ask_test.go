package envpipe

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env/poker"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// asking has the caller in seat 1, so every reset begins with a question.
func asking(t *testing.T) Config {
	return Config{Game: gametest.New(t, "kuhn"), Opponents: []arena.Entrant{{Name: Asked}}, Seat: 1}
}

func TestTablesAreAskedAboutTogether(t *testing.T) {
	call := uint64(poker.Call)
	replies := mustTalk(t, asking(t), frame(opReset, 5, 1, 6, 2, 7, 3), frame(opAnswer, 0, call, 1, call, 2, call), frame(opAnswer), frame(opReset, 5, 1, 5, 1))
	var kinds []replyKind
	for _, r := range replies {
		kinds = append(kinds, r.kind)
	}
	if !slices.Equal(kinds, []replyKind{replyQuestion, replyRows, replyRefusal, replyRefusal}) || le.Uint64(replies[0].body) != 3 {
		t.Errorf("the replies are of the kinds %v", kinds)
	}
}

func TestABadAnswerEndsTheConversation(t *testing.T) {
	for want, answer := range map[string][]byte{
		"an answer is due": nil, "as many entries": frame(opStep, 0, 1), "must hold that number": frame(opAnswer, 5, 1), "an action from 0 to 2": frame(opAnswer, 0, 3),
	} {
		if _, err := talk(t, asking(t), frame(opReset, 5, 1), answer); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// interrupter ends a context when the first question is written.
type interrupter func()

func (stop interrupter) Write(p []byte) (int, error) {
	if len(p) > 0 && replyKind(p[0]) == replyQuestion {
		stop()
	}
	return len(p), nil
}

func TestAnInterruptDoesNotWaitForAnAnswer(t *testing.T) {
	c := asking(t)
	match := arena.Match{Game: c.Game, Entrants: c.Opponents, Games: 1000, Threads: Lanes}
	for op, run := range map[operation]func(context.Context, io.Reader, io.Writer) error{
		opReset: func(ctx context.Context, in io.Reader, out io.Writer) error { return Serve(ctx, c, in, out) },
		opAnswer: func(ctx context.Context, in io.Reader, out io.Writer) error {
			return Evaluate(ctx, match, false, nil, in, out)
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		silent, _ := io.Pipe()
		if err := run(ctx, io.MultiReader(bytes.NewReader(frame(op, make([]uint64, map[operation]int{opReset: 2}[op])...)), silent), interrupter(cancel)); !errors.Is(err, context.Canceled) {
			t.Errorf("operation %d: %v", op, err)
		}
		_ = silent.Close()
	}
}
