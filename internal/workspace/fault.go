package workspace

import (
	"errors"
	"io/fs"
	"syscall"

	"keel/internal/fault"
)

// Fault marks a failure to open a path with its kind, if the path was the cause.
func Fault(err error) error {
	switch {
	case errors.Is(err, ErrOutside), errors.Is(err, fs.ErrPermission):
		return fault.Forbidden.Mark(err)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return fault.NotFound.Mark(err)
	case errors.Is(err, ErrDirectory), errors.Is(err, ErrSpecial), errors.Is(err, syscall.EINVAL), errors.Is(err, syscall.ENAMETOOLONG):
		return fault.Invalid.Mark(err)
	}
	return err
}
