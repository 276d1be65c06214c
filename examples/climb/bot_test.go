package climb

import "testing"

func TestSimple(t *testing.T) {
	for _, c := range []struct {
		why, hand, top string
		owner, held    int
		want           string
	}{
		{"it leads the run that saves most", "345677K", "pass", Self, 7, "34567"},
		{"it follows with a spare card", "56789QA", "4", Right, 9, "Q"},
		{"it keeps a run whole", "5678922", "4", Right, 9, "pass"},
		{"unless an opponent is nearly out", "5678922", "4", Right, 1, "5"},
		{"it lets its partner lead", "59K", "4", Partner, 9, "pass"},
		{"but goes out if it can", "K", "4", Partner, 9, "K"},
		{"it saves a bomb", "357777", "A", Left, 9, "pass"},
	} {
		v := &View{ToMove: true, Hand: cards(c.hand), Top: action(c.top), Owner: c.owner}
		v.Held[c.owner] = c.held
		if a, err := (Simple{}).Act(t.Context(), v, nil); err != nil || a != action(c.want) {
			t.Errorf("%s: it plays %s (error %v), want %s", c.why, actionNames()[a], err, c.want)
		}
	}
}
