package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/setup"
)

const (
	// otherServer stands in the list of providers for any that Keel does not know.
	otherServer = "other"
	// listedModels keeps the list on one screen. Any other can be typed.
	listedModels = 30
)

func (k *keel) setup() *cobra.Command {
	return &cobra.Command{
		Use:   "setup",
		Short: lang.T("Choose a model, and test it"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := k.connect(cmd).SetupOptions(cmd.Context())
			if err == nil {
				_, err = setUp(cmd.Context(), k.connect(cmd), options)
			}
			return err
		},
	}
}

// A wizard asks for a model until one answers.
type wizard struct {
	*interview
	client  *client.Client
	presets []setup.Preset
	// hasOllama is whether one answered with some models.
	hasOllama bool
	// provider and tried are the last answers, which the next try offers again.
	provider string
	tried    setup.Selection
}

// setUp returns the options as they are once a model works.
func setUp(ctx context.Context, c *client.Client, options setup.Options) (setup.Options, error) {
	w := wizard{interview: newInterview(ctx), client: c, presets: options.Presets}
	w.greet(options.Model)
	for {
		options, err := w.try()
		switch {
		case errors.Is(w.err, io.EOF), ctx.Err() != nil:
			return options, lang.Errorf("Setup was left unfinished; `keel setup` starts it again.")
		case w.err != nil:
			return options, w.err
		case err == nil:
			w.say(w.page.Text(lang.T("✓ %s works, and is now the default model.", options.Model)) + "\n")
			return options, nil
		}
		w.say(view.Stack(w.page.Problem(err.Error()), w.page.Text(lang.T("Try again, or press Ctrl-C to leave."))) + "\n")
	}
}

func (w *wizard) greet(current string) {
	if current == "" {
		w.say(w.page.Text(lang.T("Keel needs a model. Choose who provides it.")))
	} else {
		w.say(w.page.Text(lang.T("The default model is %s. Choose who provides the new one.", current)))
	}
	ctx, cancel := context.WithTimeout(w.ctx, setup.OllamaPatience)
	defer cancel()
	if models, _ := w.client.Models(ctx, setup.Connection{Provider: setup.Ollama}); len(models) > 0 { // Most people have none.
		w.hasOllama, w.provider = true, setup.Ollama
		w.say(w.page.Text(lang.T("Ollama is running on this machine.")))
	}
}

func (w *wizard) try() (setup.Options, error) {
	preset, err := w.chooseProvider()
	if err != nil {
		return setup.Options{}, err
	}
	w.askConnection(preset)
	if err := w.chooseModel(preset); err != nil || w.err != nil {
		return setup.Options{}, err
	}
	for {
		w.say(w.page.Paint(view.Dim, w.page.Text(lang.T("Testing %s…", w.tried.Model))))
		if options, err := w.client.SetUp(w.ctx, w.tried); !w.replaceKey(err) {
			return options, err
		}
	}
}

// replaceKey asks for another key if err is the refusal of one, and reports whether it got one.
// The fault may lie elsewhere: in the address, or in a key that may chat but not list models.
func (w *wizard) replaceKey(err error) bool {
	if fault.KindOf(err) != fault.Forbidden {
		return false
	}
	w.say(w.page.Problem(err.Error()))
	key := w.askSecret(lang.T("Another API key (hidden; Enter leaves it as it is)"))
	w.tried.APIKey = cmp.Or(key, w.tried.APIKey)
	return key != "" && w.err == nil
}

// chooseProvider returns a preset. That of another server has no name, and a
// base URL only if one was typed.
func (w *wizard) chooseProvider() (setup.Preset, error) {
	var names []string
	for _, preset := range w.presets {
		names = append(names, preset.Name)
	}
	answer := w.choose(lang.T("Provider (number, name or base URL)"), append(names, otherServer), w.provider)
	if strings.Contains(answer, "://") {
		w.provider, w.tried = otherServer, setup.Selection{Connection: setup.Connection{BaseURL: answer}}
		return setup.Preset{BaseURL: answer}, nil
	}
	answer = strings.ToLower(answer)
	i := slices.Index(names, answer)
	if i < 0 && answer != otherServer {
		return setup.Preset{}, lang.Errorf("%q is not in the list.", answer)
	}
	if answer != w.provider {
		w.provider, w.tried = answer, setup.Selection{}
	}
	if i < 0 {
		return setup.Preset{}, nil
	}
	return w.presets[i], nil
}

func (w *wizard) askConnection(preset setup.Preset) {
	to := &w.tried.Connection
	before := *to
	switch {
	case preset.Name == "":
		if preset.BaseURL == "" {
			to.BaseURL = w.ask(lang.T("Base URL"), to.BaseURL)
		}
		to.API = w.choose(lang.T("Protocol"), []string{"openai", "openai-responses", "anthropic", "gemini"}, cmp.Or(to.API, "openai"))
		to.Provider = w.ask(lang.T("A name for this server"), cmp.Or(to.Provider, "custom"))
		w.askKey(before, lang.T("API key (hidden; Enter if it needs none)"))
	case !preset.Local && preset.KeyEnv == "":
		to.Provider = preset.Name
		w.askKey(before, lang.T("%s API key (hidden; Enter uses the saved one)", preset.Title))
	case !preset.Local:
		to.Provider = preset.Name
		w.askKey(before, lang.T("%s API key (hidden; Enter uses the saved one or %s)", preset.Title, preset.KeyEnv))
	case preset.Name == setup.Ollama && w.hasOllama:
		to.Provider = preset.Name
	default:
		*to = setup.Connection{Provider: preset.Name, BaseURL: w.ask(lang.T("Base URL"), cmp.Or(to.BaseURL, preset.BaseURL))} // A key was for the last address.
	}
}

// askKey offers the key of the last try, but only for the address that it was typed for.
func (w *wizard) askKey(before setup.Connection, question string) {
	typed := ""
	if before.APIKey != "" && before.BaseURL == w.tried.BaseURL {
		typed, question = before.APIKey, lang.T("API key (hidden; Enter keeps the one you typed)")
	}
	w.tried.APIKey = cmp.Or(w.askSecret(question), typed)
}

// listModels says why if it has none. A server may work, yet list nothing.
func (w *wizard) listModels() []string {
	for {
		models, err := w.client.Models(w.ctx, w.tried.Connection)
		if err != nil && fault.KindOf(err) != fault.Forbidden {
			w.say(w.page.Problem(err.Error()))
		}
		if !w.replaceKey(err) {
			return models
		}
	}
}

// chooseModel offers the preset's model, or else the server's own list.
func (w *wizard) chooseModel(preset setup.Preset) error {
	usual := cmp.Or(w.tried.Model, preset.DefaultModel)
	var models []string
	if preset.DefaultModel == "" && w.err == nil {
		models = w.listModels()
		usual = cmp.Or(usual, setup.FirstToChat(models))
	}
	if w.tried.Model = w.choose(lang.T("Model"), models[:min(len(models), listedModels)], usual); w.tried.Model == "" {
		return lang.Errorf("No model was named.")
	}
	return nil
}
