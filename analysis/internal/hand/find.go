package hand

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Find looks through some games of random play for the seat's own cards. They are at the path that the text
// gives, or ends in, like "tableau" or "players.me.hand[].rank", and it is an error if they are not.
// With no text they are in a field named hand, and a game that has none gets nil.
func Find(ctx context.Context, g env.Game, text string) (*Reader, error) {
	views, err := sampleViews(ctx, g)
	if err != nil {
		return nil, err
	}
	reader := choose(views, text)
	if reader == nil && text != "" {
		return nil, input.Errorf("no view of %s has cards at %s; %s", g.Spec().ID, input.Quote(text), advice(views))
	}
	return reader, nil
}

// choose returns the reader of the likeliest path, or nil.
func choose(views []sampledView, text string) *Reader {
	path, namedBy, _ := strings.Cut(text, "[].")
	path = strings.TrimSuffix(path, "[]")
	all := candidates(views, func(p Path, value any) bool {
		if text == "" {
			isHand := p.endsIn("hand") || p.isOwnPartOf("hand", value) || p.isOwnPartOf("hands", value)
			return isHand && !slices.ContainsFunc(p, Step.isAnothers)
		}
		return p.endsIn(path) || p.isOwnPartOf(path, value)
	})
	var best *Reader
	most := 0.0
	for _, c := range all {
		if slices.ContainsFunc(all, c.holds) {
			continue
		}
		r := Reader{Path: c.path, NamedBy: namedBy, Counts: c.holdsCounts()}
		merit := c.merit(r)
		if merit > most && (text != "" || c.looksLikeAHand(r)) {
			best, most = &r, merit
		}
	}
	return best
}

// isOwnPartOf reports whether the path leads to the seat's entry in what the text names, as "hands.me" does.
func (p Path) isOwnPartOf(text string, value any) bool {
	last := len(p) - 1
	_, isList := value.([]any)
	ofEachSeat := strings.HasSuffix(text, "hands") || isList && !p[last].InList // or else it is one card
	return ofEachSeat && (p[last].isOwn() || p[last].Key == "0") && p[:last].endsIn(text)
}

// advice names the places that could be meant.
func advice(views []sampledView) string {
	const mostListed = 20
	holdsCards := func(p Path, value any) bool {
		numbered := slices.ContainsFunc(p, func(s Step) bool { return s.InList && !s.BySeat })
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		return !numbered && (len(list) > 0 || len(object) > 0 && countOf[float64](object) == len(object))
	}
	var paths []string
	for _, c := range candidates(views, holdsCards) {
		paths = append(paths, input.Quote(c.path.String()))
	}
	if len(paths) == 0 {
		return "it has no lists or counts"
	}
	return "it has lists or counts at " + strings.Join(paths[:min(len(paths), mostListed)], ", ")
}

// candidate is a path, and what the views had there.
type candidate struct {
	path  Path
	found []sampledView
}

// candidates returns the paths that are wanted, the shortest first.
func candidates(views []sampledView, wanted func(Path, any) bool) []candidate {
	byPath := map[string]candidate{}
	for _, v := range views {
		Path{}.walk(v.value, v.seat, func(p Path, value any) {
			if wanted(p, value) {
				key := p.String()
				byPath[key] = candidate{p, append(byPath[key].found, sampledView{v.seat, v.opening, value})}
			}
		})
	}
	var all []candidate
	for _, key := range slices.Sorted(maps.Keys(byPath)) {
		all = append(all, byPath[key])
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return len(a.path) - len(b.path) })
	return all
}

// holds reports whether the other is one seat's part of this.
func (c candidate) holds(other candidate) bool {
	return slices.Equal(c.path, other.path[:len(other.path)-1])
}

// merit is highest for the seat's own hand. That shows every seat many different cards, where another's shows
// their backs. If all hands lie open, the path must tell.
func (c candidate) merit(r Reader) float64 {
	seen := map[int]Hand{} // by seat
	for _, v := range c.found {
		if seen[v.seat] == nil {
			seen[v.seat] = Hand{}
		}
		maps.Copy(seen[v.seat], r.cards(v.value))
	}
	fewest, all := math.MaxInt, 0
	for _, cards := range seen {
		fewest, all = min(fewest, len(cards)), all+len(cards)
	}
	merit := float64(fewest) + float64(all)/1000 // the sum only breaks a tie
	if len(c.path) == 1 || slices.ContainsFunc(c.path, Step.isOwn) {
		return 1.5 * merit
	}
	return merit
}

// looksLikeAHand is false for a number, which counts cards or rounds, and for a single card that is only
// held in passing.
func (c candidate) looksLikeAHand(r Reader) bool {
	return !slices.ContainsFunc(c.found, func(v sampledView) bool {
		_, isNumber := v.value.(float64)
		_, isText := v.value.(string)
		return isNumber || isText && r.name(v.value) == ""
	})
}

// holdsCounts tells a count for each kind from cards that are numbers. Such a list never changes its length,
// and at the start of a game it adds up to the size of a hand, whatever was dealt.
func (c candidate) holdsCounts() bool {
	lengths, sums := map[int]bool{}, map[int]int{}
	openings := 0
	for _, v := range c.found {
		list, _ := v.value.([]any)
		lengths[len(list)] = true
		sum := 0
		for _, item := range list {
			copies, ok := count(item)
			if !ok {
				return false
			}
			sum += copies
		}
		if v.opening {
			sums[sum]++
			openings++
		}
	}
	return len(lengths) == 1 && !lengths[0] && openings > 0 &&
		4*slices.Max(slices.Collect(maps.Values(sums))) >= 3*openings // a forced move may come first
}

// sampledView is the JSON that a seat saw at a decision, or a part of that.
type sampledView struct {
	seat    int
	opening bool // no move had been made
	value   any
}

// sampler is a script of random games, which keeps some of their views.
type sampler struct {
	env.RandomPlay
	views []sampledView
}

func sampleViews(ctx context.Context, g env.Game) ([]sampledView, error) {
	const tables, games = 8, 24
	var s sampler
	var dealt uint64
	s.Next = func(t *env.Table) (more bool, _ error) {
		dealt++
		t.Chance.Seed(dealt)
		return dealt <= games, nil
	}
	s.Ended = func(*env.Table) error { return nil }
	err := env.NewDriver(g, tables).Run(ctx, &s)
	return s.views, err
}

func (s *sampler) Decide(ctx context.Context, t *env.Table) error {
	const early, every, mostMoves = 4, 11, 200
	moves := len(t.Moves)
	if moves > mostMoves {
		t.Leave()
		return nil
	}
	if moves < early || moves%every == 0 {
		v := sampledView{seat: t.Seat, opening: moves == 0}
		data, err := json.Marshal(env.Content(t.View))
		if err == nil {
			err = json.Unmarshal(data, &v.value)
		}
		if err != nil {
			return err
		}
		s.views = append(s.views, v)
	}
	return s.RandomPlay.Decide(ctx, t)
}
