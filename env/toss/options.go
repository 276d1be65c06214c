package toss

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
	"github.com/trashgym/trashgym/internal/input"
)

const (
	players  = 2
	maxCount = 10 // of one kind, for each player
)

// Rules holds the options in force.
type Rules struct {
	Players int           `json:"players"`
	Pieces  ByPiece[Kind] `json:"pieces"`
	Rim     float64       `json:"rim"` // the share of the misses that bounce off the rim
}

// Kind is the rules for one kind of piece.
type Kind struct {
	Count    int     `json:"count"`     // how many each player starts with
	OnTarget ByLane  `json:"on_target"` // the chance to score, if it is not batted away
	Batted   float64 `json:"batted"`    // the chance to be batted away in a guarded lane
}

// Scores returns the chance that a throw scores.
func (k Kind) Scores(aim, guard Lane) float64 {
	if aim == guard {
		return (1 - k.Batted) * k.OnTarget.Of(aim)
	}
	return k.OnTarget.Of(aim)
}

var defaults = Rules{
	Players: players,
	Pieces: ByPiece[Kind]{
		Paper:  Kind{2, ByLane{0.45, 0.65, 0.45}, 0.90},
		Bottle: Kind{2, ByLane{0.55, 0.75, 0.55}, 0.75},
		Can:    Kind{2, ByLane{0.60, 0.85, 0.60}, 0.60},
	},
	Rim: 0.3,
}

func readRules(o *env.Options) Rules {
	r := defaults
	o.Int("players", players, players, players, "the number of seats")
	for p := Paper; p <= Can; p++ {
		k, name := r.Pieces.Of(p), p.String()
		k.Count = o.Int(name+".count", k.Count, 0, maxCount, "how many each player has")
		o.Var(env.Option{
			Name: name + ".on_target", Default: k.OnTarget.format(), Values: "three chances, or one for all lanes",
			Help: "its chance to score on the left, in the centre and on the right, unless it is batted away",
		}, k.OnTarget.parse)
		k.Batted = o.Float(name+".batted", k.Batted, 0, 1, "its chance to be batted away in a guarded lane")
	}
	r.Rim = o.Float("rim", r.Rim, 0, 1, "the share of the misses that bounce off the rim, which only shows in the events")
	return r
}

func (b ByLane) format() string {
	return strings.Join([]string{input.FormatFloat(b.Left), input.FormatFloat(b.Centre), input.FormatFloat(b.Right)}, ",")
}

func (b *ByLane) parse(text string) (canonical string, err error) {
	items := input.List(text)
	if len(items) != 1 && len(items) != NumLanes {
		return "", fmt.Errorf("%s has %d values; give three (left, centre, right) or one for all", input.Quote(text), len(items))
	}
	for i, chance := range []*float64{&b.Left, &b.Centre, &b.Right} {
		if *chance, err = input.Float(items[i%len(items)], 0, 1); err != nil {
			return "", err
		}
	}
	return b.format(), nil
}

// stock returns what each player starts with.
func (r *Rules) stock() ByPiece[int] {
	return ByPiece[int]{r.Pieces.Paper.Count, r.Pieces.Bottle.Count, r.Pieces.Can.Count}
}

func total(b ByPiece[int]) int { return b.Paper + b.Bottle + b.Can }

func (r *Rules) validate() error {
	return check.That(total(r.stock()) > 0, "paper.count, bottle.count and can.count are all 0; there must be a piece to throw")
}
