package hand

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Path says where a value is in a view.
type Path []Step

// Step leads to a field of an object, or an item of a list.
type Step struct {
	Key    string `json:"key"`
	InList bool   `json:"in_list,omitempty"`
	// BySeat says that the key goes on with the seat's number, counted from First, as in "player1".
	BySeat bool `json:"by_seat,omitempty"`
	First  int  `json:"first,omitempty"`
}

func (s Step) key(seat int) string {
	if s.BySeat {
		return s.Key + strconv.Itoa(s.First+seat)
	}
	return s.Key
}

// spellings returns the step, and also one by seat if its key ends in the number of this one.
func (s Step) spellings(seat int) []Step {
	stem := strings.TrimRight(s.Key, digits)
	number, err := strconv.Atoi(s.Key[len(stem):])
	if err != nil || number != seat && (s.InList || number != seat+1) {
		return []Step{s}
	}
	return []Step{s, {Key: stem, InList: s.InList, BySeat: true, First: number - seat}}
}

// isOwn reports whether the step leads to what is the observer's.
func (s Step) isOwn() bool {
	return s.BySeat || slices.Contains([]string{"me", "my", "mine", "self", "own", "you"}, strings.ToLower(s.Key))
}

// isAnothers reports whether the step's name says that it leads to what is another player's.
func (s Step) isAnothers() bool {
	key := strings.ToLower(s.Key)
	words := []string{"opp", "enem", "rival", "other", "their", "them", "partner", "dealer", "me+"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(key, word) })
}

// String writes the path as those of facts are written, like "players[seat].hand".
func (p Path) String() string {
	var text strings.Builder
	for _, s := range p {
		switch {
		case s.InList && !s.BySeat:
			text.WriteString("[" + s.Key + "]")
		case s.Key != "":
			text.WriteString("." + s.Key)
		}
		if s.BySeat && s.First == 0 {
			text.WriteString("[seat]")
		} else if s.BySeat {
			text.WriteString("[seat+1]")
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// endsIn reports whether a user's text names the path, or its last steps. Where the path goes by seat,
// the text may have the number of the first seat.
func (p Path) endsIn(text string) bool {
	first := slices.Clone(p)
	for i, s := range p {
		first[i] = Step{Key: s.key(0), InList: s.InList}
	}
	return slices.ContainsFunc([]Path{p, first}, func(whole Path) bool {
		return strings.HasSuffix(strings.ToLower("."+whole.String()), strings.ToLower("."+text))
	})
}

// field returns the last key that is a word.
func (p Path) field() string {
	for _, s := range slices.Backward(p) {
		if !s.InList && !s.isOwn() {
			return s.Key
		}
	}
	return ""
}

// follow returns the JSON at the path, or null. It decodes no more of the view than it must.
func (p Path) follow(data json.RawMessage, seat int) json.RawMessage {
	for _, s := range p {
		data = s.follow(data, seat)
		if data == nil {
			return json.RawMessage("null")
		}
	}
	return data
}

func (s Step) follow(data json.RawMessage, seat int) json.RawMessage {
	if !s.InList {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(data, &fields) // what is no object has no fields
		return fields[s.key(seat)]
	}
	var items []json.RawMessage
	_ = json.Unmarshal(data, &items) // likewise
	place, err := strconv.Atoi(s.key(seat))
	if err != nil || place < 0 || place >= len(items) {
		return nil
	}
	return items[place]
}

// walk visits all that a value holds, under each path that leads there for the seat.
func (p Path) walk(value any, seat int, visit func(Path, any)) {
	enter := func(step Step, inner any) {
		steps := []Step{step}
		if !slices.ContainsFunc(p, Step.isOwn) {
			steps = step.spellings(seat)
		}
		for _, s := range steps {
			path := append(slices.Clip(p), s)
			visit(path, inner)
			path.walk(inner, seat, visit)
		}
	}
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			enter(Step{Key: key}, field)
		}
	case []any:
		const mostSeats = 16 // a longer list is of cards or events
		for i, item := range value[:min(len(value), mostSeats)] {
			enter(Step{Key: strconv.Itoa(i), InList: true}, item)
		}
	}
}
