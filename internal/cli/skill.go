package cli

import "github.com/spf13/cobra"

func (k *keel) skillCommands() []*cobra.Command { return nil }
