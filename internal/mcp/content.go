package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"keel/internal/tool"
)

// A page gathers what a server sent, as a model can take it.
type page struct {
	parts  []string
	images [][]byte
}

func (p *page) say(format string, args ...any) {
	p.parts = append(p.parts, strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (p *page) add(content sdk.Content) {
	switch c := content.(type) {
	case *sdk.TextContent:
		p.parts = append(p.parts, c.Text)
	case *sdk.ImageContent:
		p.images = append(p.images, c.Data)
	case *sdk.AudioContent:
		p.say("[Audio was left out: %s, %d bytes]", c.MIMEType, len(c.Data))
	case *sdk.ResourceLink:
		p.say("[Link to the resource %s: %s] %s", cmp.Or(c.Title, c.Name), c.URI, c.Description)
	case *sdk.EmbeddedResource:
		p.addResource(c.Resource)
	}
}

func (p *page) addResource(r *sdk.ResourceContents) {
	switch {
	case r == nil:
	case utf8.Valid(r.Blob) && !slices.Contains(r.Blob, 0):
		p.say("[Resource %s]\n%s%s", r.URI, r.Text, r.Blob)
	case strings.HasPrefix(r.MIMEType, "image/"):
		p.say("[Resource %s is an image]", r.URI)
		p.images = append(p.images, r.Blob)
	default:
		p.say("[Resource %s was left out: %s, %d bytes]", r.URI, cmp.Or(r.MIMEType, "binary"), len(r.Blob))
	}
}

func (p *page) result() tool.Result {
	if len(p.parts) == 0 && len(p.images) == 0 {
		return tool.Result{Text: "[Nothing]"}
	}
	return tool.Result{Text: strings.Join(p.parts, "\n"), Images: p.images}
}

func resultOf(answer *sdk.CallToolResult) tool.Result {
	var p page
	for _, content := range answer.Content {
		p.add(content)
	}
	// Most servers repeat their structured content as text, which is enough.
	repeats := func(text string) bool {
		var value any
		structured, _ := answer.StructuredContent.(map[string]any)
		return len(structured) == 1 && slices.Contains(slices.Collect(maps.Values(structured)), any(text)) ||
			json.Unmarshal([]byte(text), &value) == nil && reflect.DeepEqual(value, answer.StructuredContent)
	}
	if answer.StructuredContent != nil && !slices.ContainsFunc(p.parts, repeats) {
		encoded, _ := json.Marshal(answer.StructuredContent) // It came from JSON.
		exact, _ := answer.Meta[exactKey].(string)
		p.say("%s", cmp.Or(exact, string(encoded)))
	}
	result := p.result()
	result.Failed = answer.IsError
	return result
}
