package training

import (
	"cmp"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/ppo"
)

const (
	gibibyte  = 1 << 30
	maxMemory = 16 * gibibyte
)

// need is the memory of one part of a run, and the keys that set it.
type need struct {
	bytes float64
	keys  string
}

func (c *Config) shape(spec env.Spec) nn.Shape {
	if spec.SendsJSON() { // its facts are not known yet
		return nn.Shape{Inputs: 1, Hidden: c.Net.Hidden, Actions: 1}
	}
	return nn.Shape{Inputs: spec.ObservationSize(), Hidden: c.Net.Hidden, Actions: len(spec.Actions)}
}

// needs estimates the peak memory of a run with such a network. The factors are rounded up from
// measured peaks, so they cover the garbage that Go has yet to collect.
func (c *Config) needs(s nn.Shape) []need {
	const (
		savedCopies    = 7  // of a network that is saved: itself, its tensors, the file, and garbage
		savedNets      = 5  // besides the snapshots
		gradientCopies = 32 // 16 shards at most
		stepBytes      = 400
		inputBytes     = 4         // a step keeps only the inputs that are not 0
		tableBytes     = 200 << 10 // a thread's games at one table
	)
	net, threads := 4*float64(s.Size()), float64(c.threads())
	threadCopies := 2.0
	if c.Backend == "gorgonia" {
		threadCopies = 16
	}
	snapshots := 0.0
	if c.League.Past > 0 {
		snapshots = float64(c.League.Snapshots)
	}
	activations := 0.0
	for _, width := range s.Hidden {
		activations += 4 * 4 * nn.Rows * float64(width) // float32s, in four passes
	}
	inputs, critic, rotations := float64(s.Inputs), 0.0, 0.0
	if len(c.critic()) > 0 {
		inputs, critic = 2*inputs, 4*float64(ppo.CriticShape(s, c.critic()).Size())
	}
	if c.Optimizer == "soap" {
		rotations = optim.SOAPBytes(slices.Concat(s.Hidden, c.critic()))
	}
	copies, changes := 1.0, 0.0 // of the learner and its batch; of the weights
	if c.replicas() > 1 {
		copies, changes = float64(c.localReplicas()), 2*float64(c.replicas()) // on a cluster also as bytes
	}
	learner := gradientCopies*(net+critic) + 2*rotations
	batch := c.mostPlayed() * (stepBytes + inputBytes*inputs)
	return []need{
		{(copies-1)*(learner+batch) + changes*(net+critic), "replicas or threads"},
		{(savedCopies*savedNets + gradientCopies + threads*threadCopies) * critic, "critic.hidden"},
		{savedCopies * rotations, "net.hidden or critic.hidden"},
		{(savedCopies*savedNets + gradientCopies) * net, "net.hidden"},
		{savedCopies * snapshots * net, "league.snapshots or net.hidden"},
		{threads * threadCopies * (net + activations), "threads or net.hidden"},
		{threads * float64(len(c.TableRules())) * tableBytes, "threads, or the number of tables"},
		{batch, c.method() + ".batch"},
	}
}

// checkSize refuses a network, or a run with it, that is too big. It allocates neither.
func (c *Config) checkSize(s nn.Shape) error {
	if err := s.Validate(); err != nil {
		return input.Errorf("net.hidden: %w", err)
	}
	if len(c.critic()) > 0 {
		if err := ppo.CriticShape(s, c.critic()).Validate(); err != nil {
			return input.Errorf("critic.hidden: %w", err)
		}
	}
	needs, total := c.needs(s), 0.0
	for _, n := range needs {
		total += n.bytes
	}
	if total <= maxMemory {
		return nil
	}
	most := slices.MaxFunc(needs, func(a, b need) int { return cmp.Compare(a.bytes, b.bytes) })
	return input.Errorf("the run would need about %.1f GiB of memory, and the limit is %d GiB: lower %s, which accounts for %.1f GiB",
		total/gibibyte, maxMemory/gibibyte, most.keys, most.bytes/gibibyte)
}
