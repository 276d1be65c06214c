package war

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/actionset"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// View is all that one seat knows. Seats and walls are numbered from 0.
//
// It says whose turn it is, but not which decision that player is at, which would show whether
// they could mend.
type View struct {
	Rules    Rules    `json:"rules"`
	Seat     int      `json:"seat"`     // whose view this is
	Decision Decision `json:"decision"` // what this seat is asked
	Active   int      `json:"active"`   // whose turn it is; -1 once the game is over
	Turns    int      `json:"turns"`    // started so far
	Hand     []Card   `json:"hand"`
	Seats    []Seat   `json:"seats"`
	// Attacks is the queue. The first attack is being defended, and so is its first piece.
	// It is empty from Mend on.
	Attacks []Attack `json:"attacks"`
	// Loaded is the Trash that the active player is about to aim: a throw, a volley or a maced piece.
	Loaded []Card `json:"loaded"`
	// Reach is the one seat that a maced piece can be aimed at, or else -1.
	Reach      int    `json:"reach"`
	BurnLeft   int    `json:"burn_left"` // of the Burn being played
	Burnt      bool   `json:"burnt"`     // whether that Burn has burnt a piece yet
	TorchPhase int    `json:"torch_phase"`
	DrawPile   int    `json:"draw_pile"` // its size
	Recycle    []int8 `json:"recycle"`   // how many copies of each row of the deck it holds
	Torched    []int8 `json:"torched"`   // likewise

	legal actionset.Set // as the table found them; 0 in a view from JSON

	// What the slices refer to after Look.
	board   board
	hand    stack
	seats   [MaxPlayers]Seat
	attacks [MaxVolley]Attack
}

// Seat is what everyone sees of a player.
type Seat struct {
	Cards int            `json:"cards"` // in hand
	Walls [NumWalls]Wall `json:"walls"`
	Tells Tells          `json:"tells"`
}

// wallsStanding is 0 for a player who is out.
func (s *Seat) wallsStanding() (n int) {
	for i := range s.Walls {
		n += packed.Bit(!s.Walls[i].Fallen)
	}
	return n
}

// Wall is a wall and the Trash on it.
type Wall struct {
	Fallen bool   `json:"fallen"`
	Damage int8   `json:"damage"` // the sum of the pieces, of which a fallen wall has none
	Pieces []Card `json:"pieces"`
}

// Attack is Trash on its way to a wall.
type Attack struct {
	Sender int    `json:"sender"`
	Target int    `json:"target"`
	Wall   int    `json:"wall"`
	Pieces []Card `json:"pieces"` // those still to be defended, highest damage first
}

func (s *state) Look(dst env.View, seat int) {
	v := dst.(*View)
	v.Rules = s.rules
	v.Seat, v.Decision, v.legal, v.Active, v.Turns = seat, NoDecision, 0, s.active, s.turns
	if seat == s.active {
		v.Decision, v.legal = s.decision, s.legal
	}
	v.Reach, v.BurnLeft, v.Burnt = s.reach, s.burnLeft, s.burnt
	v.TorchPhase, v.DrawPile = s.torchPhase, s.drawPile.n

	// Only what is in use is copied. An assignment of several arrays at once would copy each twice.
	b := &v.board
	b.recycle = s.recycle
	b.torched = s.torched
	b.loaded = s.loaded
	v.hand = s.hands[seat]
	v.Hand, v.Loaded = v.hand.list(), b.loaded.list()
	v.Recycle, v.Torched = b.recycle[:len(s.rules.Deck)], b.torched[:len(s.rules.Deck)]
	v.Seats = v.seats[:s.rules.Players]
	standing := s.standing
	for i := range v.seats[:s.rules.Players] {
		p, walls := &v.seats[i], &b.walls[i]
		*walls = s.walls[i]
		p.Tells, p.Cards = s.tells[i], int(s.hands[i].n)
		p.Walls[0].show(&walls[0], standing&1 == 0)
		p.Walls[1].show(&walls[1], standing&2 == 0)
		p.Walls[2].show(&walls[2], standing&4 == 0)
		standing >>= NumWalls
	}
	v.Attacks = v.attacks[:s.numAttacks]
	for i := range v.Attacks {
		a, shown := &b.attacks[i], &v.attacks[i]
		*a = s.attacks[i]
		shown.Sender, shown.Target, shown.Wall, shown.Pieces = int(a.sender), int(a.target), int(a.wall), a.pieces.list()
	}
}

func (w *Wall) show(pieces *stack, fallen bool) {
	w.Fallen, w.Damage, w.Pieces = fallen, pieces.value, pieces.cards[:pieces.n%WallStrength]
}

// Legal returns the actions open to the seat.
func (v *View) Legal() env.Mask {
	if v.legal != 0 {
		return v.legal.Mask()
	}
	return v.findLegal()
}

func (v *View) findLegal() env.Mask {
	if v.Decision == NoDecision {
		return env.Mask{}
	}
	walls := &v.Seats[v.Seat].Walls
	p := situation{
		decision: v.Decision, seat: v.Seat, players: len(v.Seats), held: kindsOf(v.Hand), standing: v.standing(),
		reach: v.Reach, burnLeft: v.BurnLeft, begun: v.Burnt || len(v.Loaded) > 0,
		pieces: piecesOn(kindsOf(walls[0].Pieces), kindsOf(walls[1].Pieces), kindsOf(walls[2].Pieces)),
	}
	if v.Decision == DecideDefend {
		front := &v.Attacks[0]
		p.damage, p.wall, p.sender = front.Pieces[0].Kind.Value(), front.Wall, front.Sender
	}
	return p.legal().Mask()
}

func (v *View) standing() (set wallSet) {
	for i := len(v.Seats) - 1; i >= 0; i-- {
		walls := &v.Seats[i].Walls
		set = set<<NumWalls | wallSet(packed.Bit(!walls[0].Fallen)|packed.Bit(!walls[1].Fallen)<<1|packed.Bit(!walls[2].Fallen)<<2)
	}
	return set
}

// unseen returns how many copies of each card, by its id, are in the draw pile or the other hands.
func (v *View) unseen() (copies [numCards]int) {
	for i, row := range v.Rules.Deck {
		copies[row.card().id()] = int(row.Copies) - int(v.Recycle[i]) - int(v.Torched[i])
	}
	see := func(cards []Card) {
		for _, c := range cards {
			copies[c.id()]--
		}
	}
	see(v.Hand)
	see(v.Loaded)
	for i := range v.Attacks {
		see(v.Attacks[i].Pieces)
	}
	for i := range v.Seats {
		for w := range NumWalls {
			see(v.Seats[i].Walls[w].Pieces)
		}
	}
	return copies
}
