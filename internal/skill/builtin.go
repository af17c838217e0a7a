package skill

import (
	"embed"
	"path"
)

//go:embed builtin
var builtin embed.FS

// Builtin returns the instructions of a skill that comes with Keel. No index has
// these: the feature that each belongs to offers it, to the sessions that it is for.
func Builtin(name string) (string, error) {
	file, err := builtin.Open(path.Join("builtin", name, fileName))
	if err != nil {
		return "", err
	}
	defer file.Close()
	d, err := parse(file, name)
	return "<skill name=\"" + d.Name + "\">\n" + d.Body + "\n</skill>", err
}
