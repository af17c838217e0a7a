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
// out if its name is invalid or taken. Past the limit, the families take turns,
// so that one with hundreds of tools crowds out no other.
func portableTools(specs []model.ToolSpec) []model.ToolSpec {
	byName := map[string]model.ToolSpec{}
	for _, spec := range inTurns(specs) {
		if _, taken := byName[spec.Name]; !taken && spec.Name == portableName(spec.Name) && len(byName) < maxTools {
			spec.Schema = portableSchema(spec.Schema)
			byName[spec.Name] = spec
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b model.ToolSpec) int {
		return strings.Compare(a.Name, b.Name)
	})
}

// inTurns puts Keel's own tools first, and then the first tool of each family,
// the second of each, and so on. A family shares a prefix such as "mcp__notes__".
func inTurns(specs []model.ToolSpec) []model.ToolSpec {
	if len(specs) <= maxTools {
		return specs
	}
	turn, members := map[string]int{}, map[string]int{}
	for _, spec := range specs {
		if parts := strings.SplitN(spec.Name, "__", 3); len(parts) == 3 {
			family := parts[0] + "__" + parts[1]
			members[family]++
			turn[spec.Name] = members[family]
		}
	}
	return slices.SortedStableFunc(slices.Values(specs), func(a, b model.ToolSpec) int { return turn[a.Name] - turn[b.Name] })
}

// portableSchema loosens a schema until every provider takes it. Nothing is
// lost by that, as a tool validates its own arguments.
func portableSchema(schema json.RawMessage) json.RawMessage {
	root := decodeObject(schema)
	if root == nil {
		root = map[string]any{}
	}
	flattenRoot(root)
	loosen(root, asObject(root["$defs"]))
	if utf8.Valid(schema) && json.Valid(schema) && reflect.DeepEqual(root, decodeObject(schema)) {
		return schema // Models write arguments in the order of its properties.
	}
	repaired, _ := json.Marshal(root) // What was decoded can be encoded.
	return repaired
}

// flattenRoot makes the root a plain object with the properties of all its
// branches, and of what it or they refer to.
func flattenRoot(root map[string]any) {
	if definitions := asObject(root["definitions"]); definitions != nil {
		maps.Copy(definitions, asObject(root["$defs"]))
		root["$defs"] = definitions
		delete(root, "definitions")
	}
	properties := map[string]any{}
	for _, branch := range slices.Concat(asList(root["allOf"]), asList(root["anyOf"]), asList(root["oneOf"]), []any{root}) {
		_, target := referent(asObject(branch), asObject(root["$defs"]))
		maps.Copy(properties, asObject(asObject(target)["properties"]))
		maps.Copy(properties, asObject(asObject(branch)["properties"]))
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "not", "enum", "$ref"} {
		delete(root, keyword)
	}
	root["type"], root["properties"] = "object", properties
}

// referent returns the definition that a schema refers to, if there is one.
func referent(schema, definitions map[string]any) (ref string, target any) {
	ref, _ = schema["$ref"].(string)
	ref = strings.Replace(ref, "#/definitions/", "#/$defs/", 1)
	if name, ok := strings.CutPrefix(ref, "#/$defs/"); ok {
		target = definitions[name]
	}
	return ref, target
}

// loosen rewrites the shapes that some provider refuses, in a schema and in
// all those inside it.
func loosen(node any, definitions map[string]any) {
	schema := asObject(node)
	if schema == nil {
		return
	}
	if ref, target := referent(schema, definitions); target != nil {
		schema["$ref"] = ref
	} else {
		delete(schema, "$ref")
	}
	if asList(schema["required"]) == nil {
		delete(schema, "required") // An early draft had it as a boolean.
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
		loosen(child, definitions)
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
