package files

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"keel/internal/picture"
)

func TestRead(t *testing.T) {
	env := envWith(t, map[string]string{
		"plain": "a\n你\nc\n", "bom": "\ufeffa\r\n你\r\nc\r\n", "wide": utf16LE("a\r\n你\r\nc\r\n"), "big-endian": "\xfe\xff\x00a\x00\n\x4f\x60\x00\n\x00c\x00\n",
		"empty": "", "latin": "caf\xe9", "binary": "\x7fELF\x00", "packed": "\x1f\x8b\x08\x00", "dir/x": "",
	})
	for _, path := range []string{"plain", "bom", "wide", "big-endian"} {
		for args, want := range map[readArgs]string{
			{}:                     "a\n你\nc\n",
			{Offset: 2, Limit: 1}:  "你\n[Lines 2-2 shown. Continue with offset=3.]",
			{Offset: 3, Limit: 1}:  "c\n",
			{Offset: 4}:            "error: " + path + ": offset 4 is past the last line, which is 3",
			{Offset: 1, Column: 5}: "error: " + path + ": column 5 is past the end of line 1",
		} {
			args.Path = path
			if got := said(read(t.Context(), env, args)); got != want {
				t.Errorf("%+v: got %q, want %q", args, got, want)
			}
		}
	}
	for path, want := range map[string]string{
		"empty": "is empty", "latin": "caf?\n[Bytes that are not UTF-8", "binary": "binary file", "packed": "application/x-gzip",
		"dir": "is a directory. List it with glob", "absent": "no such file", "~/notes.txt": "outside the workspace",
	} {
		expect(t, said(read(t.Context(), env, readArgs{Path: path})), want)
	}
}

func TestPagesAddUpToTheFile(t *testing.T) {
	for name, content := range map[string]string{
		"many lines": strings.Repeat("a line of text\n", 10_000),
		"one line":   strings.Repeat("你好 world", 100_000),
		"both":       "short\n" + strings.Repeat("x", 2*budget) + "\n" + strings.Repeat("y", budget-1) + "\nend",
	} {
		env, args := envWith(t, map[string]string{"f": content}), readArgs{Path: "f"}
		var whole strings.Builder
		for more := true; more; {
			text := said(read(t.Context(), env, args))
			if len(text) > 30_000 || !utf8.ValidString(text) {
				t.Fatalf("%s: a page has %d bytes, or splits a character", name, len(text))
			}
			var note string
			text, note, more = strings.Cut(text, "[Line")
			_, next, _ := strings.Cut(note, "Continue with ")
			args.Column = 0
			if n, _ := fmt.Sscanf(next, "offset=%d, column=%d", &args.Offset, &args.Column); n == 2 {
				text = strings.TrimSuffix(text, "\n")
			}
			whole.WriteString(text)
		}
		if whole.String() != content {
			t.Errorf("%s: the pages give %d bytes of %d", name, whole.Len(), len(content))
		}
	}
}

func noise(t *testing.T, width, height int) string {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var encoded bytes.Buffer
	must(t, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, picture))
	return encoded.String()
}

func TestImagesFitProviders(t *testing.T) {
	small := noise(t, 30, 20)
	env := envWith(t, map[string]string{"small.txt": small, "heavy": noise(t, 1000, 1000), "long": noise(t, 20_000, 1), "cut.png": small[:100], "text.png": "words"})
	for _, path := range []string{"small.txt", "heavy", "long"} {
		result, err := read(t.Context(), env, readArgs{Path: path})
		must(t, err)
		data := result.Images[0]
		config, _, err := image.DecodeConfig(bytes.NewReader(data))
		if err != nil || len(data) > picture.MaxBytes || config.Width > picture.MaxSide || (string(data) == small) != (path == "small.txt") {
			t.Errorf("%s: %s, %d bytes, %v", path, result.Text, len(data), err)
		}
	}
	expect(t, said(read(t.Context(), env, readArgs{Path: "cut.png"})), "damaged")
	expect(t, said(read(t.Context(), env, readArgs{Path: "text.png"})), "words")
}
