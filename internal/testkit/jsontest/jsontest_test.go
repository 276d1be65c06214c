package jsontest

import (
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/envtest"
)

func TestAGameWithNoEncoderPassesTheChecks(t *testing.T) {
	Register("leduc")
	g, err := env.New("leduc"+Suffix, nil)
	if err == nil {
		err = envtest.Check(g, envtest.Config{})
	}
	if err != nil {
		t.Fatal(err)
	}
}
