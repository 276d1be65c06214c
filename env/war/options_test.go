package war

import (
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestDeckSpellings(t *testing.T) {
	const want = "trash_2, 20, 0; mace_any, 1, 0; mace_any, 3, 2"
	for _, deck := range []string{
		want,
		"Mace Any,3,2;TRASH-2,2e1;mace_any,1,0;repair,0,2;",
		"[trash 2, 20, 0]\r\n['mace any', 1, 0]\r\n\r\n[\"mace any\", 3, 2]\r\n",
		"copies=20, card=trash2; torches=2, Card=mace any, copies=3; {card: mace_any, copies: 1}",
	} {
		if have := gametest.New(t, "war", "deck="+deck).Spec().Rules["deck"]; have != want {
			t.Errorf("%q resolves to %q", deck, have)
		}
	}
}

func TestStandardDeck(t *testing.T) {
	const typed = "repair,4,2; trash 1,18; trash 2,18; trash 3,12; mace left,4; mace right,4; mace back,4,2; mace any,3,1;" +
		"shield 1,3,1; shield 2,4,0; shield 3,4,2; deflect,6,2; catapult,5; burn 1,2,1; burn 2,3,1; burn 3,3,2"
	g := gametest.New(t, "war", "deck="+typed).(*game)
	if g.spec.Rules["deck"] != "standard" || g.fullDeck.n != 97 {
		t.Errorf("the deck is %q, with %d cards", g.spec.Rules["deck"], g.fullDeck.n)
	}
}

func TestImpossibleDecks(t *testing.T) {
	for deck, want := range map[string]string{
		"":                                "deck has 0 cards",
		"trash 1,9":                       "2 players need at least 10",
		"trash 1,99;trash 2,99;repair,53": "the limit is 250",
		"trash 3,1;repair,20":             "takes 4 to fell a wall",
		"trash 1,20;shild 2,3":            `row 2, "shild 2,3": card "shild 2" is not known; the nearest is "shield_2"`,
		"trash 1,-1":                      `copies "-1" is out of range`,
		"trash 1,20,4":                    `torches "4" is out of range`,
		"trash 1":                         "needs a card and its copies",
		"trash 1,20,0,trash 2,20,0":       "semicolon between rows",
		"trash 1,20;trash 1,5":            "same card and torches",
		"card=trash 1,copy=20":            `column "copy" is not known`,
		"copies=3,20":                     "copies is given twice",
	} {
		_, err := env.New("war", env.Rules{"deck": deck})
		if !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("deck %q gives %v, want %q", deck, err, want)
		}
	}
}
