package chat

import (
	"cmp"
	"strings"
	"unicode"

	"keel/internal/model"
	"keel/internal/model/wire"
)

const (
	openTag  = "<think>"
	closeTag = "</think>"
)

// A stage is how far the content has come, with regard to think tags.
type stage int

const (
	// starting content has been blank, or a prefix of the opening tag.
	starting stage = iota
	// tagged content is reasoning, up to the closing tag.
	tagged
	// unsure content is text, unless a closing tag shows that the chat
	// template had written the opening one.
	unsure
	// closed content has been blank since the closing tag.
	closed
	// answering content is text, whatever tags it mentions.
	answering
)

// prose tells a reply's reasoning from its text, wherever the service put it.
type prose struct {
	reply           *wire.Builder
	text, reasoning *wire.Draft
	details         details

	unopened bool
	stage    stage
	// held is content that may turn out to be part of a tag.
	held string
}

func (p *prose) add(d delta) {
	thought, place := d.ReasoningContent, inContent
	if thought == "" {
		thought, place = d.Reasoning, inPlain
	}
	if len(d.ReasoningDetails) > 0 {
		thought = cmp.Or(thought, p.details.add(p.reply, d.ReasoningDetails))
		p.thinking().State = &p.details
	}
	p.think(thought, place)
	switch content := d.Content.(type) {
	case string:
		p.scan(content)
	case []any:
		for _, piece := range content {
			fields, _ := piece.(map[string]any)
			p.think(textOf(fields["thinking"]), "")
			p.scan(textOf(piece))
		}
	}
	p.scan(d.Refusal)
}

// textOf returns the text in one of Mistral's pieces, or in a list of them.
func textOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case map[string]any:
		return textOf(value["text"])
	case []any:
		var text strings.Builder
		for _, piece := range value {
			text.WriteString(textOf(piece))
		}
		return text.String()
	default:
		return ""
	}
}

func (p *prose) thinking() *wire.Draft {
	if p.reasoning == nil {
		p.reasoning = p.reply.OpenFirst(model.KindReasoning)
	}
	return p.reasoning
}

func (p *prose) think(text, place string) {
	if text == "" {
		return
	}
	if p.thinking().State == nil && place != "" {
		p.reasoning.State = reasoningState{Place: place}
	}
	p.reasoning.Write(text)
}

func (p *prose) say(text string) {
	if text == "" {
		return
	}
	if p.text == nil {
		p.text = p.reply.Open(model.KindText)
	}
	p.text.Write(text)
}

// scan takes the next piece of content. A tag may be split across pieces.
func (p *prose) scan(piece string) {
	content := p.held + piece
	p.held = ""
	switch trimmed := strings.TrimLeftFunc(content, unicode.IsSpace); p.stage {
	case starting:
		switch rest, opens := strings.CutPrefix(trimmed, openTag); {
		case opens:
			p.enter(tagged, rest)
		case strings.HasPrefix(openTag, trimmed):
			p.held = content
			p.reply.Count(len(piece))
		case p.unopened && p.reasoning == nil:
			p.enter(unsure, content)
		default:
			p.enter(answering, content)
		}
	case tagged, unsure:
		p.scanForClose(content)
	case closed:
		if trimmed != "" {
			p.enter(answering, trimmed)
		}
	case answering:
		p.say(content)
	}
}

func (p *prose) enter(next stage, content string) {
	p.stage = next
	p.scan(content)
}

func (p *prose) scanForClose(content string) {
	// Where no tag was opened, one that is merely mentioned must not hide the
	// answer before it. Templates end the line after the real one.
	tag := closeTag
	if p.stage == unsure {
		tag += "\n"
	}
	before, after, found := strings.Cut(content, tag)
	if !found {
		if i := strings.LastIndexByte(content, '<'); i >= 0 && strings.HasPrefix(tag, content[i:]) {
			content, p.held = content[:i], content[i:]
		}
		p.write(content)
		return
	}
	p.write(before)
	if p.stage == unsure && p.text != nil {
		p.thinking().Replace(p.thinking().Text() + p.text.Text())
		p.reasoning.State = reasoningState{Place: inTags}
		p.text.Replace("")
	}
	p.enter(closed, after)
}

func (p *prose) write(content string) {
	if p.stage == tagged {
		p.think(content, inTags)
	} else {
		p.say(content)
	}
}

// flush gives up waiting for the rest of a tag.
func (p *prose) flush() {
	p.write(p.held)
	p.held = ""
}
