package transcript

import (
	"encoding/json"
	"strings"
)

// A Field is one argument of a call.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value" doc:"A text as it is; any other value as JSON."`
}

// Argument returns the value that has a name. Of two, a tool takes the last.
func (c *Call) Argument(name string) (value string) {
	for _, field := range c.Arguments {
		if field.Name == name {
			value = field.Value
		}
	}
	return value
}

// fieldsOf lists arguments in the order written, repeats too, each as show has
// it. What is not an object is one field with no name.
func fieldsOf(arguments string, show func(string) string) (fields []Field) {
	decoder := json.NewDecoder(strings.NewReader(arguments))
	if first, _ := decoder.Token(); first != json.Delim('{') || !json.Valid([]byte(arguments)) {
		if strings.TrimSpace(arguments) == "" {
			return nil
		}
		return []Field{{Value: show(arguments)}}
	}
	for decoder.More() { // It is valid, so nothing fails.
		var raw json.RawMessage
		name, _ := decoder.Token()
		_ = decoder.Decode(&raw)
		value := string(raw)
		_ = json.Unmarshal(raw, &value) // Only a text is replaced.
		fields = append(fields, Field{show(name.(string)), show(value)})
	}
	return fields
}
