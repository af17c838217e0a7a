//go:build linux

package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// serveStdio is the life of a server's program. Each leaves a grandchild in a
// session of its own, for Keel to clear away.
func serveStdio(kind string) {
	if err := exec.Command("sh", "-c", "setsid sleep 300 &").Run(); err != nil {
		panic(err)
	}
	note("started " + kind)
	fmt.Println("A banner, where only messages belong.")
	server := newServer()
	if _, err := os.Stat("broken"); err == nil || kind == "broken" {
		fmt.Fprintln(os.Stderr, "no database at", os.Getenv("DB_PASSWORD"))
		os.Exit(3)
	}
	switch kind {
	case "mute":
		time.Sleep(5 * time.Minute)
	case "mirror":
		server = mirror()
	case "odd":
		server = listing(oddTools())
	case "huge":
		var tools []*sdk.Tool
		for i := range 500 {
			tools = append(tools, &sdk.Tool{Name: fmt.Sprintf("t%03d", i)})
		}
		server = listing(tools)
	}
	_ = server.Run(context.Background(), &sdk.StdioTransport{}) // It ends with its input.
}

func note(line string) {
	file, err := os.OpenFile("notes", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintln(file, line)
}

func text(format string, args ...any) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

func addTool(s *sdk.Server, name string, run func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) {
	s.AddTool(&sdk.Tool{Name: name, InputSchema: object{"type": "object"}}, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return run(ctx, r), nil
	})
}

func newServer() *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ServerOptions{PageSize: 3})
	type words struct {
		Text string `json:"text"`
	}
	sdk.AddTool(s, &sdk.Tool{Name: "echo", Description: "Say it back."}, func(_ context.Context, _ *sdk.CallToolRequest, in words) (*sdk.CallToolResult, any, error) {
		return text("re: %s", in.Text), nil, nil
	})
	type (
		request = *sdk.CallToolRequest
		result  = *sdk.CallToolResult
	)
	addTool(s, "whoami", func(context.Context, request) result { return text("%d %q", os.Getpid(), os.Environ()) })
	addTool(s, "mixed", func(context.Context, request) result {
		var picture bytes.Buffer
		_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))) // To memory.
		return &sdk.CallToolResult{StructuredContent: object{"degrees": 21}, Content: []sdk.Content{
			&sdk.TextContent{Text: "Mild."}, &sdk.ImageContent{MIMEType: "image/png", Data: picture.Bytes()}, &sdk.ResourceLink{Name: "Week", URI: "note://week"},
			&sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "note://day", Text: "Sun all day."}}, &sdk.AudioContent{MIMEType: "audio/wav", Data: []byte{1}},
		}}
	})
	addTool(s, "refuse", func(context.Context, request) result {
		refusal := text("No such city")
		refusal.IsError = true
		return refusal
	})
	addTool(s, "grow", func(context.Context, request) result {
		addTool(s, "grown", func(context.Context, request) result { return text("new") })
		return text("done")
	})
	addTool(s, "wait", func(ctx context.Context, r request) result {
		for ctx.Err() == nil {
			_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Total: 4, Message: "sorting"})
			time.Sleep(20 * time.Millisecond)
		}
		note("cancelled")
		return text("late")
	})
	addTool(s, "crash", func(context.Context, request) result {
		note("crashing")
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(7)
		return nil
	})
	addTool(s, "freeze", func(context.Context, request) result {
		note("freezing")
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		select {}
	})
	s.AddResource(&sdk.Resource{Name: "Week", URI: "note://week"}, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: "note://week", Text: "Rain on Friday."}}}, nil
	})
	plan := &sdk.Prompt{Name: "plan", Arguments: []*sdk.PromptArgument{{Name: "city", Required: true}, {Name: "wish"}}}
	s.AddPrompt(plan, func(_ context.Context, r *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		wording := text("Plan a day in <%s> with <%s>.", r.Params.Arguments["city"], r.Params.Arguments["wish"])
		return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: wording.Content[0]}}}, nil
	})
	return s
}

// listing is a server of tools that the SDK would not let it add. Each says its name.
func listing(tools []*sdk.Tool) *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	s.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
			switch method {
			case "tools/list":
				return &sdk.ListToolsResult{Tools: tools}, nil
			case "tools/call":
				return text("I am %s", r.(*sdk.CallToolRequest).Params.Name), nil
			}
			return next(ctx, method, r)
		}
	})
	return s
}

func oddTools() (tools []*sdk.Tool) {
	for _, name := range []string{"a.b", "a b", "a_b", "files.read", "查询", "搜索", "9", "twice", "twice", "", strings.Repeat("x", 80), strings.Repeat("x", 81)} {
		tools = append(tools, &sdk.Tool{Name: name})
	}
	for name, schema := range map[string]string{
		"either":   `{"anyOf":[{"properties":{"a":{"type":"string"}}},{"properties":{"b":{"type":"array"}}}]}`,
		"referred": `{"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#/definitions/In","definitions":{"In":{"type":"object","properties":{"next":{"$ref":"#/definitions/In"}}}}}`,
		"untyped":  `{"properties":{"a":{},"b":true,"c":{"type":"string","pattern":"\\d+"},"d":{"type":"array","items":[{"const":1}]},"e":{"type":"string","anyOf":[{"enum":["x"]}]}}}`,
		"nullable": `{"type":["object","null"],"properties":null,"required":null}`,
		"dangling": `{"properties":{"a":{"$ref":"#/$defs/Missing","required":true}}}`,
		"scalar":   `{"type":"string"}`,
		"prose":    `"anything"`,
		"vast":     `{"description":"` + strings.Repeat("long ", 10000) + `"}`,
	} {
		tools = append(tools, &sdk.Tool{Name: name, InputSchema: json.RawMessage(schema)})
	}
	return tools
}
