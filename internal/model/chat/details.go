package chat

import (
	"encoding/json"
	"strings"

	"keel/internal/model/wire"
)

// A detailPart is an entry of reasoning_details, or a fragment of one.
type detailPart map[string]json.RawMessage

// details joins the fragments of reasoning_details back into the entries that
// a reply would have held had it not been streamed.
type details []*detail

type detail struct {
	fields detailPart
	// key names the field that arrives in fragments, if there is one.
	key  string
	text strings.Builder
}

// add returns the readable text of the fragments.
func (d *details) add(reply *wire.Builder, parts []detailPart) string {
	var readable strings.Builder
	for _, part := range parts {
		entry := d.entryFor(part)
		for key, value := range part {
			var text string
			if key == entry.key && json.Unmarshal(value, &text) == nil {
				entry.text.WriteString(text)
				readable.WriteString(text)
				reply.Count(len(text))
			} else if old := entry.fields[key]; old == nil || !filled(old) && filled(value) {
				entry.fields[key] = value
				reply.Count(len(value))
			}
		}
	}
	return readable.String()
}

func filled(value json.RawMessage) bool { return wire.Present(value) && string(value) != `""` }

func (d *details) entryFor(part detailPart) *detail {
	var key string
	switch string(part["type"]) {
	case `"reasoning.text"`:
		key = "text"
	case `"reasoning.summary"`:
		key = "summary"
	}
	if key != "" && len(*d) > 0 {
		last := (*d)[len(*d)-1]
		// A signature is an entry's last fragment.
		if last.key == key && string(last.fields["index"]) == string(part["index"]) && !filled(last.fields["signature"]) {
			return last
		}
	}
	entry := &detail{fields: detailPart{}, key: key}
	*d = append(*d, entry)
	return entry
}

// MarshalJSON writes the details as a [reasoningState].
func (d *details) MarshalJSON() ([]byte, error) {
	entries := make([]wire.Object, len(*d))
	for i, entry := range *d {
		entries[i] = wire.Object{}
		for key, value := range entry.fields {
			entries[i][key] = value
		}
		if entry.key != "" {
			entries[i][entry.key] = entry.text.String()
		}
	}
	return json.Marshal(wire.Object{"place": inDetails, "details": entries})
}
