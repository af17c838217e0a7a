package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"

	"keel/internal/attachment"
)

// mostDownloaded limits all that one window takes, since a page can start downloads by itself.
const mostDownloaded = 1 << 30

// downloads are those of a window.
type downloads struct {
	// running has those that have not ended, by their ids.
	running map[string]*download
	bytes   float64
}

type download struct {
	name  string
	bytes float64
}

// catchDownloads has the browser save each under its id, so that no page chooses a path.
func (w *window) catchDownloads(ctx context.Context) error {
	w.downloads.running = map[string]*download{}
	_, err := send(ctx, w, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: w.dir, EventsEnabled: new(true),
	})
	return err
}

// hear takes in an event of the whole browser.
func (w *window) hear(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch e := event.(type) {
	case *browser.EventDownloadWillBegin:
		d := &download{name: e.SuggestedFilename}
		if w.downloads.running[e.GUID] = d; attachment.CheckName(d.name) != nil {
			d.name = "download"
		}
	case *browser.EventDownloadProgress:
		if d := w.downloads.running[e.GUID]; d != nil {
			w.advance(d, e)
		}
	}
}

func (w *window) advance(d *download, e *browser.EventDownloadProgress) {
	size := max(e.TotalBytes, e.ReceivedBytes)
	w.downloads.bytes, d.bytes = w.downloads.bytes+size-d.bytes, size
	switch staged := filepath.Join(w.dir, e.GUID); {
	case w.downloads.bytes > mostDownloaded:
		w.downloads.bytes -= size
		w.noteLocked(fmt.Sprintf("The download of %s was cancelled, as a browser takes %d MB in all.", d.name, mostDownloaded>>20))
		go func() { _, _ = send(w.ctx, w, browser.CancelDownload, browser.CancelDownloadParams{GUID: e.GUID}) }() // It may have ended.
	case e.State == browser.DownloadProgressStateCanceled:
		w.noteLocked(fmt.Sprintf("The download of %s failed.", d.name))
	case e.State == browser.DownloadProgressStateCompleted:
		path, err := w.keep(d.name, func(path string) error { return os.Rename(staged, path) })
		if note := fmt.Sprintf("Downloaded %.0f bytes to %s", size, path); err == nil {
			w.notes = append(w.notes, note) // However many there are, none goes untold.
		} else {
			w.noteLocked(fmt.Sprintf("The download of %s could not be kept: %v", d.name, err))
		}
	default:
		return
	}
	delete(w.downloads.running, e.GUID)
}
