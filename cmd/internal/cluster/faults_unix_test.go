//go:build unix

package cluster

import (
	"syscall"
	"testing"
)

func init() {
	faults["worker frozen, and then late"] = func(t *testing.T, s scene) {
		s.awaitWorker(t)
		if err := s.worker.Process.Signal(syscall.SIGSTOP); err != nil {
			t.Fatal(err)
		}
		startProcess(t, "worker", nil, s.server.url)
		s.log.await(t, "lost a worker")
		s.worker.openGate()
		if err := s.worker.Process.Signal(syscall.SIGCONT); err != nil {
			t.Fatal(err)
		}
	}
}
