package cluster

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/internal/remote"
)

// operator connects as one who sets the server up.
func operator(t *testing.T, url string) jetstream.JetStream {
	conn := must(nats.Connect(url, nats.MaxReconnects(-1), nats.ReconnectWait(50*time.Millisecond)))
	t.Cleanup(conn.Close)
	return must(jetstream.New(conn, jetstream.WithDefaultTimeout(testAckWait)))
}

// serveConfig starts a server in this process from the text of a config file, and returns its host and port.
func serveConfig(t *testing.T, text string) string {
	return serveWith(t, must(server.ProcessConfigFile(write(t, []byte("jetstream {}\n"+text)))))
}

func TestAWorkerWaitsAtAPortThatAcceptsAndCloses(t *testing.T) {
	t.Parallel()
	for _, reset := range []bool{false, true} {
		proxy := must(loopback.Listen("0"))
		var accepted atomic.Int64
		go func() {
			for conn, err := proxy.Accept(); err == nil; conn, err = proxy.Accept() {
				if accepted.Add(1); reset {
					_ = conn.(*net.TCPConn).SetLinger(0)
				}
				_ = conn.Close()
			}
		}()
		stop, log := work(t, Config{URL: proxy.Addr().String()})
		log.await(t, "waiting for the NATS server")
		eventually(t, "a second try", func() bool { return accepted.Load() > 1 })
		stop()
		_ = proxy.Close()
	}
}

