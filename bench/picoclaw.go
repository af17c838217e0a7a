//go:build linux

package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"keel/internal/fakemodel"
)

func picoclaw(binary string) product {
	return product{
		name:      "picoclaw",
		binary:    binary,
		workspace: ".picoclaw/workspace",
		configure: configurePicoClaw,
		serve:     func(*agent) []string { return []string{"gateway"} },
		ask:       func(text string) []string { return []string{"agent", "-m", text} },
		ready:     "/ready",
		open:      openPicoClaw,
		read:      func(path string) fakemodel.Reply { return fakemodel.Call("read_file", object{"path": path}) },
		shell: func(command string) fakemodel.Reply {
			return fakemodel.Call("exec", object{"action": "run", "command": command})
		},
		silence: "(no output)",
	}
}

// configurePicoClaw keeps its defaults, but for the model, the address, the
// socket and the heartbeat, which would take turns of its own.
func configurePicoClaw(ctx context.Context, a *agent) error {
	if _, err := a.run(ctx, "onboard"); err != nil {
		return err
	}
	path := filepath.Join(a.home, ".picoclaw/config.json")
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var config object
	if err := json.Unmarshal(data, &config); err != nil {
		return err
	}
	merge(config, object{
		"agents":       object{"defaults": object{"model_name": "m"}},
		"model_list":   []object{{"model_name": "m", "provider": "openai", "model": "m", "api_base": a.model.url, "api_keys": []string{"k"}}},
		"heartbeat":    object{"enabled": false},
		"gateway":      object{"host": a.address.IP, "port": a.address.Port},
		"channel_list": object{"pico": object{"enabled": true, "settings": object{"token": token}}},
	})
	if data, err = json.Marshal(config); err != nil {
		return err
	}
	// The file of secrets would override the key and the token.
	return errors.Join(os.WriteFile(path, data, 0o600), os.Remove(filepath.Join(a.home, ".picoclaw/.security.yml")))
}

func merge(into, from object) {
	for key, value := range from {
		have, haveObject := into[key].(object)
		if want, wantObject := value.(object); haveObject && wantObject {
			merge(have, want)
		} else {
			into[key] = value
		}
	}
}

func openPicoClaw(ctx context.Context, a *agent) (conversation, error) {
	options := &websocket.DialOptions{HTTPClient: a.client, Subprotocols: []string{"token." + token}}
	socket, _, err := websocket.Dial(ctx, a.url("/pico/ws?session_id="+rand.Text()), options) //nolint:bodyclose // The socket owns it.
	if err != nil {
		return nil, err
	}
	a.sockets = append(a.sockets, func() { _ = socket.CloseNow() })

	return func(text string) (string, error) {
		err := wsjson.Write(ctx, socket, object{"type": "message.send", "id": rand.Text(), "payload": object{"content": text}})
		for err == nil {
			var frame struct {
				Type    string
				Payload struct{ Kind, Content, Message string }
			}
			switch err = wsjson.Read(ctx, socket, &frame); {
			case frame.Type == "error":
				return "", fmt.Errorf("the message was refused: %s", frame.Payload.Message)
			case frame.Type == "message.create" && frame.Payload.Kind != "tool_calls":
				return frame.Payload.Content, err
			}
		}
		return "", err
	}, nil
}
