//go:build linux && amd64

package confinement

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
)

// site is a host that no default allows.
const site = "site.test"

// pages are all that is on the internet: a site, and a package named "tiny" in three registries.
var pages = sync.OnceValue(func() map[string]string {
	const wheel, goModule = "tiny-1.0-py3-none-any.whl", "module example.test/tiny\n"
	return map[string]string{
		site + "/":              canary,
		"other.test/":           canary,
		"pypi.org/":             "the index",
		"pypi.org/simple/tiny/": `<!DOCTYPE html><a href="https://files.pythonhosted.org/` + wheel + `">` + wheel + `</a>`,
		"files.pythonhosted.org/" + wheel: zipped(map[string]string{
			"tiny.py":                     "word = 'from pypi'\n",
			"tiny-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n",
			"tiny-1.0.dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
			"tiny-1.0.dist-info/RECORD":   "",
		}),

		"registry.npmjs.org/tiny": `{"name":"tiny","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":
			{"name":"tiny","version":"1.0.0","dist":{"tarball":"https://registry.npmjs.org/tiny/-/tiny-1.0.0.tgz"}}}}`,
		"registry.npmjs.org/tiny/-/tiny-1.0.0.tgz": tarred(map[string]string{
			"package/package.json": `{"name":"tiny","version":"1.0.0"}`,
			"package/index.js":     "module.exports = 'from npm'\n",
		}),

		"proxy.golang.org/example.test/tiny/@v/v1.0.0.info": `{"Version":"v1.0.0"}`,
		"proxy.golang.org/example.test/tiny/@v/v1.0.0.mod":  goModule,
		"proxy.golang.org/example.test/tiny/@v/v1.0.0.zip": zipped(map[string]string{
			"example.test/tiny@v1.0.0/go.mod":  goModule,
			"example.test/tiny@v1.0.0/tiny.go": "package tiny\n\nconst Word = \"from go\"\n",
		}),
	}
})

// An internet is the proxy that Keel is told to use. It answers for every host
// itself, so nothing leaves the machine.
type internet struct {
	proxy string
	// authority is the certificate, in PEM, that its hosts present.
	authority string
	// visited holds the hosts that were asked for.
	visited sync.Map
}

func newInternet(t *testing.T) *internet {
	n := &internet{}
	serve := func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages()[r.Host+r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, page)
	}
	secure := httptest.NewUnstartedServer(http.HandlerFunc(serve))
	secure.TLS, secure.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{n.certify()}}, log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n.visited.Store(r.URL.Hostname(), true); r.Method == http.MethodConnect {
			tunnel(w, secure.Listener.Addr().String())
		} else {
			serve(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	n.proxy = proxy.URL
	return n
}

func (n *internet) saw(host string) bool {
	_, ok := n.visited.Load(host)
	return ok
}

func (n *internet) certify() tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "the test's internet"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	for page := range pages() {
		host, _, _ := strings.Cut(page, "/")
		template.DNSNames = append(template.DNSNames, host)
	}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	n.authority = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
}

func tunnel(w http.ResponseWriter, address string) {
	far := must(net.Dial("tcp", address))
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	check(err)
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		far.Close()
	}()
	_, _ = io.Copy(near, far)
}

// trust returns the start of a command whose programs accept the internet's certificate.
func (m *machine) trust() string {
	path := m.put("authority.pem", m.internet.authority)
	return "export SSL_CERT_FILE=" + path + " CURL_CA_BUNDLE=" + path + " PIP_CERT=" + path + " npm_config_cafile=" + path + "\n"
}

func zipped(files map[string]string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, text := range files {
		must(io.WriteString(must(w.Create(name)), text))
	}
	check(w.Close())
	return archive.String()
}

func tarred(files map[string]string) string {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
	}
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	check(w.AddFS(tree))
	check(w.Close())
	check(compressed.Close())
	return archive.String()
}
