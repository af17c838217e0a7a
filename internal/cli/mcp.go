package cli

import "github.com/spf13/cobra"

func (k *keel) mcpCommands() []*cobra.Command { return nil }
