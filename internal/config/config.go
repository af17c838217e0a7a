// Package config keeps the owner's settings in config.toml and secrets.toml.
// The files stay the owner's: a save changes only the values that changed, and
// a file that cannot be read is reported, by name and line, and never
// overwritten. What is absent stays absent: no default, and nothing from the
// environment, is ever written.
package config

import (
	"cmp"
	"maps"
	"math"
	"net"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/provider"
)

// Config is config.toml. A zero value means that the key is absent, and leaves
// the default to whoever uses it.
type Config struct {
	// Model and each of Fallback is "provider/model".
	Model    string         `toml:"model"`
	Fallback []string       `toml:"fallback"`
	Thinking model.Thinking `toml:"thinking" oneof:"off low medium high"`
	// Language is "en" or "zh".
	Language string `toml:"language" oneof:"en zh"`
	// Listen is "host:port".
	Listen         string                       `toml:"listen"`
	PublicURL      PublicURL                    `toml:"public_url"`
	TrustedProxies Networks                     `toml:"trusted_proxies"`
	Permissions    Permissions                  `toml:"permissions"`
	Providers      map[string]provider.Settings `toml:"providers"`
	Primer         Primer                       `toml:"primer"`
	Routes         Routes                       `toml:"routes"`
	// Titles is false to keep a model from naming conversations.
	Titles   *bool                     `toml:"titles"`
	Agents   map[string]Agent          `toml:"agents"`
	MCP      map[string]MCPServer      `toml:"mcp"`
	LSP      map[string]LanguageServer `toml:"lsp"`
	Web      Web                       `toml:"web"`
	Browser  Browser                   `toml:"browser"`
	Desktop  Desktop                   `toml:"desktop"`
	Channels map[string]Channel        `toml:"channels"`
	Memory   Memory                    `toml:"memory"`
	Budget   Budget                    `toml:"budget"`
	Team     Team                      `toml:"team"`
	Database Database                  `toml:"database"`
}

// A Budget limits one run.
type Budget struct {
	// Steps counts model requests.
	Steps int `toml:"steps"`
	// Failures counts steps in a row in which every call failed.
	Failures int `toml:"failures"`
	// Repeats counts the same call with the same result.
	Repeats int `toml:"repeats"`
	// Minutes counts time spent working.
	Minutes int `toml:"minutes"`
	// These limit the subagents that it starts: how many, how deep, and the time of each.
	Subagents       int `toml:"subagents"`
	SubagentDepth   int `toml:"subagent_depth"`
	SubagentMinutes int `toml:"subagent_minutes"`
	// These count what is spent, by the run and by all runs in a day.
	Tokens       int     `toml:"tokens"`
	DailyTokens  int     `toml:"daily_tokens"`
	Dollars      float64 `toml:"dollars"`
	DailyDollars float64 `toml:"daily_dollars"`
}

// validate reports the first value that cannot work.
func (c Config) validate() error {
	return cmp.Or(
		c.validateProviders(),
		c.validateModel(key{"model"}, c.Model),
		c.validateFallbacks(),
		c.validateRoutes(),
		c.validateAgents(),
		c.validateMCP(),
		c.validateLSP(),
		c.Web.validate(),
		c.Browser.validate(),
		c.Desktop.validate(),
		c.validateChannels(),
		c.Primer.validate(key{"primer"}),
		oneOf(key{"thinking"}, c.Thinking, model.ThinkingLevels...),
		oneOf(key{"language"}, c.Language, "en", "zh"),
		validateListen(c.Listen),
		c.PublicURL.validate(),
		c.TrustedProxies.validate("trusted_proxies"),
		c.Budget.validate(),
		c.Memory.validate(),
		c.Team.validate(),
		c.Database.validate(),
		c.Permissions.validate(key{"permissions"}),
	)
}

func (c Config) validateProviders() error {
	for _, name := range slices.Sorted(maps.Keys(c.Providers)) {
		table := key{"providers", name}
		if name == "" || name == provider.FromEnv || strings.Contains(name, "/") {
			return table.blame(lang.Errorf("a provider cannot be named %q; choose a name other than \"env\", with no slash", name))
		}
		if err := c.Providers[name].Validate(name); err != nil {
			return table.blame(err)
		}
		if err := validateTime(table.child("idle_timeout"), c.Providers[name].IdleTimeout); err != nil {
			return err
		}
	}
	return nil
}

// validateModel accepts "provider/model", or nothing.
func (c Config) validateModel(setting key, full string) error {
	if full == "" {
		return nil
	}
	return c.requireModel(setting, full)
}

func (c Config) validateFallbacks() (err error) {
	for _, full := range c.Fallback {
		err = cmp.Or(err, c.requireModel(key{"fallback"}, full))
	}
	return err
}

func (c Config) requireModel(setting key, full string) error {
	name, id, _ := strings.Cut(full, "/")
	if name == "" || id == "" {
		return setting.blame(lang.Errorf("%s takes provider/model, such as \"ollama/qwen3\", not %q", setting, full))
	}
	if err := c.checkProviderName(name); err != nil {
		return setting.blame(err)
	}
	return nil
}

func oneOf[T ~string](setting key, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return setting.blame(lang.Errorf("%s must be one of %q, not %q", setting, allowed, value))
}

func validateListen(address string) error {
	_, port, _ := net.SplitHostPort(address) // A bad address has no port.
	if _, err := strconv.ParseUint(port, 10, 16); err != nil && address != "" {
		return key{"listen"}.blame(lang.Errorf("listen takes host:port, such as \"127.0.0.1:7420\", not %q", address))
	}
	return nil
}

func (b Budget) validate() error {
	for field, value := range reflect.ValueOf(b).Fields() {
		switch k, limit := (key{"budget", KeyOf(field)}), value.Convert(reflect.TypeFor[float64]()).Float(); {
		case limit < 0:
			return notNegative(k, limit)
		case math.IsInf(limit, 0) || math.IsNaN(limit): // JSON has neither.
			return k.blame(lang.Errorf("%s takes an ordinary number; remove it to have no limit", k))
		}
	}
	return cmp.Or(validateTime(key{"budget", "minutes"}, b.Minutes), validateTime(key{"budget", "subagent_minutes"}, b.SubagentMinutes))
}

// validateURL does not quote the value, which may hold a password.
func validateURL(setting key, value string, schemes ...string) error {
	if u, err := url.Parse(value); value != "" && (err != nil || u.Host == "" || !slices.Contains(schemes, u.Scheme)) {
		return setting.blame(lang.Errorf("%s takes an address that starts with %s://", setting, strings.Join(schemes, ":// / ")))
	}
	return nil
}

// validateTime is for seconds or minutes. A row of nines that is meant as "never" would overflow a [time.Duration], and be over at once.
func validateTime(k key, n int) error {
	const most = 99_999_999
	if n > most {
		return k.blame(lang.Errorf("%s cannot be over %d", k, most))
	}
	return notNegative(k, n)
}

func notNegative[N int | float64](k key, n N) error {
	if n < 0 {
		return k.blame(lang.Errorf("%s cannot be negative; remove it to use the default", k))
	}
	return nil
}
