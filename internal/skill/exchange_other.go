//go:build !linux && !darwin

package skill

import "errors"

func exchangeAt(int, string, int, string) error { return errors.ErrUnsupported }
