package main

import (
	"bytes"
	"encoding/json"
	"net/http"

	"keel/internal/fakemodel"
)

// directed returns a script that asks a server for each reply, so that tests in
// another language can decide, and delay, what the model says.
func directed(url string) fakemodel.Script {
	return func(r *fakemodel.Request) fakemodel.Reply {
		told, _ := json.Marshal(map[string]any{ // These are plain values.
			"user": r.LastUser(), "step": r.Step(), "model": r.Model, "thinking": r.Thinking, "system": r.System, "body": string(r.Body),
		})
		response, err := http.Post(url, "application/json", bytes.NewReader(told))
		var next step
		if err == nil {
			defer response.Body.Close()
			err = json.NewDecoder(response.Body).Decode(&next)
		}
		if err != nil {
			return fakemodel.Say("The director failed: " + err.Error())
		}
		return next.reply()
	}
}
