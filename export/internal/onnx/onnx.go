// Package onnx writes ONNX models. It knows the few messages of onnx.proto that a feed-forward
// network needs, and a number in a call below is a field's number there.
package onnx

import (
	"encoding/binary"
	"maps"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Opset is the version of the standard operators. It is old, so that game engines can run it.
const Opset = 13

const irVersion = 7 // the file format that came with Opset

// Type is the type of a tensor's elements.
type Type int

// The types, numbered as in TensorProto.DataType.
const (
	Float32 Type = 1
	Int64   Type = 7
	Bool    Type = 9
)

// Value names a tensor in a graph.
type Value string

// Attributes are the settings of an operator.
type Attributes map[string]int

// Graph is a computation, built step by step in the order in which it runs.
// Each name is used once. The zero value is empty.
type Graph struct{ fields message }

// Input declares an input with a row of the given shape for each member of a batch.
func (g *Graph) Input(name string, t Type, row ...int) Value {
	g.fields = g.fields.bytes(11, valueInfo(name, t, row))
	return Value(name)
}

// Output declares that v, which has a row of the given shape for each member of a batch, is an output.
func (g *Graph) Output(v Value, t Type, row ...int) {
	g.fields = g.fields.bytes(12, valueInfo(string(v), t, row))
}

func valueInfo(name string, t Type, row []int) message {
	shape := message{}.bytes(1, message{}.text(2, "batch"))
	for _, size := range row {
		shape = shape.bytes(1, message{}.int(1, size))
	}
	tensor := message{}.int(1, int(t)).bytes(2, shape)
	return message{}.text(1, name).bytes(2, message{}.bytes(1, tensor))
}

// Floats adds a constant. Without dims it is a scalar.
func (g *Graph) Floats(name string, values []float32, dims ...int) Value {
	return g.constant(name, Float32, values, dims)
}

// Ints adds a constant list.
func (g *Graph) Ints(name string, values ...int64) Value {
	return g.constant(name, Int64, values, []int{len(values)})
}

func (g *Graph) constant(name string, t Type, values any, dims []int) Value {
	var tensor message
	for _, size := range dims {
		tensor = tensor.int(1, size)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // numbers have a fixed size
	g.fields = g.fields.bytes(5, tensor.int(2, int(t)).text(8, name).bytes(9, raw))
	return Value(name)
}

// Op applies an operator, and gives its result the name.
func (g *Graph) Op(name, operator string, attributes Attributes, inputs ...Value) Value {
	const intAttribute = 2
	var node message
	for _, in := range inputs {
		node = node.text(1, string(in))
	}
	node = node.text(2, name).text(3, name).text(4, operator)
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		node = node.bytes(5, message{}.text(1, key).int(3, attributes[key]).int(20, intAttribute))
	}
	g.fields = g.fields.bytes(1, node)
	return Value(name)
}

// Model is a graph and where it came from.
type Model struct {
	Name            string
	Producer        string
	ProducerVersion string
	Metadata        map[string]string
	Graph           *Graph
}

// Encode returns the bytes of the model's file.
func (m Model) Encode() []byte {
	file := message{}.int(1, irVersion).text(2, m.Producer).text(3, m.ProducerVersion).
		bytes(7, slices.Concat(message{}.text(2, m.Name), m.Graph.fields)).
		bytes(8, message{}.text(1, "").int(2, Opset))
	for _, key := range slices.Sorted(maps.Keys(m.Metadata)) {
		file = file.bytes(14, message{}.text(1, key).text(2, m.Metadata[key]))
	}
	return file
}

// message is an encoded protocol buffer. Each method appends a field.
type message []byte

func (m message) int(field protowire.Number, n int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(n))
}

func (m message) bytes(field protowire.Number, data []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), data)
}

func (m message) text(field protowire.Number, s string) message { return m.bytes(field, []byte(s)) }
