package library

import (
	"encoding/json"
	"syscall/js"

	"github.com/trashgym/trashgym/env"
)

// request holds the arguments of any method. The package in clients/js is built together with its
// module, so what passes between the two may change at any time.
type request struct {
	Handle      handle
	Level       string
	Temperature float64
	Game        string
	Rules       env.Rules
	Seed        string
	Seat        int
	Action      env.Action

	data []byte // a policy file, or a view
}

type method func(request) (any, error)

var methods = map[string]method{
	"policy.open":   openPolicy,
	"policy.act":    on(&policies, act),
	"policy.encode": on(&policies, encode),
	"policy.free":   free(&policies),

	"table.open":   openTable,
	"table.reset":  on(&tables, (*table).reset),
	"table.step":   on(&tables, (*table).step),
	"table.view":   seated((*table).view),
	"table.text":   seated((*table).text),
	"table.events": seated((*table).events),
	"table.free":   free(&tables),
}

// on makes a method that works on the value behind the request's handle.
func on[T any](held *handles[T], f func(T, request) (any, error)) method {
	return func(r request) (any, error) {
		value, err := held.get(r.Handle)
		if err != nil {
			return nil, err
		}
		return f(value, r)
	}
}

func free[T any](held *handles[T]) method {
	return func(r request) (any, error) {
		held.remove(r.Handle)
		return nil, nil
	}
}

// call takes a method's name, its request in JSON and a Uint8Array.
// It returns an object with either the result in JSON, or an error's message.
func call(_ js.Value, args []js.Value) any {
	var reply []byte
	err := guard(func() error {
		r := request{data: make([]byte, args[2].Length())}
		js.CopyBytesToGo(r.data, args[2])
		if err := json.Unmarshal([]byte(args[1].String()), &r); err != nil {
			return err
		}
		result, err := methods[args[0].String()](r)
		if err == nil {
			reply, err = json.Marshal(result)
		}
		return err
	})
	if err != nil {
		return map[string]any{"error": err.Error()}
	}
	return map[string]any{"result": string(reply)}
}

// Main answers the calls of the JavaScript package, and never returns.
func Main() {
	js.Global().Set("trashgym", js.FuncOf(call))
	select {}
}
