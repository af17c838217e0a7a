package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"keel/internal/fakemodel"
)

type script struct {
	Key    string
	Models []string
	Window int
	Steps  []step
}

type step struct {
	Reasoning, Text string
	Calls           []struct {
		Name string
		Args json.RawMessage
	}
	Finish fakemodel.Finish
	Fail   fakemodel.Failure
	PaceMS int `json:"pace_ms"`
}

func loadScript(path string, config *fakemodel.Config) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	var s script
	if err := decoder.Decode(&s); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	config.Key, config.Models, config.Window = cmp.Or(config.Key, s.Key), append(config.Models, s.Models...), s.Window
	var replies []fakemodel.Reply
	for _, step := range s.Steps {
		replies = append(replies, step.reply())
	}
	if len(replies) > 0 {
		config.Script = fakemodel.Steps(replies...)
	}
	return nil
}

func (s step) reply() fakemodel.Reply {
	reply := fakemodel.Reply{
		Reasoning: s.Reasoning, Text: s.Text, Finish: s.Finish, Fail: s.Fail,
		Pace: time.Duration(s.PaceMS) * time.Millisecond,
	}
	for _, call := range s.Calls {
		reply = reply.Call(call.Name, string(call.Args))
	}
	return reply
}
