// Command fakemodel serves a fake model and prints its base URL.
//
//	fakemodel [--listen ADDRESS] [--profile NAME] [--key KEY] [--model NAME]... [--director URL] [SCRIPT.json]
//
// Without a script it echoes. A script lists the replies to each user message,
// and may set the key, models and window:
//
//	{"steps": [
//		{"calls": [{"name": "read", "args": {"path": "notes.txt"}}]},
//		{"reasoning": "It is short.", "text": "One line.", "pace_ms": 50}
//	]}
//
// A director is posted each request's user, step, model, thinking, system and
// body, and answers with one such step.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"keel/internal/fakemodel"
)

func main() {
	var config fakemodel.Config
	flag.StringVar(&config.Listen, "listen", "127.0.0.1:0", "the `address` to serve")
	flag.StringVar(&config.Profile, "profile", "compatible", "the `service` to imitate: "+strings.Join(fakemodel.Profiles(), ", "))
	flag.StringVar(&config.Key, "key", "", "the `key` to demand")
	flag.Func("model", "a `name` to serve, in place of the service's own", func(name string) error {
		config.Models = append(config.Models, name)
		return nil
	})
	flag.Func("director", "the `URL` to ask for each reply", func(url string) error {
		config.Script = directed(url)
		return nil
	})
	flag.Parse()
	if err := run(config, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "fakemodel:", err)
		os.Exit(2)
	}
}

func run(config fakemodel.Config, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("unexpected %q: give the flags first, then one script", args[1])
	}
	if len(args) == 1 {
		if err := loadScript(args[0], &config); err != nil {
			return err
		}
	}
	stopped, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := fakemodel.Listen(config)
	if err != nil {
		return err
	}
	defer server.Close()
	fmt.Println(server.URL)
	<-stopped.Done()
	for _, refusal := range server.Refusals() {
		fmt.Fprintln(os.Stderr, "refused:", refusal)
	}
	return nil
}
