package agents

import _ "github.com/trashgym/trashgym/env/builtin" // every game that there are bots for
