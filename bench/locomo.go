//go:build linux

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"
)

// LoCoMo is by Maharana et al. (2024), at github.com/snap-research/LoCoMo, and they labelled its
// evidence. Its licence, CC BY-NC 4.0, is not Keel's, so none of it is in this repository.
var locomoPath = flag.String("locomo", "", "`path` of a LoCoMo file for the row evidence")

// unanswerable is the category of the questions that no message answers.
const unanswerable = 5

func readLoCoMo(path string) ([]labelled, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var samples []locomoSample
	if err := json.Unmarshal(data, &samples); err != nil {
		return nil, fmt.Errorf("%s is not a LoCoMo file: %w", path, err)
	}
	return each(samples, locomoSample.labelled)
}

type locomoSample struct {
	ID           string `json:"sample_id"`
	Conversation map[string]json.RawMessage
	QA           []struct {
		Question string
		Evidence []string
		Category int
	}
}

func (s locomoSample) labelled() (c labelled, _ error) {
	c.Name = s.ID
	for n := 1; s.Conversation[fmt.Sprint("session_", n)] != nil; n++ {
		session, err := s.session(fmt.Sprint("session_", n))
		if err != nil {
			return c, fmt.Errorf("session %d of %s: %w", n, s.ID, err)
		}
		c.Sessions = append(c.Sessions, session)
	}
	id := regexp.MustCompile(`D\d+:\d+`) // Some are written several to a string.
	for _, qa := range s.QA {
		evidence := slices.Compact(slices.Sorted(slices.Values(id.FindAllString(fmt.Sprint(qa.Evidence), -1))))
		if qa.Category != unanswerable && len(evidence) > 0 {
			c.Questions = append(c.Questions, question{qa.Question, evidence})
		}
	}
	return c, nil
}

// session leaves out the captions of images. The first speaker is the user.
func (s locomoSample) session(key string) (messages []message, _ error) {
	var (
		user, date string
		said       []struct {
			Speaker, Text string
			ID            string `json:"dia_id"`
		}
	)
	for name, value := range map[string]any{"speaker_a": &user, key + "_date_time": &date, key: &said} {
		if err := json.Unmarshal(s.Conversation[name], value); err != nil {
			return nil, err
		}
	}
	at, err := time.Parse("3:04 pm on 2 January, 2006", date)
	for _, m := range said {
		role := "assistant"
		if m.Speaker == user {
			role = "user"
		}
		messages = append(messages, message{ID: m.ID, Role: role, Text: m.Text, Speaker: m.Speaker, At: at})
	}
	return messages, err
}
