package media

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/model/provider"
	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// Kit returns the group of those tools whose route has an engine, and nothing if none has.
// Each call costs money, so none is repeated after a crash.
func (s Studio) Kit() func(journal.Created) tool.Kit {
	all := sync.OnceValue(func() []tool.Tool {
		return []tool.Tool{
			tool.New("generate_image", "Make a picture, or edit those in images. It is saved and the user gets it.", tool.Other, s.generateImage),
			tool.New("speak", "Turn text into speech. It is saved and the user gets it.", tool.Other, s.speakTo),
			tool.New("transcribe", "Get the words of an audio file.", tool.Other, s.transcribeFile),
		}
	})
	return func(journal.Created) (kit tool.Kit) {
		var tools []tool.Tool
		routes := s.Config.Config().Routes
		for i, engines := range [][]string{routes.Image, routes.Speech, routes.Transcription} {
			if len(engines) > 0 {
				tools = append(tools, all()[i])
			}
		}
		if tools != nil {
			kit.Groups = []tool.Group{tool.Fixed("media", "make or edit images, speak, transcribe", tools...)}
		}
		return kit
	}
}

func payer(env tool.Env) journal.RunID { return journal.RunID{Session: env.Session, Number: env.Run} }

type imageArgs struct {
	Prompt    string   `json:"prompt" minLength:"1" maxLength:"32000"`
	Path      string   `json:"path" doc:"Where to save it: .png or .jpg"`
	Images    []string `json:"images,omitempty" maxItems:"16" nullable:"false" doc:"Paths of pictures to edit or work from"`
	Shape     string   `json:"shape,omitempty" enum:"square,landscape,portrait"`
	Overwrite bool     `json:"overwrite,omitempty" doc:"Only if the user wants the file replaced"`
}

func (a imageArgs) Targets() []permission.Target {
	targets := []permission.Target{permission.Write.Of(a.Path)}
	for _, path := range a.Images {
		targets = append(targets, permission.Read.Of(path))
	}
	return targets
}

func (s Studio) generateImage(ctx context.Context, env tool.Env, args imageArgs) (tool.Result, error) {
	format := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}[extensionOf(args.Path)]
	if format == "" {
		return tool.Result{}, fmt.Errorf("path must end in .png or .jpg, and %s does not", args.Path)
	}
	place, err := reserve(env.Workspace, args.Path, args.Overwrite)
	if err != nil {
		return tool.Result{}, err
	}
	d, room := provider.Drawing{Prompt: args.Prompt, Shape: args.Shape}, provider.MaxMedia
	for _, path := range args.Images {
		data, err := load(env, path, room)
		if err != nil {
			return tool.Result{}, err
		}
		if kind := http.DetectContentType(data); !slices.Contains([]string{"image/png", "image/jpeg", "image/webp"}, kind) {
			return tool.Result{}, fmt.Errorf("%s is %s, and only PNG, JPEG and WebP pictures can be edited", path, kind)
		}
		d.Sources, room = append(d.Sources, data), room-len(data)
	}
	work, err := s.run(ctx, payer(env), s.drawing(d, format))
	if err != nil {
		return tool.Result{}, err
	}
	return place.fill(work.Data, work.Text), nil
}

type speakArgs struct {
	Text      string `json:"text" doc:"Plain words, up to 4096 characters"`
	Path      string `json:"path" doc:"Where to save it: .ogg (a voice message in chats), .mp3 or .wav"`
	Overwrite bool   `json:"overwrite,omitempty" doc:"Only if the user wants the file replaced"`
}

// paths are those that the recording may get: some engines make only WAV, and which will answer is not known.
func (a speakArgs) paths() []string {
	if extensionOf(a.Path) == ".wav" {
		return []string{a.Path}
	}
	return []string{a.Path, strings.TrimSuffix(a.Path, filepath.Ext(a.Path)) + ".wav"}
}

func (a speakArgs) Targets() (targets []permission.Target) {
	for _, path := range a.paths() {
		targets = append(targets, permission.Write.Of(path))
	}
	return targets
}

func (s Studio) speakTo(ctx context.Context, env tool.Env, args speakArgs) (tool.Result, error) {
	extension := extensionOf(args.Path)
	if !slices.Contains([]string{".ogg", ".mp3", ".wav"}, extension) {
		return tool.Result{}, fmt.Errorf("path must end in .ogg, .mp3 or .wav, and %s does not", args.Path)
	}
	places := map[string]place{}
	for i, path := range args.paths() {
		reserved, err := reserve(env.Workspace, path, args.Overwrite && i == 0)
		if err != nil {
			return tool.Result{}, err
		}
		places[extensionOf(path)] = reserved
	}
	recording, err := s.speak(ctx, payer(env), args.Text, extension)
	if err != nil {
		return tool.Result{}, err
	}
	got := model.SoundOf(recording)
	if fitting, found := places[got.Extension]; found {
		return fitting.fill(recording, ""), nil
	}
	return places[extension].fill(recording, "The engine made it as "+got.MediaType+", whatever its name says."), nil
}

type transcribeArgs struct {
	Path string `json:"path"`
}

func (a transcribeArgs) Targets() []permission.Target {
	return []permission.Target{permission.Read.Of(a.Path)}
}

func (s Studio) transcribeFile(ctx context.Context, env tool.Env, args transcribeArgs) (tool.Result, error) {
	recording, err := load(env, args.Path, maxRecording)
	if err != nil {
		return tool.Result{}, err
	}
	text, err := s.Transcribe(ctx, payer(env), recording)
	return tool.Result{Text: text}, err
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func load(env tool.Env, path string, limit int) ([]byte, error) {
	data, err := env.Workspace.ReadUpTo(path, limit)
	if errors.Is(err, workspace.ErrOverLimit) {
		return nil, fmt.Errorf("%s is over the %d MB that can be sent. Make a smaller copy, or split it, with bash", path, limit>>20)
	}
	return data, err
}
