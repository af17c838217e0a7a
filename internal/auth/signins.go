package auth

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"sync"
	"time"

	"keel/internal/store"
)

// signIns are the passes of browsers, which outlast a restart.
type signIns struct {
	*Door
	token  string
	passes *passes

	// mu keeps the table and the passes the same.
	mu     sync.Mutex
	loaded bool
}

// seal is good for as long as the token stays the same.
func (s *signIns) seal(p *pass) string {
	mac := hmac.New(sha256.New, []byte(s.token))
	mac.Write(p.hash[:])
	return hex.EncodeToString(mac.Sum(nil))
}

// load reads the table, unless it has already, and deletes what is no longer good.
func (s *signIns) load(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loaded {
		return nil
	}
	good := map[string]bool{}
	saved, err := store.All(ctx, s.db, func(row store.Row) (*pass, error) {
		var p pass
		var hash, seal string
		var expires int64
		err := row.Scan(&p.id, &hash, &seal, &expires)
		decoded, _ := hex.DecodeString(hash) // A damaged one fails its seal.
		copy(p.hash[:], decoded)
		p.expires = time.UnixMicro(expires)
		good[p.id] = seal == s.seal(&p) && time.Now().Before(p.expires)
		return &p, err
	}, `SELECT id, hash, seal, expires_at FROM sign_ins`)
	if err != nil {
		return err
	}
	var ended []string
	for _, p := range saved {
		if good[p.id] {
			s.passes.add(p)
		} else {
			ended = append(ended, p.id)
		}
	}
	s.passes.remove(func(p *pass) bool { return !good[p.id] })
	s.loaded = true
	return s.delete(ended...)
}

func (s *signIns) delete(ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	return s.db.Write(func(tx *store.Tx) error {
		for _, id := range ids {
			tx.Exec(`DELETE FROM sign_ins WHERE id = $1`, id)
		}
		return nil
	})
}

// begin signs a browser in, and uses up its link. If it fails, the link is still good.
func (s *signIns) begin(link *pass, links *passes) (cookie string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if link.valid.Err() != nil {
		return "", errWrong
	}
	p, cookie := newPass(s.seal(link)[:16], signInLife) // So two nodes cannot both take one link.
	err = s.db.Write(func(tx *store.Tx) error {
		if tx.Count(`INSERT INTO sign_ins (id, hash, seal, expires_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, p.id, hex.EncodeToString(p.hash[:]), s.seal(p), p.expires.UnixMicro()) == 0 {
			return errWrong
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	links.remove(link.is)
	s.tell(change{Used: link.id})
	s.passes.add(p)
	return cookie, nil
}

// end signs one browser out.
func (s *signIns) end(p *pass) error {
	defer s.tell(change{})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passes.remove(p.is)
	return s.delete(p.id)
}

// signOutAll ends every sign-in and link, whether or not this process listens.
func (d *Door) signOutAll() error {
	defer d.tell(change{All: true})
	if g := d.guard.Load(); g != nil {
		g.signIns.mu.Lock()
		defer g.signIns.mu.Unlock()
		g.links.remove(every)
		g.signIns.passes.remove(every)
	}
	return d.db.Exec(`DELETE FROM sign_ins`)
}
