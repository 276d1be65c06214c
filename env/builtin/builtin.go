// Package builtin registers every built-in game, for a program that imports it.
package builtin

import (
	_ "github.com/trashgym/trashgym/env/poker"   // kuhn and leduc
	_ "github.com/trashgym/trashgym/env/toss"    // toss
	_ "github.com/trashgym/trashgym/env/traders" // traders
	_ "github.com/trashgym/trashgym/env/trash"   // trash
	_ "github.com/trashgym/trashgym/env/war"     // war
)
