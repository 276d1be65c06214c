package export

import (
	"fmt"
	"math"
	"strconv"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/export/internal/onnx"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/version"
)

// encodeONNX returns a model that gives what p.Evaluate does.
func encodeONNX(p *policy.Policy, floatMask bool) []byte {
	m := p.Model()
	g, info := graph{new(onnx.Graph), m.Net}, p.Info()
	logits, value := g.network(g.Input("observation", onnx.Float32, m.Net.Inputs))
	probabilities := g.probabilities(logits, g.mask(floatMask), info)
	g.Output(probabilities, onnx.Float32, m.Net.Actions)
	g.Output(value, onnx.Float32)
	return onnx.Model{
		Name: "policy", Producer: "trashgym", ProducerVersion: version.String(), Graph: g.Graph,
		Metadata: map[string]string{"game": info.Game, "layout_version": strconv.Itoa(info.LayoutVersion)},
	}.Encode()
}

type graph struct {
	*onnx.Graph
	net *nn.Net
}

func (g graph) network(x onnx.Value) (logits, value onnx.Value) {
	for _, t := range g.net.Tensors() {
		g.Floats(t.Name, t.Get(), t.Dims...)
	}
	linear := func(layer string, x onnx.Value) onnx.Value {
		return g.Op(layer+".linear", "Gemm", onnx.Attributes{"transB": 1}, x, onnx.Value(layer+".weight"), onnx.Value(layer+".bias"))
	}
	for i := range g.net.Hidden {
		layer := fmt.Sprint("hidden.", i)
		x = g.Op(layer, "Relu", nil, linear(layer, x))
	}
	return linear("policy", x), g.Op("value", "Squeeze", nil, linear("value", x), g.Ints("value_axis", 1))
}

// mask declares that input, and returns it as booleans.
func (g graph) mask(asFloats bool) onnx.Value {
	if !asFloats {
		return g.Input("mask", onnx.Bool, g.net.Actions)
	}
	return g.Op("is_legal", "Greater", nil, g.Input("mask", onnx.Float32, g.net.Actions), g.scalar("zero", 0))
}

func (g graph) scalar(name string, x float64) onnx.Value {
	return g.Floats(name, []float32{float32(x)})
}

// probabilities is the formula of [policy.Info]. It ends by multiplying with the mask, so that an
// illegal action gets exactly 0 however a runtime rounds, and a row without a legal one all zeros.
func (g graph) probabilities(logits, mask onnx.Value, info policy.Info) onnx.Value {
	if info.Temperature != 0 && info.Temperature != 1 && info.Slack == 0 {
		logits = g.Op("tempered", "Div", nil, logits, g.scalar("temperature", info.Temperature))
	}
	if logits = g.Op("masked", "Where", nil, mask, logits, g.scalar("lowest", -math.MaxFloat32)); info.Slack > 0 {
		logits = g.loosen(logits, info)
	}
	var chances onnx.Value
	if info.Temperature == 0 && info.Slack == 0 {
		chances = g.favourite(logits)
	} else {
		chances = g.Op("softmax", "Softmax", onnx.Attributes{"axis": 1}, logits)
	}
	legal := g.toFloat("legal", mask)
	if info.RandomShare > 0 {
		count := g.Op("legal_count", "ReduceSum", nil, legal, g.Ints("action_axis", 1))
		count = g.Op("divisor", "Max", nil, count, g.scalar("one", 1))
		chances = g.Op("mixed", "Add", nil,
			g.Op("own_part", "Mul", nil, chances, g.scalar("own_share", 1-info.RandomShare)),
			g.Op("random_part", "Div", nil, g.scalar("random_share", info.RandomShare), count))
	}
	return g.Op("probabilities", "Mul", nil, chances, legal)
}

// loosen returns the logits of [policy.Info.Slack].
func (g graph) loosen(logits onnx.Value, info policy.Info) onnx.Value {
	top := g.Op("top", "GatherElements", onnx.Attributes{"axis": 1}, logits, g.Op("top_action", "ArgMax", onnx.Attributes{"axis": 1}, logits))
	gap := g.Op("gap", "Sub", nil, top, logits)
	loss := g.Op("capped_gap", "Min", nil, gap, g.scalar("widest_gap", 100*info.Slack))
	loss = g.Op("slacks", "Div", nil, loss, g.scalar("slack", info.Slack))
	for power := 2; power <= 8; power *= 2 {
		loss = g.Op(fmt.Sprint("slacks_to_the_", power), "Mul", nil, loss, loss)
	}
	if info.Temperature > 0 {
		loss = g.Op("loss", "Min", nil, loss, g.Op("tempered", "Div", nil, gap, g.scalar("temperature", info.Temperature)))
	}
	return g.Op("loosened", "Neg", nil, loss)
}

// favourite is 1 at the first of the largest logits, and 0 elsewhere.
func (g graph) favourite(logits onnx.Value) onnx.Value {
	actions := make([]int64, g.net.Actions)
	for a := range actions {
		actions[a] = int64(a)
	}
	best := g.Op("best", "ArgMax", onnx.Attributes{"axis": 1}, logits)
	return g.toFloat("favourite", g.Op("is_best", "Equal", nil, best, g.Ints("actions", actions...)))
}

func (g graph) toFloat(name string, x onnx.Value) onnx.Value {
	return g.Op(name, "Cast", onnx.Attributes{"to": int(onnx.Float32)}, x)
}
