//go:build linux

package shell

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"keel/e2e/harness"
)

// window returns the id of the one on show whose title matches, or "".
func (d *desk) window(title string) string {
	found, _ := d.command("xdotool", "search", "--onlyvisible", "--name", title).Output() // It fails if there is none.
	return strings.TrimSpace(string(found))
}

func (d *desk) awaitWindow(title string) (id string) {
	d.t.Helper()
	harness.Eventually(d.t, "a window is called "+title, func() bool {
		id = d.window(title)
		return id != ""
	})
	return id
}

func (d *desk) press(keys ...string) { d.run("xdotool", append([]string{"key"}, keys...)...) }

func (d *desk) write(text string) { d.run("xdotool", "type", "--delay", "40", text) }

// see waits until some words can be read on the screen, and returns a point in the first of them where they last appear.
func (d *desk) see(phrase string) (x, y int) {
	d.t.Helper()
	const left, top, text = 6, 7, 11              // Columns of Tesseract's table.
	wanted := strings.ReplaceAll(phrase, " ", "") // It often misses a space.
	harness.Eventually(d.t, "the screen says "+phrase, func() bool {
		table, _ := d.command("sh", "-c", "import -silent -window root -colorspace gray -resize 200% -depth 8 pgm:- | OMP_THREAD_LIMIT=1 tesseract - - --psm 11 -c thresholding_method=2 tsv").Output()
		var read string
		for _, line := range slices.Backward(strings.Split(string(table), "\n")) {
			row := strings.Fields(line)
			if len(row) <= text {
				continue
			}
			if read = row[text] + read; strings.Contains(read, wanted) {
				x, _ = strconv.Atoi(row[left])
				y, _ = strconv.Atoi(row[top])
				return true
			}
		}
		return false
	})
	return x/2 + 8, y/2 + 5
}

func (d *desk) click(phrase string) {
	d.t.Helper()
	x, y := d.see(phrase)
	d.run("xdotool", "mousemove", strconv.Itoa(x), strconv.Itoa(y), "click", "1", "mousemove", "0", "0") // Or a tooltip would cover something.
}

func (d *desk) shoot(name string) {
	if *shots != "" {
		d.run("import", "-silent", "-window", "root", filepath.Join(*shots, d.t.Name()+"-"+name+".png"))
	}
}
