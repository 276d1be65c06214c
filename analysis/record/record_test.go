package record

import (
	"encoding/binary"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	_ "github.com/trashgym/trashgym/agents" // every game
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	_ "github.com/trashgym/trashgym/internal/testkit/pairtest"
)

// sample records a short match of random play.
func sample(t testing.TB, game string, games int) string {
	g, err := env.New(game, nil)
	if err != nil {
		t.Fatal(err)
	}
	random := arena.Entrant{Name: "Zoë", New: func() (env.Agent, error) { return bots.New(game, "random") }}
	latin1 := arena.Entrant{Name: "Zo\xeb", New: random.New}
	var text strings.Builder
	_, err = Play(t.Context(), &text, arena.Match{Game: g, Entrants: []arena.Entrant{random, latin1}, Games: games, Seed: 1<<64 - 1})
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// read is Read of a record that is in no file.
func read(t testing.TB, text string) (_ Summary, games []Game, _ error) {
	r := reader{tables: map[string]env.Game{}, visit: func(g Game) error {
		games = append(games, g)
		return nil
	}}
	err := r.readRecord(t.Context(), "games.jsonl", strings.NewReader(text))
	return r.summary, games, err
}

func TestEveryGameRoundTrips(t *testing.T) {
	for _, d := range env.Definitions() {
		if r, games, err := read(t, sample(t, d.ID, 100)); err != nil || r.Games != 100 || len(games) != 100 || r.Seed != 1<<64-1 {
			t.Errorf("%s: %+v, %v", d.ID, r, err)
		}
	}
}

func TestPartnersAreRecordedTogether(t *testing.T) {
	clean := sample(t, "pairs", 2)
	for _, seating := range []string{"[0,0,1,1]", "[0,0,0,0]", "[0,1,2,1]", "[0,1]", "[2,1,2,1]"} {
		if _, _, err := read(t, strings.Replace(clean, "[0,1,0,1]", seating, 1)); !input.IsBad(err) || !strings.Contains(err.Error(), "the seating of game") {
			t.Errorf("%s: %v", seating, err)
		}
	}
}

func TestVersion1StaysReadable(t *testing.T) {
	text, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	if r, _, err := read(t, string(text)); err != nil || r.Games != 4 || r.Game != "kuhn" {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestSavedAgain(t *testing.T) {
	clean := sample(t, "trash", 4)
	_, want, _ := read(t, clean)
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+clean)))
	for name, text := range map[string]string{
		"BOM":           "\ufeff" + clean,
		"CRLF":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":        string(wide),
		"blank lines":   "\n" + strings.ReplaceAll(clean, "\n", "  \n\n"),
		"no last break": strings.TrimSpace(clean),
		"spacing":       strings.NewReplacer(`":`, `": `, "ë", `\u00eb`, `"shares":[1,`, `"shares":[1.0,`).Replace(clean),
	} {
		if _, have, err := read(t, text); err != nil || !reflect.DeepEqual(have, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for want, text := range map[string]string{
		"UTF-16 without a byte-order mark": string(wide[2:]),
		"not UTF-8":                        strings.ReplaceAll(clean, "ë", "\xeb"),
		"no-break space":                   strings.ReplaceAll(clean, `":`, "\":\u00a0"),
	} {
		if _, _, err := read(t, text); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	clean := sample(t, "trash", 2)
	for end := len(`{"format":"trashgym-record"`); end < len(clean)-1; end++ {
		if _, _, err := read(t, clean[:end]); !input.IsBad(err) || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut at byte %d: %v", end, err)
		}
	}
}

func TestFaultsAreToldApart(t *testing.T) {
	clean := sample(t, "traders", 4)
	for _, c := range [][3]string{
		{`(?s).*`, "", "empty"},
		{`^.*\n`, "", "not a record"},
		{`"format_version":2,.*`, `"format_version":3,"rules":7}`, "format version 3"},
		{`"rules_version":\d+`, `"rules_version":99`, "version 99 of the rules of traders"},
		{`"game":"traders"`, `"game":"chess"`, `"chess" is not known`},
		{`"Zoë",`, `"Bob",`, "altered: line 6: its checksum"},
		{`"Zoë",`, ``, "1 agents for 2 players"},
		{`\{"game":2,.*\n`, "", "altered: line 3: game 3 stands where game 2 should"},
		{`\{"game":4,.*\n`, "", "it counts 4 games, but there are 3"},
		{`"seating":\[0,1\]`, `"seating":[0,7]`, "seating"},
		{`"actions":\[\d+`, `"actions":[999`, "action 999 is not legal at decision 1 of game 1"},
		{`,\d+\],"rewards"`, `],"rewards"`, "game 1 is not over"},
		{`"turns":`, `"turns":1`, "game 1 does not end as written"},
		{`"turns":\d+`, `"turns":"many"`, `field "turns" cannot hold this string`},
		{`"truncated":false\}`, ``, "line 2: it is not one whole JSON object"},
		{`(?s).*`, "$0$0", "after the record's end"},
		{`\{"game":3,`, strings.Repeat(" ", maxLine) + "$0", "line 4 is too long"},
	} {
		_, _, err := read(t, regexp.MustCompile(c[0]).ReplaceAllString(clean, c[1]))
		if !input.IsBad(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("changing %s gave %v, want %q", c[0], err, c[2])
		}
	}
}

func TestReplayKeepsSecretsFromASeat(t *testing.T) {
	_, games, err := read(t, sample(t, "traders", 2))
	if err != nil {
		t.Fatal(err)
	}
	tell := func(seat int) (events []env.Event, decisions [2]int) {
		steps, err := games[0].Replay(seat)
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range steps {
			if events = append(events, step.Events...); step.Decision != nil {
				decisions[step.Decision.Seat]++
			}
		}
		return events, decisions
	}
	all, both := tell(env.NoSeat)
	seen, own := tell(1)
	if both[0]+both[1] != len(games[0].Actions) || own != [2]int{0, both[1]} || len(seen) == 0 || reflect.DeepEqual(all, seen) {
		t.Errorf("all: %d events and decisions %v; seat 1: %d events and decisions %v", len(all), both, len(seen), own)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(sample(f, "trash", 2)))
	f.Add([]byte(sample(f, "traders", 2)))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, games, err := read(t, string(data))
		if err != nil {
			if !input.IsBad(err) {
				t.Errorf("not marked as bad input: %v", err)
			}
			return
		}
		for _, g := range games {
			if _, err := g.Replay(env.NoSeat); err != nil {
				t.Errorf("a checked game does not replay: %v", err)
			}
		}
	})
}
