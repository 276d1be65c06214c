package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/loopback"
)

const secret = "s3cret"

func write(t testing.TB, data []byte) string {
	path := filepath.Join(t.TempDir(), "file.yaml")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// withCertificate gives c a certificate for loopback that is its own authority.
func withCertificate(t *testing.T, c Config) Config {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	c.Cert = write(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, private))}))
	c.Key = write(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
	c.CA = c.Cert
	return c
}

// serveWith starts a server in this process, and returns its host and port.
func serveWith(t *testing.T, o *server.Options) string {
	o.Host, o.Port, o.StoreDir, o.NoSigs = "127.0.0.1", server.RANDOM_PORT, t.TempDir(), true
	s := must(startServer(o))
	t.Cleanup(s.Shutdown)
	return s.Addr().String()
}

// runsAJob checks that a worker can serve the command, and that neither tells the secret.
func runsAJob(t *testing.T, c *Client, log *logBook, worker Config) {
	t.Helper()
	stop, workerLog := work(t, worker)
	defer stop()
	if _, err := c.Run(patient(t), matchJobOf("random")); err != nil {
		t.Error(err)
	}
	if text := log.String() + workerLog.String(); strings.Contains(text, secret) {
		t.Errorf("the logs hold the secret:\n%s", text)
	}
}

// refused checks that a command and, unless the server is embedded, a worker take c for bad input.
func refused(t *testing.T, c Config, phrase string) {
	t.Helper()
	c, _ = logged(t, c)
	_, err := Open(t.Context(), c)
	errs := []error{err}
	if !c.embedded() && c.Listen == "" {
		errs = append(errs, Work(patient(t), c, 1, nil))
	}
	for _, err := range errs {
		if wantError(t, err, phrase); !input.IsBad(err) || strings.Contains(err.Error(), secret) {
			t.Errorf("%v is not bad input, or holds the secret", err)
		}
	}
}

func TestEmbeddedServerWithTokenAndTLS(t *testing.T) {
	t.Parallel()
	config := withCertificate(t, Config{URL: Embedded, Token: secret})
	c, log := open(t, config)
	config.URL = c.address
	runsAJob(t, c, log, config)
	refused(t, Config{URL: c.address, Token: secret}, "certificate")
	config.Token = secret + "x"
	refused(t, config, "Authorization Violation")
	c.Close()
	if _, err := os.Stat(c.server.store.Path); err == nil {
		t.Error("the server's store is left")
	}
}

func TestPasswordInTheURL(t *testing.T) {
	t.Parallel()
	host := serveWith(t, &server.Options{JetStream: true, Username: "ann", Password: secret})
	config := Config{URL: "nats://ann:" + secret + "@" + host}
	c, log := open(t, config)
	runsAJob(t, c, log, config)
	refused(t, Config{URL: "ann:x" + secret + "@" + host}, "Authorization Violation")
}

func TestCredentialsFile(t *testing.T) {
	t.Parallel()
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	claims, accounts := jwt.NewAccountClaims(must(account.PublicKey())), new(server.MemAccResolver)
	claims.Limits.DiskStorage = jwt.NoLimit
	for _, c := range []*jwt.AccountClaims{claims, jwt.NewAccountClaims(must(system.PublicKey()))} {
		_ = accounts.Store(c.Subject, must(c.Encode(operator))) // it is a map
	}
	config := Config{
		URL: serveWith(t, &server.Options{
			JetStream: true, TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: accounts, SystemAccount: must(system.PublicKey()),
		}),
		Creds: write(t, must(jwt.FormatUserConfig(must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account)), must(user.Seed())))),
	}
	c, log := open(t, config)
	runsAJob(t, c, log, config)
	refused(t, Config{URL: config.URL}, "Authorization Violation")
	refused(t, Config{URL: config.URL, Creds: config.Creds + ".missing"}, ".missing")
}

func TestBadConfigs(t *testing.T) {
	t.Parallel()
	plain, taken := serveWith(t, &server.Options{}), must(loopback.Listen("0"))
	defer taken.Close() //nolint:errcheck // nothing was sent
	refused(t, Config{URL: plain}, "has no JetStream")
	refused(t, Config{URL: plain, Cert: "a"}, "go together")
	refused(t, Config{URL: plain, Listen: "0"}, "--nats-listen is for")
	refused(t, Config{URL: Embedded, Listen: taken.Addr().String()}, "cannot start the embedded server")
	refused(t, Config{URL: Embedded, Listen: "port"}, "--nats-listen")
	refused(t, Config{URL: Embedded, Creds: "a"}, "--nats-creds")
	wantError(t, Work(t.Context(), Config{URL: Embedded}, 1, nil), "joins a server")

	for _, url := range []string{"", " ", "a,", "http://a", "nats://u:" + secret + "%@a", "u:1/" + secret + "@a", secret + ",x@a", "u:x@" + secret + "#y@a"} {
		if shown, err := (Config{URL: url}).addresses(); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%q gives %q, %v", url, shown, err)
		}
	}
	for listen, needsToken := range map[string]bool{"": false, "1": false, ":1": false, "localhost:1": false, "[::1]:1": false, "0.0.0.0:1": true, "[::]:1": true, "host:1": true} {
		_, without := Config{Listen: listen}.serverOptions()
		if _, with := (Config{Listen: listen, Token: secret}).serverOptions(); (without != nil) != needsToken || with != nil {
			t.Errorf("%q: %v without a token, and %v with one", listen, without, with)
		}
	}
}
