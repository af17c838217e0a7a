package journal

import (
	"path/filepath"
	"slices"

	"keel/internal/model"
	"keel/internal/store"
)

// The folders of the data directory whose files events refer to: blobs by hash, and the rest by family.
const (
	BlobsDir = "blobs"
	FilesDir = "files"
)

// Blobs returns the hashes of those that hold something of the event's session.
func (e Event) Blobs() (hashes []string) {
	var (
		images  []model.Image
		files   []Attachment
		changes []Change
	)
	switch body := e.Body.(type) {
	case Input:
		if images, files = body.Images, body.Files; body.Relayed != nil {
			files = body.Relayed.Files
		}
	case Intent:
		changes = body.Changes
	case Receipt:
		if images, changes = body.Images, slices.Concat(body.Changes, body.Planned); body.Presented != nil {
			files = []Attachment{*body.Presented}
		}
	case Inner:
		if changes = body.Planned; body.Receipt != nil {
			return Event{Body: *body.Receipt}.Blobs()
		}
	case Heard:
		files, changes = body.Presented, body.Changes
	case Undone:
		hashes = []string{body.List}
	case Request:
		if body.OwnBrief {
			return []string{body.Brief}
		}
	case Aside:
		hashes, images = []string{body.Input, body.Request.Brief}, body.Images
	}
	for _, image := range images {
		hashes = append(hashes, image.Hash, image.Original)
	}
	for _, file := range files {
		hashes = append(hashes, file.Hash)
	}
	for _, change := range changes {
		hashes = append(hashes, change.Before, change.After)
	}
	return slices.DeleteFunc(hashes, func(hash string) bool { return hash == "" })
}

// ownFiles returns the names of what the event has in its family's folder.
func (e Event) ownFiles() (names []string) {
	var images []model.Image
	switch body := e.Body.(type) {
	case Input:
		for _, file := range body.Files {
			names = append(names, filepath.Base(filepath.Dir(file.Path)))
		}
		images = body.Images
	case Receipt:
		if images = body.Images; body.Saved != "" {
			names = []string{body.Saved}
		}
	}
	for _, image := range images {
		if image.Path != "" {
			names = append(names, filepath.Base(filepath.Dir(image.Path)))
		}
	}
	return names
}

// hold records the files that an event refers to. One is purged when no event holds it any more.
func hold(tx *store.Tx, session string, event Event) {
	for _, hash := range event.Blobs() {
		tx.Exec(`INSERT INTO holdings (session_id, seq, name) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, session, event.Seq, BlobsDir+"/"+hash)
	}
	for _, name := range event.ownFiles() {
		tx.Exec(`INSERT INTO holdings (session_id, seq, name) SELECT id, $2, $3 || family || $4 FROM sessions WHERE id = $1 ON CONFLICT DO NOTHING`,
			session, event.Seq, FilesDir+"/", "/"+name)
	}
}

// release lets go of the holdings that a condition chooses.
func release(tx *store.Tx, condition string, args ...any) {
	tx.Exec(`INSERT INTO litter (name) SELECT DISTINCT name FROM holdings WHERE `+condition, args...)
	tx.Exec(`DELETE FROM holdings WHERE `+condition, args...)
	tx.Erasing()
}
