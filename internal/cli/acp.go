package cli

import (
	"os"

	"github.com/spf13/cobra"

	"keel/internal/acp"
	"keel/internal/api"
	"keel/internal/app"
	"keel/internal/lang"
)

func (k *keel) acp() *cobra.Command {
	var t target
	cmd := &cobra.Command{
		Use:   "acp",
		Short: lang.T("Let an editor such as Zed drive Keel, by the Agent Client Protocol"),
		Args:  takes(0, 0),
		Run: func(cmd *cobra.Command, _ []string) {
			c := k.connect(cmd)
			c.Source = acp.Source
			acp.Serve(cmd.Context(), acp.Options{
				Client: c, New: api.NewSession{Agent: t.agent, Changed: t.settings()}, Version: app.Version(),
				In: os.Stdin, Out: os.Stdout, Log: os.Stderr,
			})
		},
	}
	k.sessionFlags(cmd, &t)
	return cmd
}
