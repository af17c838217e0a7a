package config

import (
	"reflect"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"keel/internal/fuzztest"
)

func FuzzAnEditMeansWhatWasAsked(f *testing.F) {
	for i, test := range edits {
		f.Add(test.before, []string{"model", "budget.steps", "providers.glm.api_key", "providers.glm"}[i%4], []string{"a \"b\"\n", "", "字"}[i%3])
	}
	// An empty value removes the key.
	f.Fuzz(func(t *testing.T, text, path, value string) {
		fuzztest.OnlyText(t, path, value)
		var before, after, got tree
		if toml.Unmarshal([]byte(text), &before) != nil || toml.Unmarshal([]byte(text), &after) != nil || len(after) == 0 || !reflect.DeepEqual(before, after) {
			t.Skip()
		}
		names, table := strings.Split(path, "."), after
		for _, name := range names[:len(names)-1] {
			if table[name] == nil {
				table[name] = tree{}
			}
			if table, _ = table[name].(tree); table == nil {
				t.Skip("no setting turns from a value into a table")
			}
		}
		name := names[len(names)-1]
		if _, isTable := table[name].(tree); value == "" {
			delete(table, name)
		} else if !isTable {
			table[name] = value
		}
		edited := edit(text, before, after)
		if err := toml.Unmarshal([]byte(edited), &got); err != nil || len(after)+len(got) > 0 && !reflect.DeepEqual(got, after) {
			t.Errorf("it became %q: %v", edited, err)
		}
	})
}
