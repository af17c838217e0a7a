//go:build linux

package e2e

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"keel/e2e/harness"
)

var base64url = base64.RawURLEncoding

// A pushService is a strict fake of a push service and of the devices behind it.
// It shares no code with the library that sends.
type pushService struct {
	*httptest.Server
	t   *testing.T
	mux *http.ServeMux
}

// A device is one subscription.
type device struct {
	subscription object
	key          *ecdh.PrivateKey
	auth         []byte

	mu       sync.Mutex
	received []object
}

// newPushService starts one, whose certificate is the only one that k trusts.
func newPushService(t *testing.T, k *harness.Keel) *pushService {
	p := &pushService{t: t, mux: http.NewServeMux()}
	p.Server = httptest.NewTLSServer(p.mux)
	t.Cleanup(p.Close)
	path := filepath.Join(k.User, "push.pem")
	k.Write(path, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.Certificate().Raw})))
	k.Env = append(k.Env, "SSL_CERT_FILE="+path)
	return p
}

// subscribe returns a device that takes pushes signed by a key, and answers them with a status.
func (p *pushService) subscribe(serverKey string, status int) *device {
	d, path := &device{auth: []byte(rand.Text()[:16])}, "/private-"+rand.Text()
	d.key, _ = ecdh.P256().GenerateKey(rand.Reader)
	d.subscription = object{"endpoint": p.URL + path, "p256dh": base64url.EncodeToString(d.key.PublicKey().Bytes()), "auth": base64url.EncodeToString(d.auth)}
	p.mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		message, err := d.decrypt(body)
		if err = errors.Join(err, checkPushHeaders(r.Header), checkVAPID(r.Header.Get("Authorization"), serverKey, p.URL)); err != nil {
			p.t.Errorf("the push service refused a push: %v", err)
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		d.received = append(d.received, message)
		w.WriteHeader(status)
	})
	return d
}

func (d *device) messages() []object {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.received
}

// checkPushHeaders holds a request to RFC 8030.
func checkPushHeaders(h http.Header) error {
	if ttl, err := strconv.Atoi(h.Get("TTL")); err != nil || ttl <= 0 || h.Get("Content-Encoding") != "aes128gcm" || h.Get("Urgency") != "high" {
		return fmt.Errorf("its headers are %v", h)
	}
	return nil
}

// checkVAPID holds it to RFC 8292.
func checkVAPID(authorization, key, origin string) error {
	parts := regexp.MustCompile(`^vapid t=([\w-]+\.([\w-]+))\.([\w-]{86}), k=([\w-]+)$`).FindStringSubmatch(authorization)
	if parts == nil || parts[4] != key {
		return fmt.Errorf("%q does not name the key %s", authorization, key)
	}
	decoded := func(text string) []byte { data, _ := base64url.DecodeString(text); return data }
	public, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), decoded(key))
	digest, signature := sha256.Sum256([]byte(parts[1])), decoded(parts[3])
	if err != nil || !ecdsa.Verify(public, digest[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])) {
		return errors.New("its signature is wrong")
	}
	var claims struct {
		Aud, Sub string
		Exp      int64
	}
	err = json.Unmarshal(decoded(parts[2]), &claims)
	if life := time.Until(time.Unix(claims.Exp, 0)); err != nil || claims.Aud != origin || life <= 0 || life > 24*time.Hour ||
		!regexp.MustCompile(`^(mailto:[^:]+@|https://)`).MatchString(claims.Sub) {
		return fmt.Errorf("its claims are %+v", claims)
	}
	return nil
}

// decrypt reads a body as RFC 8291 has a browser do.
func (d *device) decrypt(body []byte) (message object, err error) {
	const header = 16 + 4 + 1 + 65
	if len(body) < header || len(body) > 4096 || body[20] != 65 || int(binary.BigEndian.Uint32(body[16:])) < len(body)-header {
		return nil, errors.New("its body is not one record of at most 4096 bytes")
	}
	salt, senderBytes := body[:16], body[21:header]
	sender, err := ecdh.P256().NewPublicKey(senderBytes)
	if err != nil {
		return nil, err
	}
	// A failure of any of these fails the opening.
	shared, _ := d.key.ECDH(sender)
	material, _ := hkdf.Key(sha256.New, shared, d.auth, "WebPush: info\x00"+string(d.key.PublicKey().Bytes())+string(senderBytes), 32)
	key, _ := hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16)
	nonce, _ := hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12)
	block, _ := aes.NewCipher(key)
	gcm, _ := cipher.NewGCM(block)
	padded, err := gcm.Open(nil, nonce, body[header:], nil)
	plain, last := bytes.CutSuffix(bytes.TrimRight(padded, "\x00"), []byte{2})
	if err != nil || !last {
		return nil, fmt.Errorf("its record does not open, or is not the last: %w", err)
	}
	err = json.Unmarshal(plain, &message)
	return message, err
}
