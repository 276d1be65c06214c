//go:build !unix && !windows

package execagent

import (
	"errors"
	"os/exec"
)

func startGroup(*exec.Cmd) (kill func(), err error) { return nil, errors.ErrUnsupported }
