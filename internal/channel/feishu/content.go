package feishu

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"keel/internal/channel"
	"keel/internal/markdown"
)

// An element is a piece of a post, or the whole content of a simpler message.
type element struct {
	Tag, Text, Href, Language string
	UserID                    string `json:"user_id"`
	UserName                  string `json:"user_name"`
	ImageKey                  string `json:"image_key"`
	FileKey                   string `json:"file_key"`
	FileName                  string `json:"file_name"`
}

type post struct {
	Title     string
	Content   [][]element
	ContentV2 [][]element `json:"content_v2"`
	Files     []element
}

// A reader turns one message's content into words and media.
type reader struct {
	message string
	// names maps the keys and ids of mentions to what stands for them in the text.
	names map[string]string
	media []channel.Media
}

func (r *reader) read(kind, content string) (text string, media []channel.Media, unknown string) {
	var whole element
	if json.Unmarshal([]byte(content), &whole) != nil {
		return "", nil, kind
	}
	switch kind {
	case "text":
		text = r.named(whole.Text)
	case "post":
		text = r.post([]byte(content))
	case "image", "file", "media", "audio":
		r.attach(whole, kind == "audio")
	default:
		return "", nil, kind
	}
	return strings.TrimSpace(text), r.media, ""
}

// named replaces the keys of mentions. In reverse order, @_user_10 comes before @_user_1.
func (r *reader) named(text string) string {
	pairs := []string{"@_all", "@all"}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(r.names))) {
		if strings.HasPrefix(key, "@") {
			pairs = append(pairs, key, r.names[key])
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (r *reader) post(content []byte) string {
	var p post
	var byLocale map[string]post
	if json.Unmarshal(content, &byLocale) == nil && len(byLocale) > 0 {
		p = byLocale[slices.Max(slices.Collect(maps.Keys(byLocale)))]
	} else {
		_ = json.Unmarshal(content, &p) // What has another shape is skipped, and the rest is kept.
	}
	if len(p.ContentV2) > 0 {
		p.Content = p.ContentV2
	}
	var text strings.Builder
	text.WriteString(p.Title)
	for _, paragraph := range append(p.Content, p.Files) {
		text.WriteByte('\n')
		for _, e := range paragraph {
			r.attach(e, false)
			text.WriteString(r.words(e))
		}
	}
	return text.String()
}

func (r *reader) words(e element) string {
	switch e.Tag {
	case "a":
		return "[" + e.Text + "](" + e.Href + ")"
	case "at":
		if name, known := r.names[e.UserID]; known {
			return name
		}
		return "@" + cmp.Or(e.UserName, e.UserID)
	case "code_block":
		return markdown.Fenced(strings.ToLower(e.Language), e.Text)
	case "hr":
		return "---"
	case "md":
		for _, image := range markdownImage().FindAllStringSubmatch(e.Text, -1) {
			r.attach(element{ImageKey: image[1]}, false)
		}
		return r.named(mentionTag().ReplaceAllStringFunc(markdownImage().ReplaceAllString(e.Text, ""), func(tag string) string {
			parts := mentionTag().FindStringSubmatch(tag)
			return r.words(element{Tag: "at", UserID: parts[1], UserName: parts[2]})
		}))
	}
	return r.named(e.Text)
}

var (
	markdownImage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`!\[[^\]]*\]\((img_[\w-]+)\)`) })
	mentionTag    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<at user_id="([^"]*)">([^<]*)</at>`) })
)

// attach keeps an element's file or picture, if it has one. The picture of a video is only its cover.
func (r *reader) attach(e element, voice bool) {
	key, kind := e.FileKey, "file"
	if key == "" {
		key, kind = e.ImageKey, "image"
	}
	if key != "" {
		ref := messagePath(r.message) + "/resources/" + url.PathEscape(key) + "?type=" + kind
		r.media = append(r.media, channel.Media{Ref: ref, Name: e.FileName, Voice: voice})
	}
}
