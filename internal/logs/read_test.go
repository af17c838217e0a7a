package logs

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/natefinch/lumberjack.v2"

	"keel/internal/secret"
)

func open(t *testing.T) (*lumberjack.Logger, *slog.Logger, func(Query) LogPage) {
	file := &lumberjack.Logger{Filename: filepath.Join(t.TempDir(), "keel.log")}
	t.Cleanup(func() { file.Close() })
	return file, slog.New(slog.NewTextHandler(file, nil)), func(q Query) LogPage {
		t.Helper()
		q.Limit = 200
		page, err := Reader{Path: file.Filename, Vault: secret.Environment()}.Read(t.Context(), &q)
		if err != nil {
			t.Fatal(err)
		}
		return page
	}
}

func TestPagesMissAndRepeatNothingAcrossARotation(t *testing.T) {
	file, log, read := open(t)
	for n := range 500 {
		log.Info(fmt.Sprint(n), "padding", strings.Repeat("长", n*n%40_000/100+n/499*chunk))
	}
	first := read(Query{})
	if err := file.Rotate(); err != nil {
		t.Fatal(err)
	}
	log.Info("newer")

	n := 500
	for page, q := first, (Query{}); ; page = read(q) {
		for _, record := range page.Items {
			if n--; record.Message != fmt.Sprint(n) {
				t.Fatalf("got %q; want %d", record.Message, n)
			}
		}
		if q.Cursor = page.Next; q.Cursor == "" {
			break
		}
	}
	if newer := read(Query{Since: first.Latest}).Items; n != 0 || len(newer) != 1 || len(read(Query{}).Items) != 200 {
		t.Errorf("%d were missed, and the new ones are %v", n, newer)
	}
}

func TestRecordsComeBackAsTheyWereLogged(t *testing.T) {
	file, log, read := open(t)
	if page := read(Query{}); len(page.Items) != 0 {
		t.Errorf("no log has %v", page.Items)
	}
	const odd = "a=\"b\"\n\t'Ünï' 你好 \\"
	t.Setenv("LATER_API_KEY", "sk-became-a-secret-later")
	log.Error("it failed", "odd name", odd, "empty", "", "key", "sk-became-a-secret-later")
	fmt.Fprint(file, "\x00 not a \"record\n")
	log.Warn("careful")
	fmt.Fprint(file, "time=half writ")

	want := []LogField{{"odd name", odd}, {"empty", ""}, {"key", "[secret:LATER_API_KEY]"}}
	if diff := cmp.Diff(want, read(Query{Text: "üNÏ"}).Items[0].Fields); diff != "" {
		t.Error(diff)
	}
	for q, want := range map[Query]int{{}: 3, {Level: "warn"}: 2, {Level: "error", Text: "careful"}: 0, {Text: "not a"}: 1, {Text: "sk-became"}: 0} {
		if got := read(q).Items; len(got) != want {
			t.Errorf("%+v found %v", q, got)
		}
	}
}
