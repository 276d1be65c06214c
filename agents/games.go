package agents

// Each built-in game registers itself.
import (
	_ "github.com/trashgym/trashgym/env/poker"   // kuhn and leduc
	_ "github.com/trashgym/trashgym/env/toss"    // toss
	_ "github.com/trashgym/trashgym/env/traders" // traders
	_ "github.com/trashgym/trashgym/env/trash"   // trash
	_ "github.com/trashgym/trashgym/env/war"     // war
)
