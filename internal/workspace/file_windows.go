package workspace

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do: a new file inherits its directory's access list.
func keepOwner(*os.File, fs.FileInfo) {}

// syncDir has nothing to do: Windows cannot flush a directory.
func syncDir(*os.Root) error { return nil }

func openListing(root *os.Root) (*os.File, error) { return root.Open(".") }
