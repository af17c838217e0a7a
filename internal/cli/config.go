package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
)

// warnOfBadConfig says that an edit has not been taken. With no owner running,
// the command fails with the same cause.
func (k *keel) warnOfBadConfig() {
	if k.badConfig != nil && k.present() {
		complain(lang.Errorf("%w\nThe last good settings stay in force.", k.badConfig))
	}
}

func (k *keel) config() *cobra.Command {
	return group(&cobra.Command{Use: "config", Short: lang.T("Read and change config.toml")}, k.getConfig(), k.setConfig(), k.unsetConfig())
}

func (k *keel) getConfig() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "get [KEY]",
		Short:             lang.T("Print the settings in force, or one of them, with keys masked"),
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			_, value, err := k.setting(cmd, args)
			if err != nil {
				return err
			}
			if text, isText := value.(string); isText && !asJSON {
				_, err = fmt.Println(view.Clean(text))
				return err
			}
			if _, isTable := value.(map[string]any); isTable && !asJSON {
				return printSettings(value)
			}
			return printJSON(value)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// setting returns the path and the value of the key that args may hold.
func (k *keel) setting(cmd *cobra.Command, args []string) (path []string, value any, err error) {
	if len(args) > 0 {
		if path, err = config.SplitKey(args[0]); err != nil {
			return nil, nil, err
		}
	}
	settings, err := k.connect(cmd).Config(cmd.Context())
	if err != nil {
		return nil, nil, err
	}
	value = map[string]any(settings.Config)
	for _, name := range path {
		table, _ := value.(map[string]any)
		if value = table[name]; value == nil {
			return nil, nil, fault.NotFound.Mark(lang.Errorf("%s is not set.", args[0]))
		}
	}
	return path, value, nil
}

func (k *keel) setConfig() *cobra.Command {
	return &cobra.Command{
		Use:               "set KEY VALUE",
		Short:             lang.T("Change one setting"),
		Example:           "  keel config set model ollama/qwen3\n  keel config set permissions.allow_hosts '[\"example.com\"]'",
		Args:              takes(2, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := config.SplitKey(args[0])
			if err != nil {
				return err
			}
			patch := nested(path, valueOf(path, args[1]))
			patch["confirm_full"] = args[1] == "full" // To spell it out is to confirm it.
			adds := k.inNewAgent(cmd, path)
			if err = k.connect(cmd).ChangeConfig(cmd.Context(), patch); err == nil && adds {
				fmt.Fprintln(os.Stderr, lang.T("There was no agent %[1]q, so this added one. If the name is a mistake, run `keel agent remove %[1]s`.", path[1]))
			}
			return err
		},
	}
}

// inNewAgent reports whether a key is that of an agent which does not exist, as after a typo.
func (k *keel) inNewAgent(cmd *cobra.Command, path []string) bool {
	if len(path) < 2 || path[0] != "agents" || path[1] == permission.DefaultAgent {
		return false
	}
	settings, err := k.connect(cmd).Config(cmd.Context())
	agents, _ := settings.Config["agents"].(map[string]any)
	return err == nil && agents[path[1]] == nil
}

func (k *keel) unsetConfig() *cobra.Command {
	return &cobra.Command{
		Use:               "unset KEY",
		Short:             lang.T("Remove a setting, so that its default applies"),
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			path, _, err := k.setting(cmd, args)
			if err != nil {
				return err
			}
			return k.connect(cmd).ChangeConfig(cmd.Context(), nested(path, nil))
		},
	}
}

// valueOf reads a word as TOML, unless its key takes text, which needs no quotes.
func valueOf(path []string, word string) any {
	var parsed struct{ Value any }
	if config.TakesText(path) || toml.Unmarshal([]byte("value = "+word), &parsed) != nil {
		return word
	}
	if _, err := json.Marshal(parsed.Value); err != nil { // As for inf, which is then refused by its key.
		return word
	}
	return parsed.Value
}

func nested(path []string, value any) (table map[string]any) {
	for _, name := range slices.Backward(path) {
		table = map[string]any{name: value}
		value = table
	}
	return table
}

// untyped returns a value as its JSON decodes.
func untyped(value any) (table map[string]any, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &table)
	}
	return table, err
}

// printSettings prints what encodes as a JSON object, as config.toml would have it.
func printSettings(value any) error {
	table, err := untyped(value)
	if err == nil {
		_, err = fmt.Print(view.Clean(config.Spell(table)))
	}
	return err
}
