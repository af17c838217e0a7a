//go:build linux

package x11

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/xproto"
)

// A shot is a picture that is being taken, with the window's corner at its origin.
type shot struct {
	*image.RGBA
	partial bool
}

// Capture returns a picture of a window alone, and whether some of it could not be had.
func Capture(ctx context.Context, like Likeness) (_ image.Image, partial bool, _ error) {
	s, err := with(ctx, func(d display) (s shot, err error) {
		w, err := d.find(like)
		if err != nil {
			return s, err
		}
		err = d.frozen(func() error { return s.take(w) })
		return s, err
	})
	return s.RGBA, s.partial, err
}

func (s *shot) take(w window) error {
	const mostPixels = 8192 * 4608
	bounds := w.bounds(w.id)
	if !w.shows(w.id) {
		return errors.New("the window is minimised or on another workspace, so it has no picture")
	} else if bounds.Dx()*bounds.Dy() > mostPixels {
		return errors.New("the window is too large for a picture")
	}
	s.RGBA = image.NewRGBA(bounds.Sub(bounds.Min))
	if w.hasBuffer() {
		return s.copy(w, s.Rect)
	}
	// Its pixels are the screen's, so where it is covered they are another window's.
	onScreen := w.bounds(w.screen.Root).Sub(bounds.Min).Intersect(s.Rect)
	if onScreen != s.Rect {
		s.blank(s.Rect)
	}
	covers, err := w.above()
	if err == nil && !onScreen.Empty() {
		err = s.copy(w, onScreen)
	}
	for _, cover := range covers {
		s.blank(w.bounds(cover).Sub(bounds.Min))
	}
	return err
}

// hasBuffer reports whether a compositor has the window drawn off the screen, where nothing covers it.
func (w window) hasBuffer() bool {
	name, err := xproto.NewPixmapId(w.Conn)
	return err == nil && composite.Init(w.Conn) == nil && composite.NameWindowPixmapChecked(w.Conn, w.frame(), name).Check() == nil
}

func (s *shot) copy(w window, part image.Rectangle) error {
	got, err := xproto.GetImage(w.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(w.id),
		int16(part.Min.X), int16(part.Min.Y), uint16(part.Dx()), uint16(part.Dy()), math.MaxUint32).Reply()
	if err != nil {
		return err
	} else if got.Depth != 24 && got.Depth != 32 || len(got.Data) != 4*part.Dx()*part.Dy() || xproto.Setup(w.Conn).ImageByteOrder != xproto.ImageOrderLSBFirst {
		return errors.New("screenshots need a display with 24-bit colour")
	}
	for i, bgr := 0, got.Data; len(bgr) > 0; i, bgr = i+1, bgr[4:] {
		s.SetRGBA(part.Min.X+i%part.Dx(), part.Min.Y+i/part.Dx(), color.RGBA{R: bgr[2], G: bgr[1], B: bgr[0], A: 0xff})
	}
	return nil
}

func (s *shot) blank(part image.Rectangle) {
	s.partial = s.partial || part.Overlaps(s.Rect)
	draw.Draw(s.RGBA, part, image.NewUniform(color.Gray{Y: 0x80}), image.Point{}, draw.Src)
}
