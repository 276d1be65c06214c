package search

import (
	"encoding/json"
	"hash/maphash"
	"math"
	"unsafe"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

const (
	root   = 0 // its edges come first too
	noNode = -1
)

// node is an information set: a decision of the searcher's, whatever the cards that it cannot see.
type node struct {
	first, end int     // its edges
	informed   bool    // by the guide
	value      float64 // the guide's
}

// edge is a move at a node.
type edge struct {
	action        env.Action
	prior         float64
	visits, total float64 // the simulations that made the move, and the sum of their rewards
}

// nodeKey names a node by the searcher's last move and what it sees now.
type nodeKey struct {
	after              int    // an edge
	observation, legal uint64 // their hashes
}

type tree struct {
	nodes []node
	edges []edge
	index map[nodeKey]int

	observation []float32
	legal       []env.Action
	seed        maphash.Seed // of the hashes, on which no choice depends
	chances     []float64
}

func newTree(spec env.Spec) tree {
	return tree{index: map[nodeKey]int{}, observation: make([]float32, spec.ObservationSize()), seed: maphash.MakeSeed()}
}

func (t *tree) reset() {
	t.nodes, t.edges = t.nodes[:0], t.edges[:0]
	clear(t.index)
}

func (t *tree) edgesOf(n int) []edge { return t.edges[t.nodes[n].first:t.nodes[n].end] }

// add returns a new node, whose moves are all equally likely.
func (t *tree) add(legal []env.Action) int {
	first, prior := len(t.edges), 1/float64(len(legal))
	for _, action := range legal {
		t.edges = append(t.edges, edge{action: action, prior: prior})
	}
	t.nodes = append(t.nodes, node{first: first, end: len(t.edges)})
	return len(t.nodes) - 1
}

// reach returns the node where the searcher sees v after that edge, which it adds if it is new.
func (t *tree) reach(after int, v env.View) (n int, added bool) {
	t.legal = env.AppendLegal(t.legal[:0], v)
	key := nodeKey{after, t.hashView(v), hash(t.seed, t.legal)}
	n, known := t.index[key]
	if !known {
		n = t.add(t.legal)
		t.index[key] = n
	}
	return n, !known
}

func (t *tree) hashView(v env.View) uint64 {
	if lister, ok := v.(env.MoveLister); ok {
		text, _ := json.Marshal([]any{v, lister.ListMoves()}) // a policy reports one that is no JSON
		return maphash.Bytes(t.seed, text)
	}
	v.Encode(t.observation)
	return hash(t.seed, t.observation)
}

func hash[T float32 | env.Action](seed maphash.Seed, numbers []T) uint64 {
	size := len(numbers) * int(unsafe.Sizeof(numbers[0]))
	return maphash.Bytes(seed, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), size))
}

// inform gives a node the guide's probabilities, by action, and its value.
func (t *tree) inform(n int, prior []float64, value float64) {
	t.nodes[n].informed, t.nodes[n].value = true, value
	edges := t.edgesOf(n)
	for i := range edges {
		edges[i].prior = prior[edges[i].action]
	}
}

// choose returns the edge that u, from [0, 1), picks at a node. The chances start as the prior,
// and lean more and more to the moves that did better than the node's mean.
func (t *tree) choose(n int, u float64, by *tuning) int {
	edges := t.edgesOf(n)
	var visits, total, best, sum float64
	for _, e := range edges {
		visits, total = visits+e.visits, total+e.total
	}
	mean := total / max(visits, 1)
	t.chances = t.chances[:0]
	for _, e := range edges {
		lean := by.weight * (e.total - e.visits*mean) / (e.visits + by.treePriorVisits)
		t.chances, best = append(t.chances, lean), max(best, lean)
	}
	for i, lean := range t.chances {
		t.chances[i] = edges[i].prior * math.Exp(lean-best)
		sum += t.chances[i]
	}
	return t.nodes[n].first + nn.Sample(t.chances, u*sum)
}

// credit tells the edges of a path the reward that they led to.
func (t *tree) credit(path []int, reward float64) {
	for _, i := range path {
		t.edges[i].visits++
		t.edges[i].total += reward
	}
}
