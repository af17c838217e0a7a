package skill

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
)

// A Prospect says what adopting a folder would come to.
type Prospect struct {
	Name string
	// Taken says that the shelf has a skill by that name, and Same that it says the same.
	Taken, Same bool
	LeftOut     []string
}

// Consider looks at a skill's folder for an agent's shelf, or with "" for that of all. The agent need not exist yet.
func (l *Library) Consider(agent, folder string) (Prospect, error) {
	u := unpacker(nil, "", false)
	u.Put = func(_ string, _ fs.FileMode, content io.Reader) error {
		_, err := io.Copy(io.Discard, content)
		return err
	}
	d, to := read(ownDisk{}, "", folder), l.ownShelf(agent)
	if d.Problem != "" {
		return Prospect{}, errors.New(d.Problem)
	}
	err := u.Folder(folder)
	slot, taken := to.slots()(d.Name)
	own := read(ownDisk{}, "", filepath.Join(to.dir, slot))
	return Prospect{d.Name, taken, taken && own.Body == d.Body && own.Description == d.Description, u.LeftOut}, err
}

// Adopt copies a folder that has been considered to the shelf. It replaces nothing.
func (l *Library) Adopt(agent, folder string) error {
	l.Changing.Lock()
	defer l.Changing.Unlock()
	to := l.ownShelf(agent)
	slot, taken := to.slots()(read(ownDisk{}, "", folder).Name)
	if taken {
		return fs.ErrExist
	}
	return to.put([]move{{folder, slot}})
}
