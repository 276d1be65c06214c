package env_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
)

// narrator lets a test write the events.
type narrator struct {
	env.State
	log *env.Log
}

func (n *narrator) SetLog(log *env.Log) { n.log = log }

func texts(events []env.Event) (all []string) {
	for _, e := range events {
		all = append(all, e.Text)
	}
	return all
}

func TestAListenerHearsEventsUntilItHasActedOnThem(t *testing.T) {
	var feed env.Feed
	state, heard := new(narrator), map[string][]env.Event{}
	act := func(fault error) {
		l := listener{func(env.View, *rand.Rand) (env.Action, error) { return 0, fault }, heard}
		if _, err := feed.Act(t.Context(), l, 1, nil, nil); !errors.Is(err, fault) {
			t.Errorf("the error is %v, want %v", err, fault)
		}
	}
	feed.Follow(state, 2)
	feed.Game = 7
	state.log.AddSecret("draw", 0, "a king", "a card")
	act(context.Canceled)
	act(nil)
	act(nil)
	state.log.Add("pass", 0, "too late")
	feed.Stop()
	act(nil)
	if got := texts(heard["7-1"]); !slices.Equal(got, []string{"a card", "a card"}) || len(heard) != 1 || state.log != nil {
		t.Errorf("it heard %v, and after Stop the state has the log %v", heard, state.log)
	}
}

func TestTrimKeepsTheNewestUnreadEvents(t *testing.T) {
	var feed env.Feed
	state := new(narrator)
	feed.Follow(state, 2)
	for _, text := range []string{"a", "b", "c"} {
		feed.Read(0)
		state.log.Add("say", 0, text)
		feed.Trim(2)
	}
	if got := append(texts(feed.Read(0)), texts(feed.Read(1))...); !slices.Equal(got, []string{"c", "b", "c"}) {
		t.Errorf("the two seats read %q", got)
	}
	if feed.Trim(2); state.log.Len() != 0 {
		t.Errorf("%d events are kept that every seat has read", state.log.Len())
	}
}
