// Package cluster runs etcd and a Kubernetes API server on loopback, for tests and benchmarks.
// It needs etcd, kube-apiserver and kubectl on PATH.
package cluster

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

const startTimeout = 5 * time.Minute

// A Cluster is a running API server. It has no nodes and no controllers.
type Cluster struct {
	// Kubeconfig is the path of a file that gives an administrator's access.
	Kubeconfig string

	dir, url, token string
	servers         []*server
}

type server struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// Start keeps the servers' files in dir, and returns when the API server is ready.
// The flags are added to those of kube-apiserver.
func Start(dir string, flags ...string) (*Cluster, error) {
	c := &Cluster{Kubeconfig: filepath.Join(dir, "kubeconfig"), dir: dir, token: rand.Text()}
	if err := c.start(flags); err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) start(flags []string) error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	etcdURL, peerURL, apiPort := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1], ports[2]
	c.url = "https://127.0.0.1:" + apiPort
	if err := c.writeCredentials(); err != nil {
		return err
	}
	if err := c.launch("etcd",
		"--data-dir=etcd", "--unsafe-no-fsync",
		"--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL,
	); err != nil {
		return err
	}
	if err := c.launch("kube-apiserver", append([]string{
		"--etcd-servers=" + etcdURL,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + apiPort, "--cert-dir=certs",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--service-account-issuer=" + c.url,
		"--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key",
		"--service-cluster-ip-range=10.0.0.0/24", "--endpoint-reconciler-type=none",
		// With webhooks on, one in a test's manifest would make the server call an address outside this machine.
		"--disable-admission-plugins=ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
		// The provider deletes in the foreground, which would wait for a collector that is not running.
		"--enable-garbage-collector=false",
	}, flags...)...); err != nil {
		return err
	}
	return c.awaitReady()
}

func (c *Cluster) launch(name string, args ...string) error {
	log, err := os.Create(filepath.Join(c.dir, name+".log"))
	if err != nil {
		return err
	}
	s := &server{cmd: exec.Command(name, args...), log: log.Name(), exited: make(chan struct{})}
	s.cmd.Dir, s.cmd.Stdout, s.cmd.Stderr, s.cmd.SysProcAttr = c.dir, log, log, DieWithTests
	if err := s.cmd.Start(); err != nil {
		return errors.Join(err, log.Close())
	}
	c.servers = append(c.servers, s)
	go func() {
		_ = s.cmd.Wait() // a server never ends well, and its log says why
		close(s.exited)
	}()
	return log.Close()
}

func (c *Cluster) awaitReady() error {
	for deadline := time.Now().Add(startTimeout); ; time.Sleep(time.Second) {
		out, err := exec.Command("kubectl", "--kubeconfig="+c.Kubeconfig, "get", "--raw=/readyz", "--request-timeout=10s").CombinedOutput()
		if err == nil {
			return nil
		}
		for _, s := range c.servers {
			select {
			case <-s.exited:
				log, err := os.ReadFile(s.log)
				return errors.Join(fmt.Errorf("%s exited:\n%s", s.cmd.Args[0], log), err)
			default:
			}
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the API server is not ready after %v: %s", startTimeout, out)
		}
	}
}

// Stop ends the servers.
func (c *Cluster) Stop() {
	for _, s := range slices.Backward(c.servers) {
		_ = s.cmd.Process.Kill() // it fails only if the server has exited
		<-s.exited
	}
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(n int) ([]string, error) {
	var ports []string
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

func (c *Cluster) writeCredentials() error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	kubeconfig := fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: e2e
contexts: [{name: e2e, context: {cluster: e2e, user: e2e}}]
clusters: [{name: e2e, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: e2e, user: {token: %q}}]
`, c.url, filepath.Join(c.dir, "certs", "apiserver.crt"), c.token)
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	return errors.Join(
		os.WriteFile(filepath.Join(c.dir, "accounts.key"), keyPEM, 0o600),
		os.WriteFile(filepath.Join(c.dir, "tokens.csv"), []byte(c.token+",admin,admin,system:masters\n"), 0o600),
		os.WriteFile(c.Kubeconfig, []byte(kubeconfig), 0o600),
	)
}
