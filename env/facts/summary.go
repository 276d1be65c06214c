package facts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
)

// Summary is a vocabulary as a person wants to see it.
type Summary struct {
	View  []Entry `json:"view"`
	Moves []Entry `json:"moves"`
}

// Entry is the facts of one path. All the places of a list count as one, which is written [i].
type Entry struct {
	Path    string   `json:"path"`
	Amount  bool     `json:"amount"`             // it gives a number, a length, or true
	Values  []string `json:"values"`             // those that it has had, each of which is a name
	LeftOut string   `json:"left_out,omitempty"` // why it gives no facts
}

// Summary lists the paths of views, and those of moves.
func (v *Vocabulary) Summary() Summary { return Summary{v.View.entries(), v.Moves.entries()} }

var place = regexp.MustCompile(`"(\\.|[^"\\])*"|\[-?\d+\]`)

func anyPlace(path string) string {
	return place.ReplaceAllStringFunc(path, func(part string) string {
		if part[0] == '"' {
			return part
		}
		return "[i]"
	})
}

func (l *Lexicon) entries() []Entry {
	byPath := map[string]Entry{}
	for name := range l.Facts {
		path, rest := Split(name)
		path = anyPlace(path)
		e := byPath[path]
		if value, named := strings.CutPrefix(rest, "="); named {
			e.Values = append(e.Values, value)
		} else {
			e.Amount = true
		}
		byPath[path] = e
	}
	for name, p := range l.Paths {
		e, gives := byPath[anyPlace(name)]
		if p.Usual != "" {
			e.LeftOut = "it never changes"
		}
		e.LeftOut = cmp.Or(p.Ignored, e.LeftOut)
		if e.LeftOut != "" && !gives {
			byPath[anyPlace(name)] = e
		}
	}
	all := []Entry{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		e := byPath[path]
		e.Path = path
		e.Values = slices.Compact(slices.Sorted(slices.Values(e.Values)))
		all = append(all, e)
	}
	return all
}

// MovesDigest returns a short text that changes when a game lists other moves, or lists them in another order.
// It is "" for a game with an encoder, and for one whose moves differ each time, as IDs make them.
func MovesDigest(ctx context.Context, g env.Game) (string, error) {
	const games = 4
	if !g.Spec().SendsJSON() {
		return "", nil
	}
	var digests [2]string
	for i := range digests {
		decisions, err := Sample(ctx, []env.Game{g}, games)
		if err != nil {
			return "", err
		}
		hash := sha256.New()
		for _, d := range decisions {
			fmt.Fprintf(hash, "%s", d.Moves)
		}
		digests[i] = fmt.Sprintf("%.8x", hash.Sum(nil))
		if hosted, ok := g.(env.Hosted); ok && i == 0 { // so that another copy of its program gives the second
			busy := hosted.OpenTables(ctx, false)
			defer busy.Close()
			busy.Table(0, g).Reset(0)
			if err := busy.Sync(); err != nil {
				return "", err
			}
		}
	}
	if digests[0] != digests[1] {
		return "", nil
	}
	return digests[0], nil
}
