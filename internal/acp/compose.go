package acp

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	sdk "github.com/coder/acp-go-sdk"

	"keel/internal/api"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/markdown"
	"keel/internal/workspace"
)

// compose makes a message of a prompt. A link to a file becomes an @ reference, which Keel checks like
// any other. A text that the editor embeds, perhaps unsaved, follows the user's words and is not one of them.
func compose(ctx context.Context, c *client.Client, dir string, blocks []sdk.ContentBlock) (m api.NewMessage, err error) {
	var embedded string
	for i, block := range blocks {
		switch {
		case block.Text != nil && i > 0 && blocks[i-1].Text == nil: // It must not run on from a name or a line's number.
			m.Text = spaced(m.Text, block.Text.Text)
		case block.Text != nil:
			m.Text += block.Text.Text
		case block.Image != nil:
			err = attachImage(ctx, c, &m, block.Image.Data)
		case block.ResourceLink != nil:
			m.Text = spaced(m.Text, reference(dir, block.ResourceLink.Uri))
		case block.Resource != nil && block.Resource.Resource.TextResourceContents != nil:
			resource := block.Resource.Resource.TextResourceContents
			name := strings.TrimPrefix(reference(dir, resource.Uri), "@")
			m.Text, embedded = spaced(m.Text, name), embedded+"\n\n"+name+"\n"+markdown.Fenced("", resource.Text)
		case block.Resource != nil && block.Resource.Resource.BlobResourceContents != nil:
			err = attachFile(ctx, c, &m, block.Resource.Resource.BlobResourceContents)
		default:
			err = fault.Invalid.Mark(lang.Errorf("Keel takes text, images and files from an editor, and nothing else."))
		}
		if err != nil {
			return m, err
		}
	}
	if embedded != "" {
		m.Text, m.Own, m.Foreign = m.Text+embedded, m.Text, true
	}
	return m, nil
}

// spaced joins two texts, with a space unless there is one already.
func spaced(text, more string) string {
	if text == "" || text != strings.TrimRightFunc(text, unicode.IsSpace) || more != strings.TrimLeftFunc(more, unicode.IsSpace) {
		return text + more
	}
	return text + " " + more
}

// reference spells a file's URI as a user would, with the lines that a fragment such as #L10:20 names. Any other URI stays as it is.
func reference(dir, uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return uri
	}
	name := filepath.FromSlash(u.Path)
	if drive := strings.TrimPrefix(name, `\`); filepath.VolumeName(drive) != "" {
		name = drive
	}
	name = workspace.Workspace{Dir: dir}.Show(name)
	word := `@"` + name + `"`
	if strings.Contains(name, `"`) {
		word = "@“" + name + "”"
	}
	if lines := strings.FieldsFunc(u.Fragment, func(r rune) bool { return r < '0' || r > '9' }); strings.HasPrefix(u.Fragment, "L") && len(lines) > 0 {
		word += fmt.Sprintf(":%s-%s", lines[0], lines[len(lines)-1])
	}
	return word
}

func decode(encoded string) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, fault.Invalid.Mark(lang.Errorf("The editor sent a file that is not in base64: %w", err))
	}
	return data, nil
}

func attachImage(ctx context.Context, c *client.Client, m *api.NewMessage, encoded string) error {
	data, err := decode(encoded)
	if err != nil {
		return err
	}
	image, err := c.Upload(ctx, data)
	m.Images = append(m.Images, image.Hash)
	return err
}

func attachFile(ctx context.Context, c *client.Client, m *api.NewMessage, resource *sdk.BlobResourceContents) error {
	data, err := decode(resource.Blob)
	if err != nil {
		return err
	}
	var name string
	if u, err := url.Parse(resource.Uri); err == nil {
		_, name = path.Split(u.Path)
	}
	upload, err := c.UploadFile(ctx, cmp.Or(name, "file"), data)
	m.Uploads = append(m.Uploads, upload)
	return err
}
