package channel

import (
	"context"
	"slices"

	"keel/internal/store"
)

// Pairings returns all who ask to be let in, oldest first. An account has only a few at a time.
func (h *Hub) Pairings(ctx context.Context) ([]Pairing, error) {
	all, err := store.All(ctx, h.DB, scanPairing, selectPairings+`ORDER BY at, code`, pairingsSince())
	accounts := h.Config.Config().Channels
	return slices.DeleteFunc(all, func(p Pairing) bool { _, exists := accounts[p.Account]; return !exists }), err
}

// Stuck returns the latest deliveries that will not arrive unless somebody acts, and how many there are.
func (h *Hub) Stuck(ctx context.Context, limit int) (latest []Delivery, count int, err error) {
	const stuck = `SELECT seq FROM deliveries WHERE state IN ('failed', 'unconfirmed')
		UNION ALL SELECT seq FROM deliveries JOIN chats ON key = chat WHERE state = 'pending' AND held`
	if count, _, err = store.One(ctx, h.DB, store.Column[int], `SELECT count(*) FROM (`+stuck+`) AS stuck`); err != nil {
		return nil, 0, err
	}
	latest, err = store.All(ctx, h.DB, scanOwed, selectOwed+`WHERE seq IN (`+stuck+`) ORDER BY seq DESC LIMIT $1`, limit)
	return latest, count, err
}
