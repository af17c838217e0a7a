package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"keel/internal/fakemodel"
)

func load(t *testing.T, text string, config fakemodel.Config) (fakemodel.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "script.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	err := loadScript(path, &config)
	return config, err
}

func TestScriptBecomesSteps(t *testing.T) {
	config, err := load(t, `{"key":"k","steps":[{"text":"Reading.","calls":[{"name":"read","args":{"path":"a"}}]}]}`, fakemodel.Config{})
	if err != nil {
		t.Fatal(err)
	}
	want := fakemodel.Say("Reading.").Call("read", `{"path":"a"}`)
	if got := config.Script(&fakemodel.Request{}); config.Key != "k" || !reflect.DeepEqual(got, want) {
		t.Errorf("key %q, reply %+v", config.Key, got)
	}
}

func TestAScriptLeavesTheFlagsInForce(t *testing.T) {
	config, err := load(t, `{"steps":[{"text":"hi"}]}`, fakemodel.Config{Key: "k", Models: []string{"big"}})
	if err != nil || config.Key != "k" || !reflect.DeepEqual(config.Models, []string{"big"}) {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestMistypedFieldIsRefused(t *testing.T) {
	if _, err := load(t, `{"steps":[{"txet":"hi"}]}`, fakemodel.Config{}); err == nil || !strings.Contains(err.Error(), `script.json: json: unknown field "txet"`) {
		t.Errorf("got %v", err)
	}
}
