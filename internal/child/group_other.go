//go:build !unix && !windows

package child

import (
	"errors"
	"os"
	"os/exec"
)

func startGroup(*exec.Cmd) (kill func(), err error) { return nil, errors.ErrUnsupported }

func readable(*os.File) bool { return false }
