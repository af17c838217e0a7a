package picture

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"testing"
)

func TestImagesOfManyPixelsAreDecodedInTurnHoweverSmallTheirFiles(t *testing.T) {
	for side, inTurn := range map[int]bool{10: false, 2001: true} {
		var file bytes.Buffer
		if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side))); err != nil {
			t.Fatal(err)
		}
		held := true
		probe := func(image.Image, string) error {
			if held = !vastOne.TryLock(); !held {
				vastOne.Unlock()
			}
			return nil
		}
		if err := Decode(file.Bytes(), int64(side*side), probe); err != nil || held != inTurn || TooLarge(file.Bytes()) {
			t.Errorf("%d pixels a side gave %v, and others waited: %t", side, err, held)
		}
		if err := Decode(file.Bytes(), int64(side*side-1), probe); !errors.Is(err, ErrVast) {
			t.Errorf("one pixel too many gave %v", err)
		}
	}
}
