package cli

import "github.com/spf13/cobra"

func (k *keel) chat() *cobra.Command    { return &cobra.Command{Use: "chat"} }
func (k *keel) setup() *cobra.Command   { return &cobra.Command{Use: "setup"} }
func (k *keel) session() *cobra.Command { return &cobra.Command{Use: "session"} }
func (k *keel) project() *cobra.Command { return &cobra.Command{Use: "project"} }
