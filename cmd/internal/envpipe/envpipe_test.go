package envpipe

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/pairtest"
)

// frame spells a request. The numbers are a table and its argument, in turn.
func frame(op operation, numbers ...uint64) []byte {
	b := le.AppendUint32(le.AppendUint32(nil, uint32(op)), uint32(len(numbers)/2))
	for _, n := range numbers {
		b = le.AppendUint64(b, n)
	}
	return b
}

type answer struct {
	kind replyKind
	body []byte
}

// talk sends all the frames, and cuts what comes back into replies.
func talk(t testing.TB, c Config, frames ...[]byte) (replies []answer, err error) {
	t.Helper()
	var out bytes.Buffer
	err = Serve(t.Context(), c, bytes.NewReader(slices.Concat(frames...)), &out)
	line, rest, _ := bytes.Cut(out.Bytes(), []byte("\n"))
	if !bytes.HasPrefix(line, []byte(`{"protocol":"trashgym-env","protocol_version":1,`)) || !json.Valid(line) {
		t.Fatalf("the greeting is %q (%v)", line, err)
	}
	for len(rest) > 0 {
		end := headerSize + int(le.Uint32(rest[4:]))
		replies, rest = append(replies, answer{replyKind(le.Uint32(rest)), rest[headerSize:end]}), rest[end:]
	}
	return replies, err
}

func mustTalk(t *testing.T, c Config, frames ...[]byte) []answer {
	t.Helper()
	replies, err := talk(t, c, frames...)
	if err != nil || len(replies) != len(frames) {
		t.Fatalf("%d replies to %d requests: %v", len(replies), len(frames), err)
	}
	return replies
}

// row is one table as one seat finds it.
type row struct {
	rewards     []float64
	observation []float32
	seat        int
	status      status
	mask        env.Mask
}

// spell writes the body for these rows as docs/env-protocol.md lays it out, apart from reply.writeRows.
func spell(spec env.Spec, rows ...row) []byte {
	var rewards, observations, seats, statuses, masks []byte
	for _, w := range rows {
		mask := make([]bool, len(spec.Actions))
		w.mask.Bools(mask)
		rewards, _ = binary.Append(rewards, le, w.rewards)
		observations, _ = binary.Append(observations, le, w.observation)
		seats, _ = binary.Append(seats, le, int32(w.seat))
		statuses = append(statuses, byte(w.status))
		masks, _ = binary.Append(masks, le, mask)
	}
	return slices.Concat(rewards, observations, seats, statuses, masks)
}

