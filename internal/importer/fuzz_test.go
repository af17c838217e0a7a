package importer

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzObjectsAreThoseThatADecoderFinds(f *testing.F) {
	fuzztest.Seed(f, `[{"a":"}\\\"{\\\\","b":[{}]}, {}]`, `[{"a":`,
		`[{"current_node":"b","mapping":{"a":{"message":{"author":{"role":"user"},"create_time":1.7e9,"content":{"parts":["Hi",{"text":"there"}]}}},
		"b":{"parent":"a","message":{"author":{"role":"assistant"},"content":{"parts":["\ue200entity\ue202[\"a\",\"b\"]\ue201【1†c】"]}}}}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		var found []json.RawMessage
		var broken error
		for object, err := range objects(strings.NewReader(text)) {
			if broken = err; err != nil {
				break
			}
			found = append(found, bytes.Clone(object))
			var exported thread
			_ = json.Unmarshal(object, &exported) // What fits is enough.
			c, _ := exported.conversation()
			for _, m := range c.Messages {
				if m.Role != user && m.Role != assistant || strings.TrimSpace(m.Text) == "" || len(c.Messages) > len(exported.Nodes)+1 {
					t.Errorf("it has the message %+v", m)
				}
			}
		}
		var want []json.RawMessage
		if json.Unmarshal([]byte(text), &want) != nil || slices.ContainsFunc(want, func(item json.RawMessage) bool { return item[0] != '{' }) {
			return
		}
		if broken != nil || !slices.EqualFunc(found, want, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			t.Errorf("it has the objects %q, %v", found, broken)
		}
	})
}
