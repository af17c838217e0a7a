package manifest

import (
	"encoding/json"
	"strings"
	"testing"

	"keel/internal/fuzztest"
)

func FuzzAManifestMeansTheSameWhenItIsWrittenAgain(f *testing.F) {
	fuzztest.Seed(f, `{"id":"a","version":"1","name":"A","description":{"en":"B","zh":"乙"},"icon":"📝"}`, "null",
		`{"id":"a-b","version":"1.0.0","name":"A","description":"B","server":"s.js","page":"p.html","data_version":0,
		"tools":[{"name":"add","description":"C","effect":"write","schema":{"type":"object","properties":{"n":{"type":"integer","minimum":1,"enum":[1]},"s":{"pattern":"^a"}},"required":["n"]},"example":{"n":1}}],
		"actions":[{"id":"x","label":"X","on":["message"],"accept":"audio/*"}],"commands":[{"name":"c","help":"D"}],"hooks":{"before":["ba*"]},
		"capabilities":{"hosts":["*.example.com"],"generate":true,"schedules":[{"job":"j","cron":"0 9 * * 1-5","timezone":"Asia/Shanghai"},{"job":"k","every":"1h"}]}}`)
	read := func(text string) (written string, err error) {
		m, err := Read(Files{Name: []byte(text), "s.js": nil, "p.html": nil})
		data, _ := json.Marshal(m) // It has just been read.
		return string(data), err
	}
	f.Fuzz(func(t *testing.T, text string) {
		written, err := read(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), Name) || strings.Contains(err.Error(), "Go struct") || strings.Contains(err.Error(), "Go value") {
				t.Errorf("it is refused with: %v", err)
			}
		} else if again, err := read(written); err != nil || again != written {
			t.Errorf("it is %s, and then %s, %v", written, again, err)
		}
	})
}
