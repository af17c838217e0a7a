//go:build !linux

package app

import "keel/internal/desktop"

func desktopBackend() desktop.Backend { return nil }
