package trash

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// typedView is a view as a front end would write it.
const typedView = `{
	"rules": {"wilds": ["J"], "swap_wilds": true, "match": "round", "decks": 1, "max_turns": 2000},
	"seat": 1, "active": 1, "decision": "draw", "top_discard": "2", "stock_size": 43, "discard_size": 3,
	"layouts": [["A", "none", "3"], ["none", "J", "none"]], "round": 1, "first_out": -1}`

func readView(t *testing.T, changes string) *View {
	t.Helper()
	v := gametest.New(t, id).NewView().(*View)
	for _, text := range []string{typedView, "{" + changes + "}"} {
		if err := json.Unmarshal([]byte(text), v); err != nil {
			t.Fatal(err)
		}
	}
	return v
}

func TestValidateNamesTheField(t *testing.T) {
	if err := readView(t, "").Validate(); err != nil {
		t.Fatal(err)
	}
	const open = `"rules": {"open_discards": true}, "discards": `
	for changes, want := range map[string]string{
		`"rules": {"wilds": ["J", "J"]}`:                 "rules.wilds[1]",
		`"rules": {"wilds": ["5"]}`:                      "rules.wilds[0]",
		`"rules": {"wilds": ["K"], "king_redraw": true}`: "rules.king_redraw",
		`"rules": {"decks": 4}`:                          "rules.decks",
		`"rules": {"match": "hands"}`:                    "rules.hands",
		`"rules": {"swap_wilds": false}`:                 "top_discard",
		`"seat": 2`:                                      "seat is",
		`"round": 2`:                                     "round is",
		`"turns": 1`:                                     "turns is",
		`"layouts": null`:                                "length of layouts",
		`"layouts": [["none"], []]`:                      "layouts[1]",
		`"layouts": [["2"], ["none"]]`:                   "layouts[0][0]",
		`"layouts": [["J","J","J"], ["J","J","none"]]`:   "5 of card J",
		`"layouts": [["A","2","3"], ["A","none","3"]]`:   "layouts[0] is all face up",
		`"stock_size": 44`:                               "stock_size",
		`"top_discard": "none"`:                          "top_discard",
		`"discards": [1]`:                                "length of discards",
		open + `[1]`:                                     "discards has 1",
		open + `[3,0,0,0,0,0,0,0,0,0,0,0,0,0]`:           "discards[1]",
		open + `[0,1,0,0,0,0,0,0,0,0,0,0,0,0]`:           "discards adds up",
		`"decision": "none"`:                             "decision",
		`"decision": "slot"`:                             "hand is none",
		`"hand": "J", "stock_size": 42`:                  "hand is J",
		`"first_out": 0`:                                 "first_out",
	} {
		if err := readView(t, changes).Validate(); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want bad input that names %s", changes, err, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	wild, pass := readView(t, `"decision": "slot", "hand": "J"`), readView(t, `"top_discard": "Q"`)
	have := []string{pass.Describe(DrawStock), pass.Describe(TakeDiscard), wild.Describe(TakeDiscard), wild.Describe(PlaceWild(3))}
	if want := []string{"Draw from the stock", "Pass", "Take a 2 from the discards", "Put a Jack in slot 3"}; !slices.Equal(have, want) {
		t.Errorf("%q, want %q", have, want)
	}
}

func TestDealBuriesWildsOnlyIfItMust(t *testing.T) {
	s := newTable(t, "slots=3")
	for sizes, want := range map[string]bool{`"stock_size": 6, "discard_size": 40`: false, `"stock_size": 0, "discard_size": 46`: true} {
		v := readView(t, sizes+`, "layouts": [["A", "2", "none"], ["A", "none", "3"]]`)
		if err := s.Deal(s, v, 1); err != nil {
			t.Fatal(err)
		}
		checkCards(t, s)
		if s.discards.holdsAny(Jack.set()) != want {
			t.Errorf("%s: the discards are %v", sizes, s.discards.all())
		}
	}
}

func TestDealRefusesOtherTables(t *testing.T) {
	for rules, changes := range map[string]string{"players=3": "", "decks=2": "", "wilds=Q": "", "": `"decision": "none", "seat": 0`} {
		s := newTable(t, rules)
		if err := s.Deal(s, readView(t, changes), 1); !input.IsBad(err) {
			t.Errorf("%s%s gives %v", rules, changes, err)
		}
	}
	if s := newTable(t, ""); s.Deal(s, env.View(nil), 1) == nil {
		t.Error("a table was dealt from no view")
	}
}
