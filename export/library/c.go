package library

/*
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// A test holds the functions below to cmd/libtrashgym/trashgym.h. Go can say "const" only through a typedef.
typedef const char const_char;
typedef const void *const_pointer;

const char *trashgym_private_error(void);
void trashgym_private_set_error(const char *message);
*/
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/export/bridge"
)

// attempt returns the result of f, or else leaves the reason for trashgym_last_error and returns
// failed. A call from C stays on its thread, so the reason reaches the right one.
func attempt[T any](failed T, f func() (T, error)) (result T) {
	err := guard(func() (err error) {
		result, err = f()
		return err
	})
	if err == nil {
		return result
	}
	message := C.CString(err.Error())
	defer C.free(unsafe.Pointer(message))
	C.trashgym_private_set_error(message)
	return failed
}

//export trashgym_last_error
func trashgym_last_error() *C.const_char { return C.trashgym_private_error() }

func withPolicy[T any](h C.uint64_t, failed T, f func(bridge.Policy) (T, error)) T {
	return attempt(failed, func() (T, error) {
		p, err := policies.get(handle(h))
		if err != nil {
			return failed, fmt.Errorf("policy: %w", err)
		}
		return f(p)
	})
}

//export trashgym_load
func trashgym_load(file C.const_pointer, size C.size_t, level *C.const_char, temperature C.double) C.uint64_t {
	return attempt(0, func() (C.uint64_t, error) {
		switch {
		case file == nil:
			return 0, errors.New("file is NULL; it must point to the bytes of a policy file")
		case size > C.size_t(policy.Format.MaxBytes):
			return 0, fmt.Errorf("size is %d; the limit for a policy is %d bytes", size, policy.Format.MaxBytes)
		}
		name := "hard"
		if level != nil {
			name = C.GoString(level)
		}
		p, err := bridge.Open(C.GoBytes(unsafe.Pointer(file), C.int(size)), name, float64(temperature))
		if err != nil {
			return 0, err
		}
		return C.uint64_t(policies.add(p)), nil
	})
}

//export trashgym_num_actions
func trashgym_num_actions(h C.uint64_t) C.int32_t {
	return withPolicy(h, -1, func(p bridge.Policy) (C.int32_t, error) {
		return C.int32_t(len(p.Game.Spec().Actions)), nil
	})
}

// names holds one C string for each action's name. They are few and never freed, so that no
// thread can be left with a dangling one.
var names = struct {
	sync.Mutex
	inC map[string]*C.char
}{inC: map[string]*C.char{}}

//export trashgym_action_name
func trashgym_action_name(h C.uint64_t, action C.int32_t) *C.const_char {
	return withPolicy(h, nil, func(p bridge.Policy) (*C.const_char, error) {
		actions := p.Game.Spec().Actions
		if action < 0 || int(action) >= len(actions) {
			return nil, fmt.Errorf("action is %d; it must be from 0 to %d", action, len(actions)-1)
		}
		names.Lock()
		defer names.Unlock()
		name := actions[action]
		if names.inC[name] == nil {
			names.inC[name] = C.CString(name)
		}
		return names.inC[name], nil
	})
}

//export trashgym_act
func trashgym_act(h C.uint64_t, view *C.const_char, seed C.uint64_t, probabilities *C.double, capacity C.int32_t, value *C.double) C.int32_t {
	return withPolicy(h, -1, func(p bridge.Policy) (C.int32_t, error) {
		switch actions := len(p.Game.Spec().Actions); {
		case view == nil:
			return 0, errors.New("view is NULL; it must be JSON")
		case probabilities != nil && int(capacity) < actions:
			return 0, fmt.Errorf("capacity is %d; the game has %d actions", capacity, actions)
		}
		d, err := p.Decide(unsafe.Slice((*byte)(unsafe.Pointer(view)), C.strlen(view)), uint64(seed))
		if err != nil {
			return 0, err
		}
		if probabilities != nil {
			copy(unsafe.Slice((*float64)(probabilities), capacity), d.Probabilities)
		}
		if value != nil {
			*value = C.double(d.Value)
		}
		return C.int32_t(d.Action), nil
	})
}

//export trashgym_free
func trashgym_free(h C.uint64_t) { policies.remove(handle(h)) }
