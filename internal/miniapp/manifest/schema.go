package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"keel/internal/lang"
)

const maxSchema = 8 << 10

// Arguments returns the tool's schema, as a model is told it.
func (t Tool) Arguments() json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, t.Schema) != nil {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return compact.Bytes()
}

// Checker returns a function that reports why arguments do not fit the tool's schema.
func (t Tool) Checker() (func(json.RawMessage) error, error) {
	var schema jsonschema.Schema
	if len(t.Arguments()) > maxSchema {
		return nil, lang.Errorf("its schema is over the limit of %d KB", maxSchema>>10)
	} else if err := json.Unmarshal(t.Arguments(), &schema); err != nil {
		return nil, mistyped(err)
	}
	// It is checked in Keel's own process, where a reference could loop. Not every provider takes one, either.
	plain, _ := json.Marshal(&schema) // It has just been read.
	if schema.Type != "object" || bytes.Contains(plain, []byte(`"$ref"`)) || bytes.Contains(plain, []byte(`"$dynamicRef"`)) {
		return nil, lang.Errorf("its schema must be of the type object, and have no $ref")
	}
	resolved, err := schema.Resolve(nil)
	return func(arguments json.RawMessage) error {
		var object map[string]any
		if json.Unmarshal(arguments, &object) != nil || object == nil {
			return errors.New("they are not a JSON object")
		}
		if err := resolved.Validate(object); err != nil {
			return errors.New(strings.NewReplacer("validating root: ", "", "validating /properties/", "", "validating ", "").Replace(err.Error()))
		}
		return nil
	}, err
}
