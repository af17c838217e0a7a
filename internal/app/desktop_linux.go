package app

import (
	"keel/internal/desktop"
	"keel/internal/desktop/atspi"
)

func desktopBackend() desktop.Backend { return atspi.Backend{} }
