package configapi

import (
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"keel/internal/config"
)

// Values are settings under the keys that config.toml gives them.
type Values map[string]any

// Schema describes them from the types that the file is read into. Huma's own
// description would go by json tags, and the file goes by toml tags.
func (Values) Schema(registry huma.Registry) *huma.Schema {
	registry.Map()["Config"] = schemaOf(reflect.TypeFor[config.Config]())
	return &huma.Schema{Ref: "#/components/schemas/Config"}
}

func schemaOf(t reflect.Type) *huma.Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Struct:
		table := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}, AdditionalProperties: false}
		for field := range t.Fields() {
			member := schemaOf(field.Type)
			for choice := range strings.FieldsSeq(field.Tag.Get("oneof")) {
				member.Enum = append(member.Enum, choice)
			}
			table.Properties[config.KeyOf(field)] = member
		}
		return table
	case reflect.Map:
		return &huma.Schema{Type: huma.TypeObject, AdditionalProperties: schemaOf(t.Elem())}
	case reflect.Slice:
		return &huma.Schema{Type: huma.TypeArray, Items: schemaOf(t.Elem())}
	default:
		return huma.SchemaFromType(nil, t) // Only a struct needs the registry.
	}
}