func TestSettingsThatCannotWorkAreRefusedByName(t *testing.T) {
	t.Parallel()
	type stream = jetstream.StreamConfig
	type consumer = jetstream.ConsumerConfig
	config := Config{URL: serveConfig(t, "")}
	js := operator(t, config.URL)
	for name, edit := range map[string]func(*stream, *consumer){
		"max_deliver=1":     func(_ *stream, c *consumer) { c.MaxDeliver = 1 },
		"max_deliver=5":     func(_ *stream, c *consumer) { c.MaxDeliver = maxAttempts },
		"max_expires=100ms": func(_ *stream, c *consumer) { c.MaxRequestExpires = 100 * time.Millisecond },
		"ack_wait=1ms":      func(_ *stream, c *consumer) { c.AckWait = time.Millisecond },
		"headers_only":      func(_ *stream, c *consumer) { c.HeadersOnly = true },
		"filter_subject":    func(_ *stream, c *consumer) { c.FilterSubject = jobsPrefix + "A.>" },
		"deliver_subject":   func(_ *stream, c *consumer) { c.DeliverSubject = "pushed" },
		"priority_groups": func(_ *stream, c *consumer) {
			c.PriorityPolicy, c.PriorityGroups = jetstream.PriorityPolicyOverflow, []string{"a"}
		},
		"ack_policy": func(s *stream, c *consumer) {
			s.Retention, c.AckPolicy = jetstream.InterestPolicy, jetstream.AckAllPolicy
		},
		"retention=limits": func(s *stream, _ *consumer) { s.Retention = jetstream.LimitsPolicy },
		"subjects":         func(s *stream, _ *consumer) { s.Subjects = []string{jobsPrefix + "*"} },
		"no_ack":           func(s *stream, _ *consumer) { s.NoAck = true },
		"subject_transform": func(s *stream, _ *consumer) {
			s.SubjectTransform = &jetstream.SubjectTransformConfig{Source: ">", Destination: "a.>"}
		},
		"sealed": func(s *stream, _ *consumer) { s.Sealed = true },
	} {
		s := stream{Name: streamName, Subjects: []string{jobsPrefix + ">"}, Retention: jetstream.WorkQueuePolicy}
		c := consumer{Durable: consumerName}
		edit(&s, &c)
		unsealed := s
		unsealed.Sealed = false
		if made := must(js.CreateStream(t.Context(), unsealed)); c.DeliverSubject != "" {
			must(made.CreatePushConsumer(t.Context(), c))
		} else {
			must(made.CreateConsumer(t.Context(), c))
		}
		must(js.UpdateStream(t.Context(), s))
		refused(t, config, name)
		if err := js.DeleteStream(t.Context(), streamName); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEditsUnderARunningCommand(t *testing.T) {
	t.Parallel()
	config := Config{URL: serveConfig(t, "")}
	js := operator(t, config.URL)
	c, log := open(t, config)
	consumer := must(c.queue(t.Context())).CachedInfo().Config
	consumer.MaxDeliver, consumer.MaxRequestExpires = maxAttempts+1, pullTime(testAckWait)
	must(js.UpdateConsumer(t.Context(), streamName, consumer))
	runsAJob(t, c, log, config)

	stream := must(js.Stream(t.Context(), streamName)).CachedInfo().Config
	stream.MaxMsgSize = 50
	must(js.UpdateStream(t.Context(), stream))
	_, err := c.Run(patient(t), matchJobOf("random"))
	wantError(t, err, "max_msg_size")
	stream.MaxMsgSize = -1
	must(js.UpdateStream(t.Context(), stream))

	config, workerLog := logged(t, config)
	ended := make(chan error, 1)
	go func() { ended <- Work(patient(t), config, 1, nil) }()
	workerLog.await(t, "taking jobs")
	consumer.MaxRequestExpires = time.Millisecond
	must(js.UpdateConsumer(t.Context(), streamName, consumer))
	wantError(t, <-ended, "max_expires=1ms")
	_, err = c.Run(patient(t), matchJobOf("random"))
	wantError(t, err, "max_expires=1ms")
}

func TestAnAccountThatRequiresMaxBytes(t *testing.T) {
	t.Parallel()
	host := serveConfig(t, `accounts {
		A {users: [{user: a, password: a}], jetstream {max_bytes_required: true, max_file: 24MiB}}
		B {users: [{user: b, password: b}]}
	}`)
	refused(t, Config{URL: "b:b@" + host}, "the account has no JetStream")
	config := Config{URL: "a:a@" + host}
	c, log := open(t, config)
	runsAJob(t, c, log, config)

	large := c.objectOf(remote.Attach(make([]byte, 2*firstBytes)))
	if err := c.upload(patient(t), large); err != nil {
		t.Fatal(err)
	}
	if got, err := c.download(patient(t), c.id, large.name, large.Size); err != nil || !bytes.Equal(got, large.Data) {
		t.Errorf("an object over the bucket's first size came back with %d bytes: %v", len(got), err)
	}
	_, err := c.Run(patient(t), remote.Job{Attachments: []*remote.Attachment{remote.Attach(make([]byte, 4*firstBytes))}})
	wantError(t, err, "max_bytes=", "raise the account's limits")
}

func TestTheManualsPermissionsSufficeAndADenialIsNamed(t *testing.T) {
	t.Parallel()
	permissions := regexp.MustCompile(`(?s)permissions \{.*?\n\}`).FindString(string(must(os.ReadFile("../../../docs/cluster.md"))))
	subjects := regexp.MustCompile(`"[^"]+",?`).FindAllString(permissions, -1)
	users := fmt.Sprintf("{user: all, password: p, %s}", permissions)
	for i, subject := range subjects {
		users += fmt.Sprintf("\n{user: u%d, password: p, %s}", i, strings.Replace(permissions, subject, "", 1))
	}
	host := serveConfig(t, "authorization {users: ["+users+"]}")
	config := Config{URL: "all:p@" + host}
	c, log := open(t, config)
	stop, workerLog := work(t, config)
	must(trainOf(t, smallRun(policyFile(t)))(patient(t), c))
	large := c.objectOf(remote.Attach(make([]byte, 8<<20))) // which needs flow control
	if err := c.upload(patient(t), large); err != nil {
		t.Fatal(err)
	}
	must(c.download(patient(t), c.id, large.name, large.Size))
	stop()
	c.Close()
	if text := log.String() + workerLog.String(); strings.Contains(text, "iolation") {
		t.Errorf("the manual lacks a subject:\n%s", text)
	}

	without := func(subject string) Config {
		i := slices.IndexFunc(subjects, func(s string) bool { return strings.Contains(s, subject) })
		return Config{URL: fmt.Sprintf("u%d:p@%s", i, host)}
	}
	refused(t, without("$JS.API."), `"$JS.API.`)
	c, _ = open(t, without("$O."))
	_, err := evalOf(2, policyFile(t), "random")(patient(t), c)
	if wantError(t, err, "must permit", `"$O.`); !input.IsBad(err) {
		t.Errorf("%v is not bad input", err)
	}
}

func TestWorkersMayLeaveWithAJobAnyNumberOfTimes(t *testing.T) {
	t.Parallel()
	config := Config{URL: serveConfig(t, "")}
	c, _ := open(t, config)
	endless := jobOf("match", fields{"games": 1 << 30, "agents": []arena.Packed{{Name: "search@simulations=100000"}, {Name: "search"}}})
	ctx, cancel := context.WithCancel(patient(t))
	defer cancel()
	go c.Run(ctx, endless) //nolint:errcheck // it ends with the test
	for range maxAttempts + 1 {
		stop, log := work(t, config)
		log.await(t, "took a job")
		if stop(); !strings.Contains(log.String(), "attempt=1") || strings.Contains(log.String(), "failed") {
			t.Fatalf("a worker's leaving counted against the job:\n%s", log)
		}
	}
}
