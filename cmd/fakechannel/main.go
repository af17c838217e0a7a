// Command fakechannel serves a fake chat platform, and prints the address at which to steer it.
//
//	fakechannel telegram|wechat
//
// A POST to /METHOD calls that method of the fake. Its body lists the arguments
// as JSON, and its answer is the result, if there is one:
//
//	curl ADDRESS/Settings -d '[]'
//	curl ADDRESS/Say -d '[{"From": "1001", "Text": "Hello"}]'
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"reflect"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/telegram/faketelegram"
	"keel/internal/channel/wechat/fakewechat"
)

func main() {
	fmt.Fprintln(os.Stderr, "fakechannel:", run(os.Args[1:]))
	os.Exit(2)
}

func run(args []string) error {
	var fake channeltest.Fake
	switch fmt.Sprint(args) {
	case "[telegram]":
		fake = faketelegram.Start()
	case "[wechat]":
		fake = fakewechat.Start()
	default:
		return errors.New("name one platform: telegram or wechat")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	http.HandleFunc("POST /{method}", func(w http.ResponseWriter, r *http.Request) {
		if err := call(reflect.ValueOf(fake).MethodByName(r.PathValue("method")), w, r); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	})
	fmt.Printf("http://%s\n", listener.Addr())
	return http.Serve(listener, nil)
}

func call(method reflect.Value, w http.ResponseWriter, r *http.Request) error {
	if !method.IsValid() {
		return errors.New("the fake has no such method")
	}
	var (
		args    []reflect.Value
		targets []any
	)
	for kind := range method.Type().Ins() {
		arg := reflect.New(kind)
		args, targets = append(args, arg.Elem()), append(targets, arg.Interface())
	}
	if err := json.NewDecoder(r.Body).Decode(&targets); err != nil {
		return err
	}
	var result any
	if results := method.Call(args); len(results) > 0 {
		result = results[0].Interface()
	}
	return json.NewEncoder(w).Encode(result)
}
