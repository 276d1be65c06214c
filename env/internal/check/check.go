// Package check holds what the games share in refusing a view. An error names the JSON field.
package check

import (
	"fmt"
	"strconv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// InOrder returns the first fault, as bad input. So each check can rely on those before it.
func InOrder(checks ...func() error) error {
	for _, check := range checks {
		if err := check(); err != nil {
			return input.Errorf("%w", err)
		}
	}
	return nil
}

// That returns the formatted error unless ok. List several in cmp.Or to get the first fault.
func That(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// Under puts the path of the enclosing field, like "seats[%d]", before the field that err names.
func Under(err error, path string, args ...any) error {
	return That(err == nil, path+".%w", append(args, err)...)
}

// Range checks that a number is from low to high.
func Range[T ~int | ~int8 | ~int32 | ~uint8 | ~float64](field string, value T, low, high int) error {
	n := float64(value)
	if n >= float64(low) && n <= float64(high) {
		return nil
	}
	return fmt.Errorf("%s is %s, and must be from %d to %d", field, strconv.FormatFloat(n, 'f', -1, 64), low, high)
}

// Length checks the number of entries in a list.
func Length(field string, have, want int) error {
	return That(have == want, "%s has %d entries, and needs %d", field, have, want)
}

// Dealable returns a view as the game's own type, if [env.Dealer] can deal a table from it.
func Dealable[V env.View](spec *env.Spec, view env.View, sameRules func(V) bool) (V, error) {
	v, ok := view.(V)
	switch {
	case !ok:
		return v, input.Errorf("a %T is not a view of %s", view, spec.ID)
	case !sameRules(v):
		return v, input.Errorf("the view has other rules than %s with %s", spec.ID, spec.Rules)
	case view.Legal() == env.Mask{}:
		return v, input.Errorf("the view's seat has no decision to deal a table for")
	}
	return v, nil
}
