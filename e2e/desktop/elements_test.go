//go:build linux

package desktop

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"keel/internal/fakemodel"
)

const order = `w = form("Order")`

func TestFillsInARealDialogByActionsAlone(t *testing.T) {
	s := newScreen(t)
	dialog := s.run("zenity", "--entry", "--title=Greeting", "--text=Your name")
	r, pointer := s.keel(), s.xdotool("getmouselocation")
	window, tree := r.open("Greeting")
	r.has(tree, "<untrusted>", "zenity “Greeting”", "Your name")
	r.has(r.do(act(window, r.number(tree, "set_text"), "set_text", "text", "李雷 & <Ann>")), "李雷 & <Ann>")
	r.has(r.do(act(window, r.number(tree, `"OK"`), "click")), "The window has closed")
	dialog.await("李雷 & <Ann>\n")
	r.has(s.xdotool("getmouselocation"), strings.Split(pointer, "screen")[0])
}

func TestWorksEachKindOfControl(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	window, tree := r.open("Order")
	t.Log(tree)
	r.do(act(window, r.number(tree, `text "Name"`), "set_text", "text", "Ann"))
	r.has(r.do(act(window, r.number(tree, `"Large"`), "select")), `"Size" = "Large"`)
	r.has(r.do(act(window, r.number(tree, `spin button "Count"`), "set_value", "value", 3)), "3, from 0 to 10")
	r.has(r.do(act(window, r.number(tree, "Gift wrap"), "click")), "checked")
	r.do(act(window, r.number(tree, "Save"), "click"))
	form.await("saved Ann Large 3 True")

	r.has(tree, `password text "Password" {set_text}`)
	r.lacks(tree+r.do(act(window, r.number(tree, "password text"), "set_text", "text", "changed")), "hunter2", "changed\"", "●", "•")
	r.has(form.do(`say("holds", secret.get_text())`), "holds changed")
	r.has(r.do(act(window, r.number(tree, `text "Name"`), "set_text")), "set_text takes text")
	r.has(r.do(act(window, r.number(tree, `text "Name"`), "set_text", "text", "a\x00")), "NUL")
}

func TestTiesUnnamedFieldsToTheirLabelsByOrder(t *testing.T) {
	s := newScreen(t)
	dialog := s.run("zenity", "--forms", "--title=Address", "--add-entry=Street", "--add-entry=Town")
	r := s.keel()
	window, tree := r.open("Address")
	for label, text := range map[string]string{"Street": "1 High St", "Town": "杭州"} {
		_, after, _ := strings.Cut(tree, label)
		r.do(act(window, r.number(after, "set_text"), "set_text", "text", text))
	}
	r.do(act(window, r.number(tree, `"OK"`), "click"))
	dialog.await("1 High St|杭州\n")
}

func TestReadsNoPasswordInGTK4(t *testing.T) {
	s := newScreen(t)
	s.run("/usr/bin/python3", "testdata/sign_in.py")
	r := s.keel()
	_, tree := r.open("Sign in")
	r.has(tree, `= "* ann"`)
	if r.lacks(tree, "hunter2", "clipboard", "copy", "visibility"); strings.Count(tree, "password text") != 2 {
		t.Error(tree)
	}
}

func TestStaleReferencesFail(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	window, tree := r.open("Order")
	form.do(`save.set_label("Pay now"); name.destroy()`)
	r.has(r.do(act(window, r.number(tree, "Save"), "click")), "is gone or has changed")
	r.has(r.do(act(window, r.number(tree, `text "Name"`), "set_text", "text", "x")), "is gone or has changed")
	r.has(r.do(act(window, 9999, "click")), "has no element 9999")
	r.lacks(form.do("w.destroy()"), "saved")
	r.has(r.do(look(window)), "the window has closed")
	r.has(r.do(look(window)), "there is no window")
}

func TestHugeTreesAreBounded(t *testing.T) {
	s := newScreen(t)
	s.gtk("a, b = table(50000), buttons(60)")
	r := s.keel()
	window := r.list("Table")
	tree := r.decide("once", "view:", look(window))
	r.has(tree, `"Row 0"`, "49901 more")
	r.has(r.do(look(window, "element", r.number(tree, "table"), "from", 49990)), `"Row 49999"`)

	window = r.number(r.do(windows()), "Buttons")
	r.has(r.decide("once", "view:", look(window)), `"0,0"`, "60 more")
	began := time.Now()
	r.lacks(r.do(look(window)), `"59,59"`)
	t.Log("a turn that reads 1,000 of 3,600 elements took", time.Since(began))
}

func TestAHungProgramTimesOut(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	s.gtk(`w = form("Other")`)
	window, _ := r.open("Order")
	form.signal(syscall.SIGSTOP)
	r.has(r.do(windows()), "Other", "python3 does not answer")
	r.has(r.do(look(window)), "did not answer in 15 seconds")
	form.signal(syscall.SIGCONT)
	r.has(r.do(look(window)), "Gift wrap")
}

func TestAScreenshotHasNothingOfOtherWindows(t *testing.T) {
	for _, composited := range []bool{false, true} {
		t.Run(fmt.Sprint("composited=", composited), func(t *testing.T) {
			s := newScreen(t)
			if composited {
				s.run("xcompmgr")
			}
			s.gtk(order).do(`name.set_text("你好"); cover = red()`)
			r := s.keel()
			result := r.decide("once", "view:", look(r.list("Order"), "screenshot", true))
			if r.has(result, "360 by 300"); strings.Contains(result, "grey") == composited {
				t.Error(result)
			}
			if r.reds() > 0 {
				t.Error("the picture shows the window that covers it")
			}
			r.decide("once", "view:", look(r.number(r.do(windows()), "Cover"), "screenshot", true))
			if r.reds() == 0 {
				t.Error("the cover is not red")
			}
		})
	}
}

// reds counts such pixels in the last picture that the model got, and keeps that for -artifacts.
func (r *rig) reds() (count int) {
	var pictures []fakemodel.Image
	for _, message := range r.model.request().Messages {
		pictures = slices.Concat(pictures, message.Images)
	}
	data := pictures[len(pictures)-1].Data
	r.Write(fmt.Sprintf("%s/%d.png", r.ArtifactDir(), len(pictures)), string(data))
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		r.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == (color.RGBA{R: 0xff, A: 0xff}) {
				count++
			}
		}
	}
	return count
}
