package cluster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/internal/loopback"
)

// nodes is a NATS cluster of three processes, named a, b and c, of which none runs at first.
type nodes struct {
	url     string
	configs map[string]string
	running map[string]*process
}

func planNodes(t *testing.T) nodes {
	var addresses []string // three for clients, then three for routes
	for range 6 {
		free := must(loopback.Listen("0"))
		defer free.Close() //nolint:errcheck // nothing was sent
		addresses = append(addresses, free.Addr().String())
	}
	n := nodes{strings.Join(addresses[:3], ","), map[string]string{}, map[string]*process{}}
	for i, name := range []string{"a", "b", "c"} {
		n.configs[name] = write(t, fmt.Appendf(nil, `server_name: %s, listen: %q, jetstream {store_dir: %q}
			cluster {name: test, listen: %q, routes: ["nats://%s"]}`,
			name, addresses[i], t.TempDir(), addresses[3+i], strings.Join(addresses[3:], `", "nats://`)))
	}
	return n
}

func (n nodes) start(t *testing.T, names ...string) {
	for _, name := range names {
		n.running[name] = startProcess(t, "node", nil, n.configs[name])
		n.running[name].line()
	}
}

func TestThreeNodesOutliveTheOneThatLeadsTheBucket(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for elections")
	}
	t.Parallel()
	n, run := planNodes(t), trainOf(t, smallRun("gated"))
	config := Config{URL: n.url}

	n.start(t, "a") // which cannot elect a leader alone
	stop, log := work(t, config)
	log.await(t, "waiting for JetStream")
	n.start(t, "b", "c")
	log.await(t, "taking jobs")
	stop()

	js := operator(t, n.url)
	eventually(t, "the third node to join, and the queue of two to go", func() bool {
		_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "probe", Replicas: 3})
		return err == nil && js.DeleteStream(t.Context(), streamName) == nil
	})
	c, _ := open(t, config)
	info := func(name string) *jetstream.StreamInfo { return must(js.Stream(patient(t), name)).CachedInfo() }
	worker := startProcess(t, "gated worker", nil, n.url)
	wait := expect(t, c, run, must(run(t.Context(), nil)))
	worker.line()
	queue, bucket := info(streamName), info("OBJ_"+c.id.bucket())
	if queue.Config.Replicas != 3 || bucket.Config.Replicas != 3 {
		t.Errorf("the queue has %d replicas and the bucket %d, want 3", queue.Config.Replicas, bucket.Config.Replicas)
	}
	n.running[bucket.Cluster.Leader].kill()
	worker.openGate()
	wait()

	next, _ := open(t, config) // two nodes are enough to begin, too
	run = evalOf(4, policyFile(t), "random")
	expect(t, next, run, must(run(t.Context(), nil)))()
}
