package wire

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"keel/internal/model"
)

// maxTools is the most that OpenAI's Chat allows.
const maxTools = 128

// portableTools returns tools that no provider refuses, sorted for the prompt
// cache. One bad definition would fail the whole request, so a tool is left
// out if its name is invalid or taken, or if it comes past the limit.
func portableTools(specs []model.ToolSpec) []model.ToolSpec {
	byName := map[string]model.ToolSpec{}
	for _, spec := range specs {
		if _, taken := byName[spec.Name]; !taken && spec.Name == portableName(spec.Name) && len(byName) < maxTools {
			spec.Schema = portableSchema(spec.Schema)
			byName[spec.Name] = spec
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b model.ToolSpec) int {
		return strings.Compare(a.Name, b.Name)
	})
}

// portableSchema loosens a schema until every provider takes it. Nothing is
// lost by that, as a tool validates its own arguments.
func portableSchema(schema json.RawMessage) json.RawMessage {
	root := decodeObject(schema)
	if root == nil {
		root = map[string]any{}
	}
	flattenRoot(root)
	loosen(root)
	if utf8.Valid(schema) && json.Valid(schema) && reflect.DeepEqual(root, decodeObject(schema)) {
		return schema // Models write arguments in the order of its properties.
	}
	repaired, _ := json.Marshal(root) // What was decoded can be encoded.
	return repaired
}

// flattenRoot makes the root a plain object with the properties of all its branches.
func flattenRoot(root map[string]any) {
	properties := map[string]any{}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, branch := range asList(root[keyword]) {
			maps.Copy(properties, asObject(asObject(branch)["properties"]))
		}
		delete(root, keyword)
	}
	maps.Copy(properties, asObject(root["properties"]))
	root["type"], root["properties"] = "object", properties
	if definitions := asObject(root["definitions"]); definitions != nil {
		maps.Copy(definitions, asObject(root["$defs"]))
		root["$defs"] = definitions
		delete(root, "definitions")
	}
}

// loosen rewrites the shapes that some provider refuses, in a schema and in
// all those inside it.
func loosen(node any) {
	schema := asObject(node)
	if schema == nil {
		return
	}
	if ref, ok := schema["$ref"].(string); ok {
		ref = strings.Replace(ref, "#/definitions/", "#/$defs/", 1)
		if schema["$ref"] = ref; !strings.HasPrefix(ref, "#/$defs/") {
			delete(schema, "$ref")
		}
	}
	if pattern, _ := schema["pattern"].(string); strings.Contains(pattern, `\`) {
		delete(schema, "pattern") // llama.cpp cannot make a grammar of some escapes.
	}
	if branches := asList(schema["anyOf"]); branches != nil && schema["type"] != nil {
		for _, branch := range branches {
			if branch := asObject(branch); branch != nil && branch["type"] == nil {
				branch["type"] = schema["type"]
			}
		}
		delete(schema, "type")
	}
	isArray := schema["type"] == "array" || slices.Contains(asList(schema["type"]), "array")
	if tuple := asList(schema["items"]); len(tuple) > 0 {
		schema["items"] = map[string]any{"anyOf": tuple}
	} else if isArray && asObject(schema["items"]) == nil {
		schema["items"] = map[string]any{}
	}
	for _, child := range children(schema) {
		loosen(child)
	}
}

func children(schema map[string]any) []any {
	found := []any{schema["items"], schema["additionalProperties"], schema["not"]}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "prefixItems"} {
		found = append(found, asList(schema[keyword])...)
	}
	for _, keyword := range []string{"properties", "patternProperties", "$defs"} {
		found = slices.AppendSeq(found, maps.Values(asObject(schema[keyword])))
	}
	return found
}

func asObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}
