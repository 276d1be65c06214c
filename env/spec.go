package env

import "fmt"

// Spec describes a game under one set of rules. Its segments and actions are the same under
// all rules and player counts, so that one policy can sit at any table of the game.
type Spec struct {
	ID            string    `json:"id"`
	Players       int       `json:"players"`
	Rules         Rules     `json:"rules"`          // every option with its value in force
	RulesVersion  int       `json:"rules_version"`  // rises when a seed and its actions would play out differently
	LayoutVersion int       `json:"layout_version"` // rises when the observation or the actions change
	Segments      []Segment `json:"segments"`       // the parts of the observation, in order
	Actions       []string  `json:"actions"`        // the name of each Action
	// Teams is each seat's team, numbered from 0, or nil if every seat is alone. Partners win and
	// lose together, and are paid alike. Teams may differ in size.
	Teams []int `json:"teams,omitempty"`
	// Payoff is what the game pays. It may be left out; see [PayoffOf].
	Payoff Payoff `json:"payoff,omitempty"`
}

// Segment is a named run of numbers in the observation.
type Segment struct {
	Name     string   `json:"name"`
	Size     int      `json:"size"`
	Fields   []string `json:"fields"`   // the view's JSON fields that it comes from, like "seats.cash"
	Encoding string   `json:"encoding"` // how they become numbers, exactly enough to port
}

// ObservationSize returns the length of the observation.
func (s Spec) ObservationSize() int {
	size := 0
	for _, segment := range s.Segments {
		size += segment.Size
	}
	return size
}

// ActionName returns the name of a, or its number if there is no such action.
func (s Spec) ActionName(a Action) string {
	if a < 0 || int(a) >= len(s.Actions) {
		return fmt.Sprintf("action %d", a)
	}
	return s.Actions[a]
}
