package traders

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/obs"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestImpossibleRulesAreRefusedByName(t *testing.T) {
	for _, c := range []struct {
		rules env.Rules
		want  string
	}{
		{env.Rules{"players": "7"}, "rule players"},
		{env.Rules{"cards.hodl": "-1"}, "rule cards.hodl"},
		{env.Rules{"cards.rug_pull": "2"}, "cards.rug_pull"},
		{env.Rules{"prices": "0"}, "rule prices"},
		{env.Rules{"prices.2": "0"}, "rule prices.2"},
		{env.Rules{"memes": "no", "cards.meme": "4"}, "rule cards.meme"},
		{env.Rules{"players": "6", "memes": "false", "cards.hodl": "2"}, "need 30 action, meme and reactive cards, but there are 29"},
		{env.Rules{"prices": "20"}, "at most 120"},
		{env.Rules{"cards.coin": "28"}, "there are 33 coins"},
		{env.Rules{"cards.coin": "0", "Cards.Stop-Loss": "0"}, "there are 0 coins"},
	} {
		if _, err := env.New("traders", c.rules); !input.IsBad(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want an error with %q", c.rules, err, c.want)
		}
	}
}

func randomGame(rng *rand.Rand) env.Game {
	for {
		rules := env.Rules{
			"players": strconv.Itoa(2 + rng.IntN(5)), "preset": presetNames[rng.IntN(2)], "memes": strconv.FormatBool(rng.IntN(2) == 0),
			"prices": strconv.Itoa(1 + rng.IntN(8)), "cards.coin": strconv.Itoa(rng.IntN(33)), "cards.stop_loss": strconv.Itoa(rng.IntN(12)),
		}
		for range rng.IntN(8) {
			rules["cards."+Card(1+rng.IntN(int(TaxRaid))).String()] = strconv.Itoa(rng.IntN(21))
		}
		if g, err := env.New("traders", rules); err == nil {
			return g
		}
	}
}

// playRandomly calls visit at each decision and at the end.
func playRandomly(t *testing.T, g env.Game, rng *rand.Rand, visit func(s scene)) {
	s := scene{g.NewState().(*state), t}
	for s.Reset(rng.Uint64()); s.Status() == env.Running; s.do(s.legal.Nth(rng.IntN(s.legal.Count()))) {
		visit(s)
	}
	visit(s)
}

func TestCardsAndCoinsAreConservedAndGamesEnd(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		g, decisions := randomGame(rng), 0
		playRandomly(t, g, rng, func(s scene) {
			r := s.game.rules
			cards := s.Spent.appendTo(slices.Clone(s.deck[:s.Deck]), Hodl, RugPull)
			coins, stopLosses := int(s.Pile), s.stopLosses.count()
			for seat, own := range s.private[:s.players] {
				cards = append(own.Hand.appendTo(cards, Hodl, RugPull), own.Drawn.First, own.Drawn.Second)
				coins, stopLosses = coins+int(s.seats[seat].Coins), stopLosses+int(own.StopLosses)
			}
			equal(t, "cards", countsOf(slices.DeleteFunc(cards, func(c Card) bool { return c == NoCard })...), r.Cards)
			equal(t, "plain coins", coins-stopLosses, int(r.PlainCoins))
			if s.Status() == env.Running {
				equal(t, "Stop Losses", stopLosses, int(r.StopLosses))
			}
			equal(t, "Stop Losses below the pile", uint64(s.stopLosses)>>s.Pile, 0)
			equal(t, "more turns than cards", int(s.Turns) > r.marketSize(), false)
			if decisions++; decisions > 10_000 {
				t.Fatalf("%s: no end", g.Spec().Rules)
			}
			if rng.IntN(10) == 0 {
				equal(t, g.Spec().Rules.String(), s.view(rng.IntN(s.players)).Validate(), nil)
			}
		})
	}
}

func TestRugChanceIsHowOftenItComes(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, preset := range presetNames {
		g := gametest.New(t, "traders", "preset="+preset)
		var off, variance float64
		for range 1500 {
			var lastDeck int8
			playRandomly(t, g, rng, func(s scene) {
				if s.Status() == env.Running && s.Deck != lastDeck {
					p, came := float64(s.view(0).RugChance(1)), s.deck[s.Deck-1] == RugPull
					equal(t, "a certainty was wrong", p == float64(obs.Flag(!came)), false)
					off, variance, lastDeck = off+float64(obs.Flag(came))-p, variance+p*(1-p), s.Deck
				}
			})
		}
		if math.Abs(off) > 4*math.Sqrt(variance) {
			t.Errorf("%s: it came %.0f times more than forecast, with a standard error of %.0f", preset, off, math.Sqrt(variance))
		}
	}
}

