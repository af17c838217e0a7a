package notify

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"strings"
	"time"

	"github.com/SherClockHolmes/webpush-go"

	"keel/internal/auth"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// keyName is the secret by which push services know this Keel.
const keyName = "KEEL_PUSH_KEY"

// A PushKey is the public half of that secret.
type PushKey struct {
	Key string `json:"key" doc:"The applicationServerKey, in base64url."`
}

// A PushSubscription is what a browser got from its push service.
type PushSubscription struct {
	Endpoint string `json:"endpoint" maxLength:"2000"`
	P256dh   string `json:"p256dh" maxLength:"100" doc:"In base64url."`
	Auth     string `json:"auth" maxLength:"100" doc:"In base64url."`
}

var encode = base64.RawURLEncoding.EncodeToString

// decode returns nil for what is not base64url.
func decode(text string) []byte {
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil
	}
	return data
}

// key makes the key when it is first needed.
func (n *Notifier) key() (*ecdh.PrivateKey, error) {
	defer n.config.Hold(keyName)()
	if saved := n.config.Secrets()[keyName]; saved != "" {
		key, err := ecdh.P256().NewPrivateKey(decode(saved))
		if err != nil {
			return nil, fault.Conflict.Mark(lang.Errorf("The secret %s is not a key for Web Push; remove it to get a new one.", keyName))
		}
		return key, nil
	}
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	return key, n.config.SetSecret(keyName, encode(key.Bytes()))
}

func (n *Notifier) offerKey(context.Context, *struct{}) (PushKey, error) {
	key, err := n.key()
	if err != nil {
		return PushKey{}, err
	}
	return PushKey{encode(key.PublicKey().Bytes())}, nil
}

func (s PushSubscription) check() error {
	if address, err := url.Parse(s.Endpoint); err != nil || address.Scheme != "https" || address.Hostname() == "" || address.User != nil {
		return lang.Errorf("A push endpoint is an https address, with no user in it.")
	}
	if _, err := ecdh.P256().NewPublicKey(decode(s.P256dh)); err != nil || len(decode(s.Auth)) != 16 {
		return lang.Errorf("The keys of the subscription are not valid; send them as the browser gave them.")
	}
	return nil
}

func (n *Notifier) subscribe(ctx context.Context, in *struct{ Body PushSubscription }) error {
	s := in.Body
	if err := s.check(); err != nil {
		return fault.Invalid.Mark(err)
	}
	return n.forBrowser(ctx, func(tx *store.Tx, signIn string) {
		tx.Exec(`DELETE FROM push_subscriptions WHERE sign_in = $1 OR endpoint = $2`, signIn, s.Endpoint)
		tx.Exec(`INSERT INTO push_subscriptions (sign_in, endpoint, p256dh, auth) VALUES ($1, $2, $3, $4)`, signIn, s.Endpoint, s.P256dh, s.Auth)
	})
}

func (n *Notifier) unsubscribe(ctx context.Context, _ *struct{}) error {
	return n.forBrowser(ctx, func(tx *store.Tx, signIn string) {
		tx.Exec(`DELETE FROM push_subscriptions WHERE sign_in = $1`, signIn)
	})
}

func (n *Notifier) forBrowser(ctx context.Context, change func(tx *store.Tx, signIn string)) error {
	signIn, ok := auth.SignInOf(ctx)
	if !ok {
		return fault.Conflict.Mark(lang.Errorf("A subscription belongs to a browser's sign-in, and this request used no cookie."))
	}
	return n.db.Write(func(tx *store.Tx) error {
		change(tx, signIn)
		return nil
	})
}

func (n *Notifier) subscriptions(ctx context.Context) ([]webpush.Subscription, error) {
	return store.All(ctx, n.db, func(row store.Row) (s webpush.Subscription, err error) {
		err = row.Scan(&s.Endpoint, &s.Keys.P256dh, &s.Keys.Auth)
		return s, err
	}, `SELECT endpoint, p256dh, auth FROM push_subscriptions JOIN sign_ins ON id = sign_in WHERE expires_at > $1`, time.Now().UnixMicro())
}

func (n *Notifier) forget(s webpush.Subscription) error {
	return n.db.Exec(`DELETE FROM push_subscriptions WHERE endpoint = $1`, s.Endpoint)
}
