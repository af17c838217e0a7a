//go:build linux

package channels

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/channel/channeltest"
	"keel/internal/fakemodel"
)

func picture(width int) []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, 8))) // It writes to memory.
	return encoded.Bytes()
}

// gather waits for the end of a long answer, and asks for more when the chat says so.
func (w *world) gather(end string) []seen {
	w.Helper()
	asked := 0
	w.until("the chat shows "+end, func() bool {
		if prompts := len(w.showing(w.owner, "send /more")); prompts > asked {
			asked = prompts
			w.tell("/more")
		}
		return len(w.showing(w.owner, end)) > 0
	})
	return w.showing(w.owner, "")
}

func TestALongReplyArrivesWholeAndInItsStyles(t *testing.T) {
	var prose, code []string
	for i := range 200 {
		prose = append(prose, fmt.Sprintf("Sentence %d holds 1 < 2 & 3 > 2, and 一句中文。", i))
		code = append(code, fmt.Sprintf("if a%d < b && c > d { return *p, `<b>%d</b>` } // as it is", i, i))
	}
	reply := "<think>hidden reasoning</think>Write to **<a@b.c>** today.\n\n" + strings.Join(prose, "\n\n") +
		"\n\n```go\n" + strings.Join(code, "\n") + "\n```\n\nThe end.<|im_end|>"
	if n := len([]rune(reply)); n < 20_000 {
		t.Fatalf("the reply has only %d characters", n)
	}
	everywhere(t, fakemodel.Steps(fakemodel.Reply{Reasoning: "hidden reasoning", Text: reply}), func(w *world) {
		w.start()
		w.tell("write")
		parts := w.gather("The end.")
		text := strings.Join(texts(parts), "\n")
		w.lacks("the reply", text, "hidden reasoning", "im_end", "```", "**")
		for _, line := range slices.Concat([]string{"Write to <a@b.c> today."}, prose, code) {
			var found bool
			if _, text, found = strings.Cut(text, line); !found || strings.Contains(text, line) {
				w.Fatalf("%q is missing, out of order or repeated", line)
			}
		}
		var shownAsCode []string
		for _, part := range parts {
			shownAsCode = append(shownAsCode, part.Code...)
		}
		w.holds("the code", strings.Join(shownAsCode, "\n"), code...)
		if !slices.Equal(parts[0].Bold, []string{"<a@b.c>"}) {
			w.Errorf("%q is bold", parts[0].Bold)
		}
	})
}

func TestAReplyBeyondTheAllowanceWaitsForMore(t *testing.T) {
	reply := strings.Repeat(strings.Repeat("word ", 200)+"\n\n", 36) + "The end."
	everywhere(t, fakemodel.Steps(fakemodel.Say(reply)), func(w *world) {
		w.needs(w.Traits().Allowance > 0)
		w.start()
		w.tell("write")
		parts := w.gather("The end.")
		if n := strings.Count(strings.Join(texts(parts), " "), "word"); n != 7200 || len(parts) <= w.Traits().Allowance {
			w.Errorf("%d words came in %d parts", n, len(parts))
		}
	})
}

func TestWorkInProgressShowsAndThenBecomesTheAnswer(t *testing.T) {
	const answer = "One two three four five six."
	releases := map[string]chan struct{}{}
	for name := range harness.Platforms {
		releases[name] = make(chan struct{})
	}
	slow := func(r *fakemodel.Request) fakemodel.Reply {
		return fakemodel.Reply{Text: answer, Hold: releases[words(r)], HoldAfter: 3}
	}
	everywhere(t, slow, func(w *world) {
		w.start()
		w.tell(path.Base(w.Name()))
		w.until("there are signs of work", func() bool {
			return (!w.Traits().Typing || w.Typed() > 0) && (!w.Traits().Edits || slices.ContainsFunc(w.Seen(w.owner), isDraft))
		})
		close(releases[path.Base(w.Name())])
		w.await(w.owner, answer)
		if all := w.Seen(w.owner); len(all) != 1 {
			w.Errorf("the answer is %d messages", len(all))
		}
	})
}

func TestAChecklistShowsInTheDraft(t *testing.T) {
	items := []map[string]string{{"text": "Book the train", "state": "doing"}}
	script := fakemodel.Steps(fakemodel.Call("checklist", map[string]any{"items": items}), fakemodel.Reply{Hold: make(chan struct{})})
	everywhere(t, script, func(w *world) {
		w.needs(w.Traits().Edits)
		w.start()
		w.tell("go")
		w.until("the checklist shows", func() bool { return strings.Contains(fmt.Sprint(w.Seen(w.owner)), "▸ Book the train") })
	})
}

