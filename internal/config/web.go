package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"keel/internal/lang"
)

// Web says how the web is searched.
type Web struct {
	// Search names the engines in the order in which they are tried.
	Search  []string                `toml:"search"`
	Engines map[string]SearchEngine `toml:"engines"`
}

// A SearchEngine is one [web.engines.NAME] table.
type SearchEngine struct {
	APIKey  string `toml:"api_key"`
	BaseURL string `toml:"base_url"`
}

// DuckDuckGo is the search engine that needs no setting up.
const DuckDuckGo = "duckduckgo"

// SearchEngines lists them in their usual order.
var SearchEngines = []string{"searxng", "brave", "tavily", "exa", "bocha", DuckDuckGo}

// searchEngine returns one as the owner wrote it, or else as the environment has it.
func (w Web) searchEngine(name string) SearchEngine {
	e := w.Engines[name]
	if name == "searxng" {
		e.BaseURL = cmp.Or(e.BaseURL, getenv("SEARXNG_URL"))
	} else if name != DuckDuckGo {
		e.APIKey = cmp.Or(e.APIKey, getenv(strings.ToUpper(name)+"_API_KEY"))
	}
	return e
}

func (w Web) isSetUp(name string) bool {
	e := w.searchEngine(name)
	return name == DuckDuckGo || name == "searxng" && e.BaseURL != "" || name != "searxng" && e.APIKey != ""
}

// Order returns Search, or else the engines that are set up.
func (w Web) Order() []string {
	if len(w.Search) > 0 {
		return w.Search
	}
	return slices.DeleteFunc(slices.Clone(SearchEngines), func(name string) bool { return !w.isSetUp(name) })
}

// SearchEngine returns one with its key resolved.
func (s *Store) SearchEngine(name string) (e SearchEngine, err error) {
	web, table := s.Config().Web, key{"web", "engines", name}
	switch e = web.searchEngine(name); {
	case web.isSetUp(name):
		e.APIKey, err = s.resolve(table.child("api_key"), e.APIKey)
	case name == "searxng":
		err = lang.Errorf("It needs an address: set %s.", table.child("base_url"))
	default:
		err = lang.Errorf("It needs a key: set %s.", table.child("api_key"))
	}
	return e, err
}

// credentials returns the settings that may be a secret or hold one, as written.
func (w Web) credentials() map[string]string {
	values := map[string]string{}
	for name, e := range w.Engines {
		values[name+".api_key"], values[name+".base_url"] = e.APIKey, e.BaseURL
	}
	return values
}

func (w Web) validate() (err error) {
	for _, name := range w.Search {
		err = cmp.Or(err, oneOf(key{"web", "search"}, cmp.Or(name, " "), SearchEngines...))
	}
	for _, name := range slices.Sorted(maps.Keys(w.Engines)) {
		table := key{"web", "engines", name}
		if !slices.Contains(SearchEngines, name) {
			return table.blame(lang.Errorf("there is no search engine named %q; they are %q", name, SearchEngines))
		}
		err = cmp.Or(err, validateURL(table.child("base_url"), w.Engines[name].BaseURL, "http", "https"))
	}
	return err
}
