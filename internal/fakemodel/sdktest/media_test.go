package sdktest

import (
	"bytes"
	"encoding/base64"
	"io"
	"testing"

	"github.com/openai/openai-go/v3"
	"google.golang.org/genai"

	"keel/internal/fakemodel"
)

func TestOpenAIMedia(t *testing.T) {
	server := fakemodel.Start(fakemodel.Config{Profile: "openai", Key: "k"})
	defer server.Close()
	client, ctx, sketch := openAIClient(server.URL, "k"), t.Context(), fakemodel.Sketch()

	made, err := client.Images.Generate(ctx, openai.ImageGenerateParams{Model: "m", Prompt: "a fox", Size: "1536x1024"})
	must(t, err)
	file := func() io.Reader { return openai.File(bytes.NewReader(sketch), "a.png", "image/png") }
	for _, sources := range []openai.ImageEditParamsImageUnion{{OfFile: file()}, {OfFileArray: []io.Reader{file(), file()}}} {
		_, err = client.Images.Edit(ctx, openai.ImageEditParams{Model: "m", Prompt: "in red", Image: sources})
		must(t, err)
	}
	spoken, err := client.Audio.Speech.New(ctx, openai.AudioSpeechNewParams{Model: "m", Input: "Hi.", Voice: openai.AudioSpeechNewParamsVoiceUnion{OfString: openai.String("nova")}})
	must(t, err)
	defer spoken.Body.Close()
	heard, err := client.Audio.Transcriptions.New(ctx, openai.AudioTranscriptionNewParams{Model: "m", File: openai.File(spoken.Body, "a.mp3", "audio/mpeg")})
	must(t, err)
	if made.Data[0].B64JSON != base64.StdEncoding.EncodeToString(sketch) || made.Usage.OutputTokens != 200 || heard.Text != fakemodel.Heard || len(server.Orders()[2].Files) != 2 {
		t.Errorf("got %.200v and %.200v", made, heard)
	}

	_, legacy := client.Images.Generate(ctx, openai.ImageGenerateParams{Model: "m", Prompt: "a fox", ResponseFormat: "b64_json"})
	_, misnamed := client.Audio.Transcriptions.New(ctx, openai.AudioTranscriptionNewParams{Model: "m", File: openai.File(bytes.NewReader(fakemodel.Recording("opus")), "a.oga", "audio/ogg")})
	if legacy == nil || misnamed == nil {
		t.Errorf("what the service refuses gave %v and %v", legacy, misnamed)
	}
}

func TestGeminiMedia(t *testing.T) {
	server := fakemodel.Start(fakemodel.Config{Profile: "gemini", Key: "k"})
	defer server.Close()
	ask := func(config *genai.GenerateContentConfig, files ...*genai.Part) *genai.GenerateContentResponse {
		content := genai.NewContentFromParts(append(files, genai.NewPartFromText("Do it.")), genai.RoleUser)
		reply, err := geminiModels(t, server.URL, "k").GenerateContent(t.Context(), "m", []*genai.Content{content}, config)
		must(t, err)
		return reply
	}
	drawn := ask(&genai.GenerateContentConfig{ResponseModalities: []string{"TEXT", "IMAGE"}, ImageConfig: &genai.ImageConfig{AspectRatio: "3:2"}}, genai.NewPartFromBytes(fakemodel.Sketch(), "image/png"))
	voice := &genai.VoiceConfig{PrebuiltVoiceConfig: &genai.PrebuiltVoiceConfig{VoiceName: "Kore"}}
	spoken := ask(&genai.GenerateContentConfig{ResponseModalities: []string{"AUDIO"}, SpeechConfig: &genai.SpeechConfig{VoiceConfig: voice}})
	heard := ask(nil, genai.NewPartFromBytes(fakemodel.Recording("wav"), "audio/wav"))
	if !bytes.Equal(drawn.Candidates[0].Content.Parts[1].InlineData.Data, fakemodel.Sketch()) || len(spoken.Candidates[0].Content.Parts[0].InlineData.Data) == 0 || heard.Text() != fakemodel.Heard {
		t.Errorf("got %+v, %+v and %+v", drawn, spoken, heard)
	}
}