// guarantee: media-never-eats-message, unknown-type-is-named
func TestWhateverAMessageBringsItIsAnswered(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		// answered sends a message and returns all that the model was told of it, which may be in several turns.
		answered := func(marker string, message said) (text string, images int) {
			before := len(w.keel.Model.Requests())
			message.From = w.owner
			w.Say(message)
			request := w.ask(marker)
			for _, m := range request.Messages[turnsOf(w.keel.Model.Requests()[:before]):] {
				if m.Role == fakemodel.User {
					text, images = text+m.Text+"\n", images+len(m.Images)
				}
			}
			return text, images
		}
		text, images := answered("marker one", said{Text: "two pictures", Files: []channeltest.File{
			{Name: "a.jpg", Data: picture(8), Image: true}, {Name: "b.png", Data: picture(9), Image: true},
		}})
		if w.holds("the pictures' message", text, "two pictures"); images != 2 {
			w.Errorf("the model saw %d pictures", images)
		}
		text, _ = answered("marker two", said{Text: "a file", Files: []channeltest.File{{Name: "notes.txt", Data: []byte("what the file says")}}})
		w.holds("the file's message", text, "a file", "notes.txt")
		text, images = answered("marker three", said{Text: "bad ones", Files: []channeltest.File{
			{Name: "gone.png", Data: picture(8), Image: true, Broken: true}, {Name: "cut.png", Data: picture(8)[:30], Image: true},
		}})
		if w.holds("the broken files' message", text, "bad ones", "could not be received"); images != 0 {
			w.Errorf("the model saw %d broken pictures", images)
		}
		text, _ = answered("marker four", said{Odd: true})
		w.holds("the odd message", text, "which Keel cannot read")
		w.lacks("the odd message", text, "raw payload")
		w.server.Stop()
		w.holds("the log", w.keel.Read(filepath.Join(w.keel.Home, "logs", "keel.log")), "a type of message that Keel cannot read")
	})
}

// turnsOf counts the messages of the latest request, and its answer.
func turnsOf(requests []*fakemodel.Request) int {
	if len(requests) == 0 {
		return 0
	}
	return len(requests[len(requests)-1].Messages) + 1
}

func TestQuotesAndVoiceReachTheModel(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		w.ask("an earlier remark")
		w.settle()
		w.Say(said{From: w.owner, Text: "about that", Quote: w.await(w.owner, "re: an earlier").ID})
		w.holds("the quoting message", w.heard("about that").LastUser(), "> re: an earlier remark")
		w.Say(said{From: w.owner, Files: []channeltest.File{{Name: "speech.ogg", Data: []byte("OggS\x00speech"), Voice: true}}})
		w.heard("A voice message")
	})
}

func TestAQuotedSecretIsNotStored(t *testing.T) {
	on(t, []string{"telegram"}, obedient, func(w *world) {
		w.start()
		w.Say(said{From: w.owner, Text: "about that", Quote: w.tell("the key is " + harness.Key)})
		w.await(w.owner, "re: > the key is")
		if files := slices.DeleteFunc(w.keel.Traces(harness.Key), func(name string) bool { return !strings.HasPrefix(name, "keel.db") }); len(files) > 0 {
			w.Errorf("it is in %q", files)
		}
	})
}

func TestTheOwnersReferencesAreResolved(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.keel.Write(filepath.Join(w.keel.Home, "workspace", "notes.md"), "what the notes say")
		w.start()
		w.tell("compare @notes.md with @../config.toml")
		w.holds("the message", w.heard("compare").LastUser(), "what the notes say")
		w.await(w.owner, "leads outside")
	})
}

// guarantee: only-presented-files-leave
func TestOnlyPresentedFilesAreSent(t *testing.T) {
	script := fakemodel.Steps(
		fakemodel.Call("write", object{"path": "scratch.txt", "content": "touched"}).Call("write", object{"path": "report.txt", "content": "finished"}),
		fakemodel.Call("read", object{"path": "scratch.txt"}).Call("present", object{"path": "report.txt"}).Call("present", object{"path": "chart.png"}),
		fakemodel.Say("I used scratch.txt."))
	everywhere(t, script, func(w *world) {
		w.keel.Write(filepath.Join(w.keel.Home, "workspace", "chart.png"), string(picture(8)))
		w.start()
		w.tell("report")
		w.await(w.owner, "I used")
		w.settle()
		files := slices.DeleteFunc(w.Seen(w.owner), func(s seen) bool { return s.File == nil })
		if len(files) != 2 || files[0].File.Name != "report.txt" || string(files[0].File.Data) != "finished" || !bytes.Equal(files[1].File.Data, picture(8)) {
			w.Errorf("the chat has %d files: %+v", len(files), files)
		}
	})
}
