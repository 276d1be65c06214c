package version

import (
	"runtime/debug"
	"testing"
)

func TestFromBuild(t *testing.T) {
	user := debug.Module{Path: "example.com/mine", Version: "v9.0.0"}
	for _, test := range []struct {
		info *debug.BuildInfo
		want string
	}{
		{nil, "devel"},
		{&debug.BuildInfo{Main: debug.Module{Path: module, Version: "(devel)"}}, "devel"},
		{&debug.BuildInfo{Main: debug.Module{Path: module, Version: "v1.2.3"}}, "v1.2.3"},
		{&debug.BuildInfo{Main: user, Deps: []*debug.Module{{Path: module, Version: "v1.0.0"}}}, "v1.0.0"},
		{&debug.BuildInfo{Main: user, Deps: []*debug.Module{{Path: module, Version: "v1.0.0", Replace: &user}}}, "devel"},
	} {
		if got := fromBuild(test.info); got != test.want {
			t.Errorf("%v: got %s, want %s", test.info, got, test.want)
		}
	}
}
