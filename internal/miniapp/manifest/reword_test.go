package manifest

import (
	"reflect"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/lang"
)

func TestEveryPatternHasAHintInChinese(t *testing.T) {
	lang.Set("zh")
	t.Cleanup(func() { lang.Set("en") })
	registry := huma.NewMapRegistry("#/$defs/", huma.DefaultSchemaNamer)
	registry.Schema(reflect.TypeFor[Manifest](), true, "")
	for _, schema := range registry.Map() {
		for name, field := range schema.Properties {
			if field.Pattern != "" && hint(field.PatternDescription) == field.PatternDescription {
				t.Errorf("%s has none for %q", name, field.PatternDescription)
			}
		}
	}
}
