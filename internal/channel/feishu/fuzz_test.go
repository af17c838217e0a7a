package feishu

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"keel/internal/channel/channeltest"
	"keel/internal/fuzztest"
)

func FuzzRenderMentionsNobody(f *testing.F) {
	f.Add("```\n<at\tuser_id=\"all\"></at>\n<at\nid=all></at>\n```")
	mention := regexp.MustCompile(`<at\s`)
	channeltest.FuzzRender(f, render, func(rendered string) bool { return !mention.MatchString(rendered) })
}

func FuzzAnAcknowledgementEchoesItsFrame(f *testing.F) {
	f.Add(appendBytes(pingFrame(7), payloadField, []byte(`{"a":1}`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := parseFrame(data)
		if err != nil {
			return
		}
		ack, err := parseFrame(got.acknowledgement("3"))
		got.headers["biz_rt"] = "3"
		if err != nil || !bytes.HasPrefix(ack.envelope, got.envelope) || len(ack.headers) != len(got.headers) || string(ack.payload) != `{"code":200}` {
			t.Errorf("%+v is acknowledged by %+v: %v", got, ack, err)
		}
	})
}

func FuzzContentNamesOnlyItsOwnFiles(f *testing.F) {
	fuzztest.Seed(f, `{"text":"@_user_1 hi","file_key":"../a?b"}`,
		`{"zh_cn":{"title":"t","content":[[{"tag":"md","text":"![a](img_1) <at user_id=\"u\">n</at>"},{"tag":"img","image_key":"k"},{"tag":"code_block","text":"c"}]]}}`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, kind := range []string{"text", "post", "file"} {
			_, media, _ := (&reader{message: "m", names: map[string]string{"@_user_1": "@Ann"}}).read(kind, content)
			for _, each := range media {
				if key, own := strings.CutPrefix(each.Ref, messagePath("m")+"/resources/"); !own || strings.Contains(key, "/") || strings.Count(key, "?") != 1 {
					t.Errorf("it names %q", each.Ref)
				}
			}
		}
	})
}