func rowOf(s *env.TimeStep) row {
	w := row{slices.Clone(s.Rewards), slices.Clone(s.Observation), s.Seat, 0, s.Mask}
	if s.Terminated {
		w.status = 1
	} else if s.Truncated {
		w.status = 2
	}
	return w
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func against(g env.Game, name string) Config {
	opponent := must(must(agents.Open(name)).Entrant(g))
	return Config{Game: g, Opponents: slices.Repeat([]arena.Entrant{opponent}, g.Spec().Sides()-1), Seat: env.NoSeat, ForfeitCost: 1}
}

func firstIllegal(m env.Mask) (a uint64) {
	for m.Has(env.Action(a)) {
		a++
	}
	return a
}

func TestRowsAreThoseOfEnv(t *testing.T) {
	games := []env.Game{gametest.New(t, "war", "max_turns=5", "players=3")}
	for _, d := range env.Definitions() {
		games = append(games, gametest.New(t, d.ID))
	}
	statuses := map[status]bool{}
	for _, g := range games {
		c := against(g, "random")
		opponents := slices.Repeat([]env.Agent{must(c.Opponents[0].New())}, len(c.Opponents))
		tables, rows := []uint64{maxTables - 1, 3}, make([]row, 2)
		envs := []*env.Env{must(env.NewSeatEnv(g, env.NoSeat, opponents...)), must(env.NewSeatEnv(g, env.NoSeat, opponents...))}
		rng := rand.New(rand.NewPCG(1, 2))
		var frames, want [][]byte
		for range 300 {
			op, numbers := opStep, []uint64{}
			if rows[0].mask.Count() == 0 || rows[1].mask.Count() == 0 {
				op = opReset
			}
			for i, e := range envs {
				argument := rng.Uint64()
				if op == opReset {
					rows[i] = rowOf(must(e.Reset(argument)))
				} else {
					argument = uint64(rows[i].mask.Nth(rng.IntN(rows[i].mask.Count())))
					rows[i] = rowOf(must(e.Step(env.Action(argument))))
				}
				numbers, statuses[rows[i].status] = append(numbers, tables[i], argument), true
			}
			frames, want = append(frames, frame(op, numbers...)), append(want, spell(g.Spec(), rows...))
		}
		for i, got := range mustTalk(t, c, frames...) {
			if got.kind != replyRows || !bytes.Equal(got.body, want[i]) {
				t.Fatalf("%s: reply %d differs from env.Env", g.Spec().ID, i)
			}
		}
	}
	if len(statuses) != 3 {
		t.Errorf("only the statuses %v came up", statuses)
	}
}

func TestForfeitLookAndDescribe(t *testing.T) {
	g := gametest.New(t, "war", "players=3")
	spec, e, view := g.Spec(), env.NewEnv(g), g.NewView()
	start := rowOf(must(e.Reset(7)))
	lost := row{[]float64{2, 2, 2}, start.observation, start.seat, 3, env.Mask{}}
	lost.rewards[start.seat] = -4
	other := row{lost.rewards, make([]float32, spec.ObservationSize()), (start.seat + 1) % 3, 3, env.Mask{}}
	e.Look(view, other.seat)
	if view.Encode(other.observation); slices.Equal(other.observation, start.observation) {
		t.Fatal("Env.Look gives another seat the observation of the one that decides")
	}

	got := mustTalk(t, Config{Game: g, ForfeitCost: 4},
		frame(opReset, 0, 7), frame(opCopy, 1, 0), frame(opStep, 0, firstIllegal(start.mask)), frame(opCopy, 2, 0),
		frame(opLook, 2, uint64(other.seat)), frame(opCopy, 0, 1), frame(opReset, 2, 7), frame(opDescribe, 0, uint64(other.seat)))
	for i, want := range []row{start, start, lost, lost, other, start, start} {
		if !bytes.Equal(got[i].body, spell(spec, want)) {
			t.Errorf("reply %d is not the row with seat %d and status %d", i, want.seat, want.status)
		}
	}
	if want := must(json.Marshal([]description{{view, view.String()}})); got[7].kind != replyJSON || !bytes.Equal(got[7].body, want) {
		t.Errorf("the description is %s, want %s", got[7].body, want)
	}
}

func TestTheCallerPlaysAWholeTeam(t *testing.T) {
	g, fold := gametest.New(t, "pairs", "players=5"), uint64(pairtest.Fold)
	c := against(g, "expert")
	c.Seat = 4
	got := mustTalk(t, c, frame(opReset, 0, 7), frame(opStep, 0, fold), frame(opStep, 0, fold))
	rewards := make([]float64, 5)
	must(binary.Decode(got[2].body, le, rewards))
	if !slices.Equal(rewards, []float64{0.25, 0.125, -0.25, 0.125, -0.25}) {
		t.Errorf("two folds beside two teams of experts give %v", rewards)
	}
	for i, want := range []uint32{2, 4} {
		if seat := le.Uint32(got[i].body[8*5+4*g.Spec().ObservationSize():]); seat != want {
			t.Errorf("decision %d is seat %d's, want %d", i, seat, want)
		}
	}
	if lost := must(must(newSession(c, nil, nil)).forfeitRewards(4)); !slices.Equal(lost, []float64{1, 0.5, -1, 0.5, -1}) {
		t.Errorf("a forfeit gives %v", lost)
	}
}

func TestARefusedRequestChangesNothing(t *testing.T) {
	g := gametest.New(t, "war")
	mask := must(env.NewEnv(g).Reset(7)).Mask
	legal, minusOne := uint64(mask.Nth(0)), ^uint64(0)
	for _, c := range []struct {
		request       []byte
		code, message string
	}{
		{frame(opStep, 0, legal, 1, firstIllegal(mask)), illegalAction, "table 1: seat 0 cannot choose action"},
		{frame(opStep, 0, legal, 1, minusOne), badRequest, "there is no action -1"},
		{frame(opStep, 0, legal, 0, legal), badRequest, "twice"},
		{frame(opStep, 0, legal, 2, legal), needsReset, "table 2 has no game"},
		{frame(opReset, 0, 1, maxTables, 1), badRequest, "the tables are 0 to 65535"},
		{frame(opCopy, 0, 2), needsReset, "table 2 has no game"},
		{frame(opCopy, 0, minusOne), needsReset, "has no game"},
		{frame(opCopy, 0, 0), badRequest, "onto itself"},
		{frame(opLook, 0, 2), badRequest, "the seats are 0 to 1"},
		{frame(opDescribe, 2, 0), needsReset, "table 2 has no game"},
	} {
		got := mustTalk(t, Config{Game: g, RefuseIllegal: true}, frame(opReset, 0, 7, 1, 7), c.request, frame(opLook, 0, 0, 1, 0))
		var no refusal
		if err := json.Unmarshal(got[1].body, &no); err != nil || got[1].kind != replyRefusal || no.Code != c.code || !strings.Contains(no.Message, c.message) {
			t.Errorf("the reply is %+v, want %s with %q", no, c.code, c.message)
		}
		if !reflect.DeepEqual(got[0], got[2]) {
			t.Errorf("%q: a table moved", c.message)
		}
	}
}

func TestBrokenFramesEndTheConversation(t *testing.T) {
	for want, request := range map[string][]byte{
		"has operation 0":                   frame(0),
		"protocol version 1 has 1 to 7":     []byte("reset 0 7\n"),
		"16385 entries; the limit is 16384": le.AppendUint32(frame(opReset)[:4], maxEntries+1),
		"in the middle of a request":        frame(opReset, 0, 1)[:headerSize],
		"the input ends":                    frame(opReset)[:3],
	} {
		if _, err := talk(t, Config{Game: gametest.New(t, "toss")}, request); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want bad input with %q", err, want)
		}
	}
}

