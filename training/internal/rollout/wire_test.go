package rollout

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestAResultCrossesTheWireUnchanged(t *testing.T) {
	w, net := setUp(t, bot, gametest.New(t, "war"))
	var d Decoder
	var got Result
	for _, job := range []Job{{Games: 5}, {Games: 3, Opponent: "random"}, {Games: 2, Targets: outcomes{all: true}}} {
		job.Net = net
		want := play(t, w, job)
		if err := d.Decode(&got, want.Encode(), net.Shape, job.Targets != nil); err != nil || !reflect.DeepEqual(got.Samples, want.Samples) || got.Margin != want.Margin {
			t.Errorf("against %q the result changed: %v", job.Opponent, err)
		}
	}
}

var wireShape = nn.Shape{Inputs: 200, Actions: 4}

func encodeStep(change func(*Sample)) []byte {
	s := Sample{Step: Step{
		Input:  nn.Input{Features: simd.Sparse{Index: []int32{0, 7, 199}, Value: []float32{1, 0.5, 1}}, Outputs: []int32{1, 3, 4}},
		Choice: 1, Probability: 0.5,
	}}
	change(&s)
	return (&Result{Samples: []Sample{s}}).Encode()
}

var damages = map[string]func(*Sample){
	"a feature past the end": func(s *Sample) { s.Features.Index[2] = 200 },
	"a negative feature":     func(s *Sample) { s.Features.Index[0] = -1 },
	"a feature twice":        func(s *Sample) { s.Features.Index[1] = 0 },
	"an action past the end": func(s *Sample) { s.Outputs[1] = 4 },
	"an action twice":        func(s *Sample) { s.Outputs[1] = 1 },
	"no legal action":        func(s *Sample) { s.Choice, s.Outputs = 0, s.Outputs[2:] },
	"an illegal choice":      func(s *Sample) { s.Choice = 2 },
	"a negative choice":      func(s *Sample) { s.Choice = -1 },
	"an impossible choice":   func(s *Sample) { s.Probability = 0 },
}

func TestDamagedResultsAreRefused(t *testing.T) {
	decode := func(data []byte) error { return new(Decoder).Decode(new(Result), data, wireShape, false) }
	whole := encodeStep(func(*Sample) {})
	if err := decode(whole); err != nil {
		t.Fatal(err)
	}
	for name, damage := range damages {
		if decode(encodeStep(damage)) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
	for n := range whole {
		if decode(whole[:n]) == nil {
			t.Errorf("the first %d bytes were accepted", n)
		}
	}
	if decode(append(slices.Clone(whole), 0)) == nil || decode(append([]byte{wireVersion + 1}, whole[1:]...)) == nil {
		t.Error("a longer result, or a newer one, was accepted")
	}
	if err := decode(encodeStep(func(s *Sample) { s.Return = float32(math.NaN()) })); !errors.Is(err, nn.ErrNotFinite) {
		t.Errorf("NaN gave %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encodeStep(func(*Sample) {}))
	for _, damage := range damages {
		f.Add(encodeStep(damage))
	}
	risesBelow := func(indexes []int32, limit int) bool {
		last := int32(-1)
		return !slices.ContainsFunc(indexes, func(i int32) bool {
			out := i <= last || int(i) >= limit
			last = i
			return out
		})
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var r Result
		if new(Decoder).Decode(&r, data, wireShape, false) != nil {
			return
		}
		for _, s := range r.Samples {
			if !risesBelow(s.Features.Index, wireShape.Inputs) || len(s.Features.Value) != len(s.Features.Index) ||
				!risesBelow(s.Legal(), wireShape.Actions) || int(s.Outputs[len(s.Legal())]) != wireShape.Actions ||
				s.Choice < 0 || int(s.Choice) >= len(s.Legal()) {
				t.Fatalf("the kernels would get %+v", s)
			}
		}
	})
}
