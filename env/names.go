package env

import (
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/trashgym/trashgym/internal/input"
)

// Names says what a game's numbers stand for. A policy, a run or a record keeps them, since it
// holds only numbers, and those mean something else once the game lists its names in another order.
//
// A list is empty if it is not known: the game only numbers those things, or the file is older than its names.
type Names struct {
	Actions []string    `json:"actions,omitempty"`
	Inputs  []InputName `json:"inputs,omitempty"` // the segments of the observation
}

// InputName is the name of a segment, and how many inputs it has.
type InputName struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

// Names returns those of the game's actions and inputs.
func (s Spec) Names() Names {
	var n Names
	if !numbered(s.Actions) {
		n.Actions = s.Actions
	}
	if len(s.Segments) == 1 && s.Segments[0].Name == "observation" {
		return n
	}
	for _, segment := range s.Segments {
		n.Inputs = append(n.Inputs, InputName{segment.Name, segment.Size})
	}
	return n
}

// numbered reports whether each action is only called by its number.
func numbered(actions []string) bool {
	for a, name := range actions {
		if name != "action "+strconv.Itoa(a) {
			return false
		}
	}
	return true
}

// Check returns an error with the first difference between n, which was stored, and the game as it
// is now. It compares only the lists that both have.
func (n Names) Check(game Spec) error {
	now := game.Names()
	difference := firstDifference("action", n.Actions, now.Actions, input.Quote)
	if difference == "" {
		difference = firstDifference("the observation's part", n.Inputs, now.Inputs, InputName.describe)
	}
	if difference == "" {
		return nil
	}
	return input.Errorf("the names of %s have changed since it was made: %s", game.ID, difference)
}

func (i InputName) describe() string {
	return fmt.Sprintf("%s of size %d", input.Quote(i.Name), i.Size)
}

// firstDifference words it, or returns "" if there is none.
func firstDifference[T comparable](kind string, was, now []T, describe func(T) string) string {
	if len(was) == 0 || len(now) == 0 {
		return ""
	}
	for i := range max(len(was), len(now)) {
		switch {
		case i == len(was):
			return fmt.Sprintf("%s %d, %s, is new", kind, i, describe(now[i]))
		case i == len(now):
			return fmt.Sprintf("%s %d, %s, is gone", kind, i, describe(was[i]))
		case was[i] != now[i]:
			return fmt.Sprintf("%s %d was %s, and is now %s", kind, i, describe(was[i]), describe(now[i]))
		}
	}
	return ""
}

// Digest returns a short text that differs if any name does, for where the lists would be too long.
func (n Names) Digest() string {
	hash := sha256.New()
	for _, name := range n.Actions {
		fmt.Fprintf(hash, "%d %s", len(name), name)
	}
	for _, segment := range n.Inputs {
		fmt.Fprintf(hash, "/%d %d %s", segment.Size, len(segment.Name), segment.Name)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
