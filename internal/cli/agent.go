package cli

import "github.com/spf13/cobra"

func (k *keel) agentCommands() []*cobra.Command { return nil }
