package undo

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"io"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/lang"
)

// A bundle is one blob for any number of changes: their versions, then this as JSON, then the length of that.
// It costs the journal one line and the disk one sync.
type bundle struct {
	Changes  []journal.Change `json:"changes"`
	Versions map[string]place `json:"versions"`
}

// A place is where a version is in a bundle.
type place struct {
	At     int64 `json:"at"`
	Size   int64 `json:"size"`
	bundle string
}

// WriteBundle writes changes as a bundle, with the versions that read returns.
func WriteBundle(w io.Writer, changes []journal.Change, read func(hash string) ([]byte, error)) error {
	b, at := bundle{changes, map[string]place{}}, int64(0)
	for _, c := range changes {
		for _, hash := range []string{c.Before, c.After} {
			if _, written := b.Versions[hash]; written || hash == "" {
				continue
			}
			content, err := read(hash)
			if err == nil {
				_, err = w.Write(content)
			}
			if err != nil {
				return err
			}
			b.Versions[hash] = place{At: at, Size: int64(len(content))}
			at += int64(len(content))
		}
	}
	index, err := json.Marshal(b)
	if err == nil {
		_, err = w.Write(binary.BigEndian.AppendUint64(index, uint64(len(index))))
	}
	return err
}

// unbundle returns the changes in a bundle, and learns where their versions are.
func (p *Plan) unbundle(hash string) ([]journal.Change, error) {
	file, err := p.blobs.Open(hash)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var (
		length int64
		b      bundle
	)
	end, err := file.Seek(-8, io.SeekEnd)
	if err = cmp.Or(err, binary.Read(file, binary.BigEndian, &length)); err != nil {
		return nil, err
	}
	err = json.NewDecoder(io.NewSectionReader(file, end-length, length)).Decode(&b)
	for version, at := range b.Versions {
		at.bundle = hash
		p.bundled[version] = at
	}
	return b.Changes, err
}

// open finds a version's content, and gives it to use.
func (p *Plan) open(v version, use func(*io.SectionReader) error) error {
	if !v.exists || v.mode.IsDir() {
		return nil
	}
	at, bundled := p.bundled[v.hash]
	file, err := p.blobs.Open(cmp.Or(at.bundle, v.hash))
	if err != nil {
		return err
	}
	defer file.Close()
	if !bundled {
		at.Size, err = file.Seek(0, io.SeekEnd)
	}
	return cmp.Or(err, use(io.NewSectionReader(file, at.At, at.Size)))
}

// read returns a version's content, which is nil only if it is no file or link.
func (p *Plan) read(v version) (content []byte, err error) {
	err = p.open(v, func(r *io.SectionReader) error {
		content = make([]byte, r.Size())
		_, err := io.ReadFull(r, content)
		if err == nil && blob.Hash(content) != v.hash {
			return lang.Errorf("Keel's copy of that version is damaged.")
		}
		return err
	})
	return content, err
}
