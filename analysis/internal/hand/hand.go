// Package hand finds a seat's own cards in the JSON of its view, and names them.
package hand

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/env"
)

// Hand is how many copies of each card a seat holds, by name. It has no zeros.
type Hand map[string]int

// Size returns the number of cards.
func (h Hand) Size() (cards int) {
	for _, copies := range h {
		cards += copies
	}
	return cards
}

// Gain returns the cards that were added to an earlier hand, or none if any was taken from it.
func (h Hand) Gain(before Hand) Hand {
	gain := Hand{}
	for name, copies := range before {
		if h[name] < copies {
			return gain
		}
	}
	for name, copies := range h {
		gain.add(name, copies-before[name])
	}
	return gain
}

func (h Hand) add(name string, copies int) {
	if name != "" && copies > 0 {
		h[name] += copies
	}
}

// Reader takes the hand from the views of one game. [Find] makes it.
type Reader struct {
	Path    Path   `json:"path"`
	NamedBy string `json:"named_by,omitempty"` // the field that names a card, if the user chose one
	Counts  bool   `json:"counts,omitempty"`   // a list there has a count for each kind, and not the cards themselves
}

// Read returns the hand in a seat's view.
func (r Reader) Read(v env.View, seat int) (Hand, error) {
	data, err := json.Marshal(env.Content(v))
	if err != nil {
		return nil, err
	}
	var value any
	err = json.Unmarshal(r.Path.follow(data, seat), &value)
	return r.cards(value), err
}

func (r Reader) cards(value any) Hand {
	h := Hand{}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if r.Counts {
				copies, _ := count(item)
				h.add(fmt.Sprintf("%s[%d]", r.Path.field(), i), copies)
			} else {
				h.add(r.name(item), 1)
			}
		}
	case map[string]any:
		r.addObject(h, value)
	default:
		h.add(r.name(value), 1)
	}
	return h
}

// addObject adds one card, or a count for each kind, or lists of cards, or cards by their IDs.
func (r Reader) addObject(h Hand, object map[string]any) {
	lists := countOf[[]any](object)
	switch {
	case r.NamedBy != "" && object[r.NamedBy] != nil, lists == 0 && countOf[string](object) > 0:
		h.add(r.name(object), 1)
	case countOf[float64](object) == len(object), countOf[bool](object) == len(object):
		for name, value := range object {
			copies, _ := count(value)
			h.add(name, copies)
		}
	default:
		for key, value := range object {
			if card, ok := value.(map[string]any); ok && lists == 0 {
				h.add(r.name(card), 1)
			}
			list, _ := value.([]any)
			for name, copies := range r.cards(list) {
				if key != "cards" { // it is a suit, or the like
					name = key + " " + name
				}
				h.add(name, copies)
			}
		}
	}
}

// countOf returns how many of an object's values have a type.
func countOf[T any](object map[string]any) (n int) {
	for _, value := range object {
		if _, ok := value.(T); ok {
			n++
		}
	}
	return n
}

// count reads a number of copies.
func count(value any) (copies int, ok bool) {
	const most = 1e6
	switch value := value.(type) {
	case bool:
		if value {
			return 1, true
		}
		return 0, true
	case float64:
		if 0 <= value && value <= most && value == math.Trunc(value) {
			return int(value), true
		}
	}
	return 0, false
}

// name returns "" for an empty place.
func (r Reader) name(card any) string {
	switch card := card.(type) {
	case string:
		if card != "none" {
			return card
		}
	case float64:
		return strconv.FormatFloat(card, 'f', -1, 64)
	case bool:
		if card {
			return "true"
		}
	case []any:
		var parts []string
		for _, part := range card {
			parts = append(parts, r.name(part))
		}
		return strings.TrimSpace(strings.Join(parts, " "))
	case map[string]any:
		return r.objectName(card)
	}
	return ""
}

// objectName gives all copies of a card one name. So it passes over an ID with digits, which tells them apart.
func (r Reader) objectName(card map[string]any) string {
	var plain Reader
	if r.NamedBy != "" {
		return plain.name(card[r.NamedBy])
	}
	fields, id := map[string]string{}, ""
	for key, value := range card {
		name := plain.name(value)
		if slices.Contains(idFields, strings.ToLower(strings.ReplaceAll(key, "_", ""))) {
			id = max(id, name)
		} else if name != "" {
			fields[key] = name
		}
	}
	for _, key := range nameFields {
		if fields[key] != "" {
			return fields[key]
		}
	}
	if len(fields) == 0 || id != "" && !strings.ContainsAny(id, digits) {
		return id
	}
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if len(fields) == 1 {
			return fields[key]
		}
		parts = append(parts, key+"="+fields[key])
	}
	return strings.Join(parts, " ")
}

const digits = "0123456789"

var (
	nameFields = []string{"name", "Name", "title", "kind", "Kind", "card"}
	idFields   = []string{"id", "uid", "uuid", "key", "instanceid"}
)
