package doc

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
)

func TestPhotographIsTurnedAndLosesItsMetadata(t *testing.T) {
	photo := image.NewGray(image.Rect(0, 0, 64, 32))
	draw.Draw(photo, image.Rect(0, 0, 32, 32), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, photo, nil); err != nil {
		t.Fatal(err)
	}
	const clockwise = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	got, err := develop(slices.Insert(file.Bytes(), 2, []byte(clockwise)...), 1)
	if err != nil {
		t.Fatal(err)
	}
	turned, err := jpeg.Decode(bytes.NewReader(got.Data))
	if err != nil {
		t.Fatal(err)
	}
	if top, _, _, _ := turned.At(16, 8).RGBA(); got.Width != 32 || got.Height != 64 || top < 0xf000 || bytes.Contains(got.Data, []byte("Exif")) {
		t.Errorf("it is %d by %d, and its top is %x", got.Width, got.Height, top)
	}
}

func TestChinesePunctuationStaysWithItsWord(t *testing.T) {
	var lines []string
	for _, line := range Plain("一二三四，五六（七八）九。").Wrap(4, func(Style, rune) float64 { return 1 }) {
		lines = append(lines, line.String())
	}
	if want := []string{"一二三", "四，五六", "（七八）", "九。"}; !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
}

func TestLimits(t *testing.T) {
	for why, source := range map[string]string{
		"2 MB":         strings.Repeat("x", MaxSource+1),
		"256 columns":  strings.Repeat("|a", MaxColumns+1) + "\n" + strings.Repeat("|-", MaxColumns+1),
		"200000 cells": "|a|b|c|d|\n|-|-|-|-|\n" + strings.Repeat("|1|2|3|4|\n", MaxCells/4),
	} {
		if _, err := Parse(source, "a", nil); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("past %s: %v", why, err)
		}
	}
}