func TestValidateNamesTheField(t *testing.T) {
	s := scene{gametest.New(t, "traders").NewState().(*state), t}
	s.Reset(1)
	s.asks(0, DecideAction)
	for field, spoil := range map[string]func(v *View){
		"rules.players":   func(v *View) { v.Rules.Players = 9 },
		"rules.cards.fud": func(v *View) { v.Rules.Cards.FUD = 99 },
		"seats":           func(v *View) { v.Seats = v.Seats[:1] },
		"seat":            func(v *View) { v.Seat = 2 },
		"price":           func(v *View) { v.Price = 3 },
		"earlier_prices":  func(v *View) { v.EarlierPrices = []int8{4} },
		"seats[1].cash":   func(v *View) { v.Seats[1].Cash = 5 },
		"hand":            func(v *View) { v.Hand.Meme++ },
		"hand.airdrop":    func(v *View) { v.Hand.Airdrop++ },
		"spent.tax_raid":  func(v *View) { v.Spent.TaxRaid = 3 },
		"deck":            func(v *View) { v.Deck-- },
		"pile":            func(v *View) { v.Pile-- },
		"planted":         func(v *View) { v.Planted = 21 },
		"stop_losses":     func(v *View) { v.StopLosses = 1 },
		"known_cards":     func(v *View) { v.KnownCards = []Card{Swap} },
		"known_coins":     func(v *View) { v.KnownCoins = []Coin{Plain} },
		"drawn":           func(v *View) { v.Drawn.First = Price4 },
		"pending":         func(v *View) { v.Pending.Buy = 1 },
		"pending.sell":    func(v *View) { v.Stage = DecideReact },
		"hodl":            func(v *View) { v.Hodl = true },
		"decision":        func(v *View) { v.Decision = DecideTrade },
	} {
		v := s.view(0)
		spoil(v)
		if err := v.Validate(); !input.IsBad(err) || strings.TrimSuffix(strings.Fields(err.Error())[0], ":") != field {
			t.Errorf("with %s spoilt: %v", field, err)
		}
	}
}

func TestEveryLegalActionHasWordsOfItsOwn(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 20 {
		playRandomly(t, randomGame(rng), rng, func(s scene) {
			words := map[string]bool{}
			for a := range s.legal.All() {
				words[s.view(s.Seat()).Describe(a)] = true
			}
			equal(t, "descriptions", len(words), s.legal.Count())
		})
	}
}

func TestPlaythroughs(t *testing.T) {
	gametest.Playthrough(t, "standard", gametest.New(t, "traders"), 1)
	gametest.Playthrough(t, "classic", gametest.New(t, "traders", "preset=classic", "players=4"), 2)
}

func TestPage(t *testing.T) {
	const page = "../../docs/games/traders.md"
	gametest.Page(t, page, "traders")

	s := scene{gametest.New(t, "traders").NewState().(*state), t}
	s.Reset(1)
	data, err := json.Marshal(s.view(0))
	equal(t, "error", err, nil)
	gametest.Section(t, page, "traders view", fmt.Sprintf("```json\n%s\n```\n", strings.NewReplacer(`,"seat"`, ",\n \"seat\"", `,"spent"`, ",\n \"spent\"", `,"seats"`, ",\n \"seats\"", `,"hand"`, ",\n \"hand\"").Replace(string(data))))
}

func TestADealtTableHasOneSeatThatKnowsEachPlantedCoin(t *testing.T) {
	g := gametest.New(t, "traders", "players=4")
	table, dealt, view := g.NewState().(*state), g.NewState().(*state), g.NewView()
	var chance env.Rand
	knownByOthers := 0
	for seed := range uint64(20) {
		for table.Reset(seed); table.Status() == env.Running; {
			table.Look(view, table.Seat())
			if err := g.(env.Dealer).Deal(dealt, view, seed); err != nil {
				t.Fatal(err)
			}
			var known coinSet
			knowers := 0
			for _, coins := range dealt.known {
				known |= coins
				knowers += coins.count()
			}
			if known != 1<<dealt.Planted-1 || knowers != int(dealt.Planted) {
				t.Fatalf("%d coins are planted, and the seats know %b", dealt.Planted, dealt.known)
			}
			knownByOthers += knowers - dealt.known[table.Seat()].count()
			if err := table.Step(table.legal.Nth(chance.IntN(table.legal.Count()))); err != nil {
				t.Fatal(err)
			}
		}
	}
	if knownByOthers == 0 {
		t.Error("no other seat ever knew a coin")
	}
}