// quitter is an opponent that fails, and counts how often it is closed.
type quitter struct{ closed int }

func (*quitter) Act(context.Context, env.View, *rand.Rand) (env.Action, error) {
	return 0, errors.New("no move")
}

func (q *quitter) Close() error { q.closed++; return nil }

func TestOpponentsAreClosedHoweverItEnds(t *testing.T) {
	q := new(quitter)
	opponent := arena.Entrant{Name: "quitter", New: func() (env.Agent, error) { return q, nil }}
	c := Config{Game: gametest.New(t, "war", "players=3"), Opponents: []arena.Entrant{opponent, opponent}, Seat: 2}
	if _, err := talk(t, c, frame(opReset, 5, 7)); err == nil || !strings.Contains(err.Error(), "table 5: agent \"quitter\" in seat 0: no move") || q.closed != 1 {
		t.Errorf("after a failure: %v, and closed %d times", err, q.closed)
	}

	ctx, interrupt := context.WithCancel(t.Context())
	silent, caller := io.Pipe()
	t.Cleanup(func() { _ = caller.Close() })
	go func() {
		_, _ = caller.Write([]byte{1}) // returns once Serve is reading
		interrupt()
	}()
	if err := Serve(ctx, c, silent, io.Discard); !errors.Is(err, context.Canceled) || q.closed != 2 {
		t.Errorf("after an interrupt: %v, and closed %d times", err, q.closed)
	}
}

// FuzzServe sends the bytes as they are, and also as well-framed requests of three bytes an entry,
// which reach into the games.
func FuzzServe(f *testing.F) {
	var configs []Config
	for _, d := range env.Definitions() {
		g := gametest.New(f, d.ID)
		configs = append(configs, against(g, "random"), Config{Game: g, RefuseIllegal: true})
	}
	f.Add(uint8(0), slices.Concat(frame(opReset, 0, 1), frame(opStep, 0, 1), frame(opCopy, 1, 0), frame(opDescribe, 1, 1)))
	for i := range configs {
		f.Add(uint8(i), []byte{0, 0, 9, 2, 1, 0, 1, 0, 1, 1, 0, 2, 3, 1, 1, 2, 0, 1, 4, 0, 0})
	}
	f.Fuzz(func(t *testing.T, game uint8, data []byte) {
		c := configs[int(game)%len(configs)]
		if _, err := talk(t, c, data); err != nil && !input.IsBad(err) {
			t.Fatal(err)
		}
		var frames [][]byte
		for len(data) >= 3 {
			op, numbers := opReset+operation(data[0]%5), []uint64{}
			for n := data[0] / 64; len(data) >= 3 && len(numbers) <= 2*int(n); data = data[3:] {
				numbers = append(numbers, uint64(data[1]%4), uint64(int8(data[2])))
			}
			frames = append(frames, frame(op, numbers...))
		}
		for i, got := range mustTalk(t, c, frames...) {
			spec := c.Game.Spec()
			size := (len(frames[i]) - headerSize) / entrySize * (8*spec.Players + 4*spec.ObservationSize() + 5 + len(spec.Actions))
			if got.kind == replyRows && len(got.body) != size || got.kind != replyRows && !json.Valid(got.body) {
				t.Fatalf("reply %d, of kind %d, is %q", i, got.kind, got.body)
			}
		}
	})
}

// BenchmarkStep is the program's part of a step of war against the random bot, without the pipe.
func BenchmarkStep(b *testing.B) {
	c := against(gametest.New(b, "war"), "random")
	s, rng := must(newSession(c, []env.Agent{must(c.Opponents[0].New())}, nil)), rand.New(rand.NewPCG(1, 2))
	r := request{op: opReset, entries: []entry{{}}}
	for b.Loop() {
		if err := s.answer(b.Context(), &r); err != nil {
			b.Fatal(err)
		}
		r.op, r.entries[0].argument = opReset, rng.Uint64()
		if mask := s.vector.Env(0).TimeStep().Mask; mask.Count() > 0 {
			r.op, r.entries[0].argument = opStep, uint64(mask.Nth(rng.IntN(mask.Count())))
		}
	}
}
