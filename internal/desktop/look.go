package desktop

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"slices"
	"strings"

	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/tool"
)

type lookArgs struct {
	Access
	Screenshot bool `json:"screenshot,omitempty" doc:"In place of the tree"`
	Element    int  `json:"element,omitempty" minimum:"0" doc:"Read only what is in this one"`
	From       int  `json:"from,omitempty" minimum:"0" doc:"Skip so many of its children"`
	WillAct    bool `json:"will_act,omitempty" doc:"Ask for desktop_act too, to spare the user a second question"`
}

func (*lookArgs) OnlyReads() bool { return true }

func (d *Desk) lookBeforeLooking(ctx context.Context, env tool.Env, a *lookArgs) ([]permission.Target, error) {
	return d.approach(ctx, env, &a.Access, func(ctx context.Context, screen Screen) error {
		a.need(env, permission.View)
		a.lasts = true
		note := d.lasting()
		if a.window.mayShowKeel() {
			note = tool.Lines(note, lang.T("This window may show Keel itself, so the agent could read any chat or setting that you open there."))
		}
		if env.Tell(note); !a.WillAct {
			return nil
		}
		warning, err := a.window.weigh(ctx, screen)
		if !a.window.perilous() {
			a.need(env, permission.Operate)
			env.Tell(tool.Lines(note, warning))
		}
		return err
	})
}

func (d *Desk) look(ctx context.Context, env tool.Env, a *lookArgs) (tool.Result, error) {
	var images [][]byte
	result, err := d.enter(env, &a.Access, func() (text string, err error) {
		err = d.use(ctx, patience, func(ctx context.Context, screen Screen) (err error) {
			if a.Screenshot {
				text, images, err = a.screenshot(ctx, screen)
				return err
			}
			lines, err := a.tree(ctx, screen, a.Element, a.From)
			text = tool.Lines(lines...)
			return err
		})
		return tool.Lines(a.window.String(), text), err
	})
	result.Images = images
	return result, err
}

func (a *Access) screenshot(ctx context.Context, screen Screen) (text string, images [][]byte, err error) {
	picture, partial, err := screen.Capture(ctx, a.window.Window)
	if err != nil {
		return "", nil, err
	}
	text = fmt.Sprintf("It is %d by %d pixels.", picture.Bounds().Dx(), picture.Bounds().Dy())
	if partial {
		text += " What is covered or off the screen is grey."
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return text, [][]byte{file.Bytes()}, err
}

// element returns the one that the model means by a number, if that is still what it saw. For 0 it is the window.
func (a *Access) element(ctx context.Context, screen Screen, number int) (Element, error) {
	if number == 0 {
		return screen.Element(ctx, a.window.Window, a.window.ID)
	}
	known, err := a.window.reference(number)
	if err != nil {
		return Element{}, err
	}
	e, err := screen.Element(ctx, a.window.Window, known.id)
	if errors.Is(err, ErrGone) || err == nil && referenceTo(e) != known {
		err = fmt.Errorf("element %d is gone or has changed, so nothing was done. Call desktop_look again", number)
	}
	return e, err
}

// tree returns the lines of an element and of all in it.
func (a *Access) tree(ctx context.Context, screen Screen, element, from int) ([]string, error) {
	root, err := a.element(ctx, screen, element)
	if err != nil {
		return nil, err
	}
	tree, err := read(ctx, screen, root, from)
	if err != nil {
		return nil, err
	}
	a.window.heed(tree)
	lines := tree.lines("", func(e Element) int { return a.session.number(a.window, e) })
	if element == 0 {
		a.window.shown = lines
	}
	return lines, nil
}

// changes tells how the window differs from what the model saw last.
func (a *Access) changes(ctx context.Context, screen Screen) (string, error) {
	before, numbered := a.window.shown, func(line string) string { return line[:strings.Index(line, "]")+1] }
	now, err := a.tree(ctx, screen, 0, 0)
	if closed := a.refresh(ctx, screen); errors.Is(closed, errClosed) {
		return "The window has closed.", nil
	} else if err != nil {
		return "", err
	}
	var news []string
	kept := map[string]bool{}
	for _, line := range now {
		if kept[numbered(line)] = true; !slices.Contains(before, line) {
			news = append(news, line)
		}
	}
	if gone := slices.DeleteFunc(before, func(line string) bool { return kept[numbered(line)] }); len(gone) > 0 {
		news = append(news, fmt.Sprintf("Elements that are gone: %d.", len(gone)))
	}
	if len(news) == 0 {
		return "Nothing in this window has changed yet. Another may have opened.", nil
	}
	return "New or changed:\n" + tool.Lines(news...), nil
}
