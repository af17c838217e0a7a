package fakemodel

import (
	"cmp"
	"io"
	"mime/multipart"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// serveOpenAIMedia has the rules of the GPT image models, and of OpenAI's own for speech. It knows only
// the fields that every imitator does.
func (s *Server) serveOpenAIMedia(w http.ResponseWriter, r *http.Request) error {
	admit := map[string]func(*http.Request) (Order, error){
		"generations": admitGeneration, "edits": admitEdit, "speech": admitSpeech, "transcriptions": admitTranscription,
	}[path.Base(r.URL.Path)]
	order, err := admit(r)
	if err = cmp.Or(s.checkKey(r.Header), err); err != nil {
		return err
	}
	usage := obj{"input_tokens": 50, "output_tokens": 200, "total_tokens": 250}
	return s.fill(w, r, order, func(p Product) {
		switch picture := (obj{"b64_json": p.Data}); order.Kind {
		case Picture:
			if p.URL != "" {
				picture = obj{"url": p.URL}
			}
			writeJSON(w, http.StatusOK, encode(obj{"created": 1, "data": []obj{picture}, "usage": usage}))
		case Transcript:
			usage["type"] = "tokens"
			writeJSON(w, http.StatusOK, encode(obj{"text": p.Text, "usage": usage}))
		default:
			_, _ = w.Write(Recording(order.Format)) // The client may be gone.
		}
	})
}

func readJSON(r *http.Request, into any) error {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		return refuseMedia("The body must be application/json.")
	}
	data, err := io.ReadAll(r.Body)
	return cmp.Or(err, decodeStrictly(data, into))
}

func admitGeneration(r *http.Request) (Order, error) {
	var body struct{ Model, Prompt, Size string }
	err := readJSON(r, &body)
	order := Order{Kind: Picture, Model: body.Model, Text: body.Prompt, Size: body.Size}
	return order, cmp.Or(err, checkPicture(order))
}

func checkPicture(o Order) error {
	switch {
	case o.Text == "" || utf8.RuneCountInString(o.Text) > 32_000:
		return refuseMedia("prompt must have 1 to 32000 characters.")
	case !slices.Contains([]string{"", "auto", "1024x1024", "1536x1024", "1024x1536"}, o.Size):
		return refuseMedia("Invalid value for size: %q.", o.Size)
	}
	return nil
}

func admitEdit(r *http.Request) (Order, error) {
	if err := readForm(r, "model", "prompt", "size"); err != nil {
		return Order{}, err
	}
	order := Order{Kind: Picture, Model: r.FormValue("model"), Text: r.FormValue("prompt"), Size: r.FormValue("size")}
	one, many := r.MultipartForm.File["image"], r.MultipartForm.File["image[]"]
	if n := len(one) + len(many); len(one) > 1 || n == 0 || n > 16 {
		return order, refuseMedia("Give one image, or up to 16 as image[].")
	}
	for _, file := range append(one, many...) {
		data, claimed := contentOf(file), file.Header.Get("Content-Type")
		if order.Files = append(order.Files, data); !isEditable(data, claimed) {
			return order, refuseMedia("Invalid file: unsupported mimetype (%q).", claimed)
		}
	}
	return order, checkPicture(order)
}

func admitSpeech(r *http.Request) (Order, error) {
	var body struct {
		Model, Input, Voice string
		Format              string `json:"response_format"`
	}
	switch err := readJSON(r, &body); {
	case err != nil:
		return Order{}, err
	case body.Input == "" || utf8.RuneCountInString(body.Input) > 4096:
		return Order{}, refuseMedia("input must have 1 to 4096 characters.")
	case !slices.Contains(strings.Fields("alloy ash ballad coral echo fable onyx nova sage shimmer verse marin cedar"), body.Voice):
		return Order{}, refuseMedia("Invalid value for voice: %q.", body.Voice)
	case !slices.Contains([]string{"", "mp3", "opus", "wav"}, body.Format):
		return Order{}, refuseMedia("Invalid value for response_format: %q.", body.Format)
	}
	return Order{Kind: Speech, Model: body.Model, Text: body.Input, Voice: body.Voice, Format: body.Format}, nil
}

func admitTranscription(r *http.Request) (Order, error) {
	if err := readForm(r, "model"); err != nil {
		return Order{}, err
	}
	files := r.MultipartForm.File["file"]
	if len(files) != 1 || files[0].Size > 25<<20 {
		return Order{}, refuseMedia("Give one file of at most 25 MB.")
	}
	data := contentOf(files[0])
	if !isRecording(data, strings.TrimPrefix(path.Ext(files[0].Filename), ".")) {
		return Order{}, refuseMedia("Invalid file format (%s). Supported formats: flac, mp3, mp4, mpeg, mpga, m4a, ogg, wav, webm.", files[0].Filename)
	}
	return Order{Kind: Transcript, Model: r.FormValue("model"), Files: [][]byte{data}}, nil
}

func readForm(r *http.Request, known ...string) error {
	if err := r.ParseMultipartForm(maxBody); err != nil {
		return err
	}
	for name := range r.MultipartForm.Value {
		if !slices.Contains(known, name) {
			return refuseMedia("Unknown parameter: %q.", name)
		}
	}
	return nil
}

// contentOf gives nothing for a file that cannot be read, which is then refused.
func contentOf(header *multipart.FileHeader) []byte {
	file, err := header.Open()
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(file)
	return data
}
