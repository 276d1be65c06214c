// Package version tells which build of trashgym this is.
package version

import (
	"runtime/debug"
	"sync"
)

const module = "github.com/trashgym/trashgym"

// release is set by a release build:
//
//	go build -ldflags "-X github.com/trashgym/trashgym/internal/version.release=v1.0.0"
var release string

// String returns a version like "v1.0.0", a pseudo-version that names the commit, or "devel".
func String() string { return current() }

var current = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	info, _ := debug.ReadBuildInfo()
	return fromBuild(info)
})

// fromBuild finds trashgym's version, whether it is the main module or a library of that.
func fromBuild(info *debug.BuildInfo) string {
	if info != nil {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == module && m.Replace == nil && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}
