package fakemodel

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (r *Request) checkTools() error {
	p := r.profile
	if p.maxTools > 0 && len(r.Tools) > p.maxTools {
		return refuse(RuleTools, "Invalid 'tools': at most %d are allowed, not %d.", p.maxTools, len(r.Tools))
	}
	for i, tool := range r.definitions {
		switch {
		case !toolName.MatchString(tool.Name), p.letterFirst && strings.ContainsAny(tool.Name[:1], "0123456789-"):
			return refuse(RuleTools, "Invalid tool name %q.", tool.Name)
		case slices.Contains(r.Tools[:i], tool.Name):
			return refuse(RuleTools, "Tool names must be unique, and %q is repeated.", tool.Name)
		}
		if fault := tool.fault(p.schemaRules); fault != "" {
			return refuse(RuleTools, "Invalid schema for tool %q: %s.", tool.Name, fault)
		}
	}
	return nil
}

// fault says what is wrong with a tool's schema, if anything is.
func (d definition) fault(rules []schemaRule) string {
	if d.Schema == nil {
		return ""
	}
	var root obj
	_ = json.Unmarshal(d.Schema, &root) // Anything but an object has no type.
	if root["type"] != "object" && (!d.OpenAPI || root["type"] != "OBJECT") {
		return "the root must have type object"
	}
	if d.Strict {
		rules = append(slices.Clip(rules), strictMode)
	}
	if d.OpenAPI {
		rules = append(slices.Clip(rules), openAPISubset)
	}
	for i, node := range subschemas(root) {
		for _, rule := range rules {
			if fault := rule(node, i == 0); fault != "" {
				return fault
			}
		}
	}
	return ""
}

// subschemas returns a schema and then all those inside it. It follows keywords,
// so that a property that happens to be called "const" is not taken for one.
func subschemas(schema any) []obj {
	var all []obj
	switch node := schema.(type) {
	case []any:
		for _, item := range node {
			all = append(all, subschemas(item)...)
		}
	case obj:
		all = append(all, node)
		for _, keyword := range []string{"items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"} {
			all = append(all, subschemas(node[keyword])...)
		}
		for _, keyword := range []string{"properties", "$defs", "definitions"} {
			named, _ := node[keyword].(obj)
			for _, name := range slices.Sorted(maps.Keys(named)) {
				all = append(all, subschemas(named[name])...)
			}
		}
	}
	return all
}

// A schemaRule says what is wrong with one node of a schema, if anything is.
type schemaRule func(node obj, root bool) string

func plainRoot(node obj, root bool) string {
	if root && (node["oneOf"] != nil || node["anyOf"] != nil || node["allOf"] != nil) {
		return "oneOf, anyOf and allOf are not supported at the top level"
	}
	return ""
}

func arraysHaveItems(node obj, _ bool) string {
	if node["type"] == "array" && node["items"] == nil {
		return "array schema missing items"
	}
	return ""
}

func strictMode(node obj, _ bool) string {
	properties, _ := node["properties"].(obj)
	required, _ := node["required"].([]any)
	if node["type"] == "object" && (node["additionalProperties"] != false || len(required) != len(properties)) {
		return "strict mode needs every property required and additionalProperties false"
	}
	return ""
}

func openAPISubset(node obj, _ bool) string {
	for _, keyword := range []string{"$ref", "$schema", "const", "additionalProperties"} {
		if node[keyword] != nil {
			return "unknown name " + keyword
		}
	}
	values, _ := node["enum"].([]any)
	for _, value := range values {
		if _, ok := value.(string); !ok {
			return "enum values must be strings"
		}
	}
	return ""
}

func kimiDialect(node obj, _ bool) string {
	_, tuple := node["items"].([]any)
	switch ref, refers := node["$ref"].(string); {
	case node["type"] != nil && node["anyOf"] != nil:
		return "type must be defined inside anyOf, not beside it"
	case tuple:
		return "items must be an object"
	case refers && !strings.HasPrefix(ref, "#/$defs/"):
		return "references must start with #/$defs/"
	}
	return ""
}

var classEscape = regexp.MustCompile(`\\[dDwWsSb]`)

func grammarPatterns(node obj, _ bool) string {
	if pattern, _ := node["pattern"].(string); classEscape.MatchString(pattern) {
		return "failed to parse grammar: unknown escape in a pattern"
	}
	return ""
}
