package configs_test

import (
	"fmt"
	"log"

	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/trash"
)

func ExampleFor() {
	c, err := configs.For("garbage")
	if err != nil {
		log.Fatal(err)
	}
	c.Rules, c.Steps = env.Rules{"preset": "locked"}, 1_000_000
	fmt.Println(c.Game, c.Backend, c.Validate())
	// Output: trash simd <nil>
}
