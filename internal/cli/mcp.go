package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/mcp"
	"keel/internal/store"
)

func (k *keel) mcp() *cobra.Command {
	return group(&cobra.Command{Use: "mcp", Short: lang.T("Connect MCP servers, for their tools, resources and prompts")},
		k.addMCP(), k.importMCP(), k.listMCP(),
		k.onID("reconnect NAME", lang.T("Start a server afresh, and say how that went"), func(ctx context.Context, c *client.Client, name string) error {
			return printReady(c.ReconnectMCP(ctx, name))
		}),
		k.onID("login NAME", lang.T("Sign in to a remote server"), loginMCP),
		k.onID("logout NAME", lang.T("Forget a server's tokens"), func(ctx context.Context, c *client.Client, name string) error { return c.LogoutMCP(ctx, name) }),
		k.onID("remove NAME", lang.T("Stop a server and forget it"), func(ctx context.Context, c *client.Client, name string) error { return c.RemoveMCP(ctx, name) }),
	)
}

func printReady(s mcp.ServerStatus, err error) error {
	if err == nil {
		fmt.Println(view.Clean(mcp.ReadyLine(s)))
	}
	return err
}

func (k *keel) addMCP() *cobra.Command {
	var settings config.MCPServer
	var env, headers []string
	cmd := &cobra.Command{
		Use:   "add NAME {URL | -- PROGRAM [ARG...]}",
		Short: lang.T("Add a server, or replace the one of that name"),
		Args:  takesID(2, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 2 && strings.Contains(args[1], "://") {
				if settings.URL = args[1]; len(env) > 0 || settings.Dir != "" {
					return fault.Invalid.Mark(lang.Errorf("--env and --dir are for a program. Give a server at a URL its key with --header 'NAME: VALUE'."))
				}
			} else if cmd.ArgsLenAtDash() < 0 && isAddress(args[1]) {
				return fault.Invalid.Mark(lang.Errorf("That looks like an address. Start it with http:// or https://, or put -- before it if it is a program."))
			} else if settings.Command = args[1:]; settings.Dir != "" || slices.ContainsFunc(settings.Command, isHere) {
				settings.Dir, err = filepath.Abs(settings.Dir)
			}
			var badEnv, badHeader error
			settings.Env, badEnv = pairs(env, "=", "--env NAME=VALUE")
			settings.Headers, badHeader = pairs(headers, ":", "--header 'NAME: VALUE'")
			if err := cmp.Or(err, badEnv, badHeader); err != nil {
				return err
			}
			saved, err := k.connect(cmd).SaveMCP(cmd.Context(), args[0], settings)
			if err == nil {
				fmt.Fprintln(os.Stderr, view.Clean(strings.TrimSpace(lang.T("Saved. `keel mcp list %s` starts it and shows what it offers.", saved.Name)+"\n"+saved.Error)))
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&settings.Description, "description", "", lang.T("tell the model what it is for"))
	flags.StringArrayVarP(&env, "env", "e", nil, lang.T("give its program a variable, as NAME=VALUE"))
	flags.StringVar(&settings.Dir, "dir", "", lang.T("run its program in this directory"))
	flags.StringArrayVarP(&headers, "header", "H", nil, lang.T("send a header, as 'NAME: VALUE'"))
	flags.BoolVar(&settings.SSE, "sse", false, lang.T("use the older HTTP+SSE transport"))
	flags.StringVar(&settings.OAuth.ID, "client-id", "", lang.T("sign in as this registered OAuth client"))
	flags.StringVar(&settings.OAuth.Secret, "client-secret", "", lang.T("that client's secret, best as env:NAME or secret:NAME"))
	flags.IntVar(&settings.Timeout, "timeout", 0, lang.T("seconds that its start or a call may take"))
	flags.StringSliceVar(&settings.Tools, "tools", nil, lang.T("use only these tools; * matches anything"))
	return cmd
}

// isAddress reports whether a word is a URL that lacks its scheme.
func isAddress(word string) bool {
	return regexp.MustCompile(`^(localhost(/|$)|[^/]+:\d+(/|$)|[\w-]+(\.[\w-]+)+/)`).MatchString(word) && !isHere(word)
}

// isHere reports whether a word of a command is a path from this directory.
func isHere(word string) bool {
	_, err := os.Stat(word)
	return err == nil && !filepath.IsAbs(word) && strings.ContainsAny(word, `./\`)
}

func pairs(given []string, separator, usage string) (map[string]string, error) {
	table := map[string]string{}
	for _, pair := range given {
		name, value, ok := strings.Cut(pair, separator)
		if table[name] = strings.TrimSpace(value); !ok || name == "" {
			return nil, fault.Invalid.Mark(lang.Errorf("Write it as: %s", usage))
		}
	}
	return table, nil
}

func (k *keel) importMCP() *cobra.Command {
	var file mcp.ImportFile
	cmd := &cobra.Command{
		Use:   "import [FILE]",
		Short: lang.T("Add the servers in an mcpServers JSON file, or in what is piped in"),
		Args:  takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			source := os.Stdin
			if len(args) == 1 && args[0] != "-" {
				if source, err = os.Open(args[0]); err != nil {
					return fault.Invalid.Mark(err)
				}
				defer source.Close()
			}
			file.Text, err = interruptible(cmd.Context(), func() (string, error) {
				text, err := io.ReadAll(io.LimitReader(decoded(source), endpoint.MaxBody))
				return string(text), cmp.Or(err, checkEncoding(string(text)))
			})
			if err != nil {
				return err
			}
			report, err := k.connect(cmd).ImportMCP(cmd.Context(), file)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, s := range report.Servers {
				outcome := lang.T("saved")
				if !s.Saved {
					outcome, err = lang.T("set aside"), errReported
				}
				rows = append(rows, []string{s.Name, outcome, s.Problem})
			}
			fmt.Println(columns(rows))
			return err
		},
	}
	cmd.Flags().BoolVar(&file.Replace, "replace", false, lang.T("overwrite servers of the same names"))
	return cmd
}

func (k *keel) listMCP() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "list [NAME]",
		Short:             lang.T("List the servers, or start one and list what it offers"),
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return showMCP(cmd.Context(), k.connect(cmd), args[0], asJSON)
			}
			page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[mcp.ServerStatus], error) {
				return k.connect(cmd).MCPServers(cmd.Context(), cursor, limit)
			})
			if err != nil {
				return err
			}
			return printList(page, asJSON, lang.T("There are no MCP servers; `keel mcp add` adds one."), func(s mcp.ServerStatus) []string {
				return []string{s.Name, s.State.Label(), s.Summary()}
			})
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func showMCP(ctx context.Context, c *client.Client, name string, asJSON bool) error {
	inventory, err := c.MCPInventory(ctx, name)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(inventory)
	}
	_, err = fmt.Println(view.For(os.Stdout).Fit(view.Clean(inventory.String())))
	return err
}

// loginMCP ends with whichever comes first: the browser, or the address that it was sent to.
func loginMCP(ctx context.Context, c *client.Client, name string) error {
	signIn, err := c.BeginMCPLogin(ctx, name)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, lang.T("Sign in on this page. If the browser is on another machine, it ends on a page that does not load: paste that page's address here."))
	if fmt.Println(view.Clean(signIn.URL)); atDesktop() {
		openInBrowser(signIn.URL)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			if pasted := strings.TrimSpace(lines.Text()); pasted != "" {
				if _, err := c.FinishMCPLogin(ctx, name, pasted); fault.KindOf(err) == fault.Invalid { // The wait below reports any other outcome.
					complain(err)
				}
			}
		}
	}()
	return printReady(c.FinishMCPLogin(ctx, name, ""))
}
