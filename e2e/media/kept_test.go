//go:build linux

package media

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"regexp"
	"slices"
	"testing"

	"keel/e2e/harness"
	"keel/internal/blob"
	"keel/internal/fakemodel"
)

// attach sends a file as the web app does, and returns its run and the path that the model was told.
func (w *world) attach(session, name string, data []byte, message object) (run, path string) {
	w.Helper()
	message["uploads"] = []object{harness.Call[object](w.server, "POST /api/uploads?name="+name, data)}
	run = w.server.Post(session, message)
	return run, w.found(`\[Attached \w+: (.*?)\]`, w.server.Await(run).Answer)
}

func (w *world) found(pattern, text string) string {
	w.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		w.Fatalf("%s is not in:\n%.1500s", pattern, text)
	}
	return match[1]
}

func (w *world) stored(data []byte) bool {
	return w.server.Do("GET /api/blobs/"+blob.Hash(data), nil).Body == string(data)
}

// photograph is too large for a model. It lies on its side, as a phone saves it, with its top, which is white, at the left.
func photograph() []byte {
	sideways := image.NewGray(image.Rect(0, 0, 400, 200))
	for i := range 200 * 200 {
		sideways.SetGray(i%200, i/200, color.Gray{Y: 255})
	}
	var file bytes.Buffer
	_ = jpeg.Encode(&file, sideways, nil) // A buffer takes all.
	exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	return slices.Concat(file.Bytes()[:2], []byte(exif), file.Bytes()[2:], make([]byte, 4<<20))
}

// guarantee: images-are-rereadable
func TestALargePhotographIsKeptAndAModelGetsAnUprightCopy(t *testing.T) {
	w := newWorld(t)
	own := w.provider("own", fakemodel.Config{Script: obedient})
	session := w.start("")
	run, path := w.attach(session, "photo.jpg", photograph(), object{"text": "look", "model": "own/m"})
	w.equal("the original is at its path", w.Read(path) == string(photograph()), true)
	sent := own.Requests()[0].Messages[0].Images[0].Data
	shown, err := jpeg.Decode(bytes.NewReader(sent))
	if err != nil {
		t.Fatal(err)
	}
	top, _, _, _ := shown.At(170, 20).RGBA()
	w.equal("it is upright", shown.Bounds().Dy() > shown.Bounds().Dx() && top > 0xf000, true)

	w.equal("deleting the turn", w.server.Do("DELETE /api/runs/"+run, nil).Status, 204)
	_, err = os.Stat(path)
	w.equal("something is left", err == nil || w.stored(photograph()) || w.stored(sent), false)
}

func TestChangingAnAttachmentLeavesWhatWasStored(t *testing.T) {
	w := newWorld(t)
	session, ledger := w.start(""), []byte("tea,3\n")
	_, file := w.attach(session, "ledger.csv", ledger, object{"text": "look"})
	_, picture := w.show(session, object{"text": "look"})

	// Nothing stops a program on the host.
	w.Write(file, "coffee,4\n")
	w.equal("the stored file", w.stored(ledger), true)
	w.equal("chmod", os.Chmod(picture, 0o600), nil)
	w.Write(picture, "damaged")
	_, picture = w.show(session, object{"text": "again"})
	w.equal("a picture that is sent again is whole", w.stored(fakemodel.Sketch()) && w.Read(picture) == string(fakemodel.Sketch()), true)
}
