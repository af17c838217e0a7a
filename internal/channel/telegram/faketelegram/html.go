package faketelegram

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"keel/internal/channel/channeltest"
)

// parse reads a message's text. XML is as strict as Telegram about tags and entities.
func parse(source, mode string) (seen channeltest.Seen, err error) {
	switch mode {
	case "":
		seen.Text = source
	case "HTML":
		if seen, err = parseHTML(source); err != nil {
			return seen, fmt.Errorf("can't parse entities: %w", err)
		}
	default:
		return seen, errors.New("unsupported parse_mode")
	}
	if seen.Text = strings.TrimSpace(seen.Text); seen.Text == "" {
		return seen, errors.New("message text is empty")
	}
	if units(seen.Text) > 4096 || len(source) > 32768 {
		return seen, errors.New("message is too long")
	}
	return seen, nil
}

func parseHTML(source string) (seen channeltest.Seen, err error) {
	var open []string
	var starts []int
	for decoder, styles := xml.NewDecoder(strings.NewReader(source)), 0; err == nil; {
		var token xml.Token
		token, err = decoder.Token()
		switch token := token.(type) {
		case xml.CharData:
			seen.Text += string(token)
		case xml.StartElement:
			name := token.Name.Local
			if !slices.Contains(strings.Fields("b strong i em u ins s strike del a code pre blockquote tg-spoiler"), name) || slices.Contains(open, name) {
				return seen, fmt.Errorf("unsupported start tag %q", name)
			}
			open, starts = append(open, name), append(starts, len(seen.Text))
		case xml.EndElement:
			name, inside := token.Name.Local, seen.Text[starts[len(starts)-1]:]
			open, starts = open[:len(open)-1], starts[:len(starts)-1]
			switch styles++; {
			case styles > 100: // They are ignored.
			case name == "b" || name == "strong":
				seen.Bold = append(seen.Bold, inside)
			case name == "pre" || name == "code" && !slices.Contains(open, "pre"):
				seen.Code = append(seen.Code, inside)
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return seen, err
}
