//go:build !linux

package sandbox

// Seal does nothing here. The child is then kept from I/O only by what it runs.
func Seal() error { return nil }

// SealWithFiles does nothing either.
func SealWithFiles() error { return nil }

// LimitMemory does nothing here. The child must watch its own.
func LimitMemory(uint64) error { return nil }
