package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestLanguageFollowsTheLocaleUnlessSet(t *testing.T) {
	t.Setenv("LC_ALL", "zh_CN.UTF-8")
	t.Cleanup(func() { Set("en") })
	for english, want := range catalogue() {
		if Set(""); translate(english) != want {
			t.Fatalf("in a Chinese locale, %q gave %q", english, translate(english))
		}
		if Set("en"); translate(english) != english {
			t.Fatalf("set to English, %q gave %q", english, translate(english))
		}
	}
}

func TestCatalogueMatchesTheSource(t *testing.T) {
	used := messagesInSource(t)
	for english, place := range used {
		switch translated, ok := catalogue()[english]; {
		case !ok:
			t.Errorf("%s: no Chinese for %q", place, english)
		case !slices.Equal(verbs(english), verbs(translated)):
			t.Errorf("%s: %q and %q take different arguments", place, english, translated)
		}
	}
	for english := range catalogue() {
		if _, ok := used[english]; !ok {
			t.Errorf("nothing says %q", english)
		}
	}
}

var verb = regexp.MustCompile(`%(?:\[(\d+)\])?[-+# 0-9.]*([a-zA-Z%])`)

// verbs lists a format's verbs, each with the number of its argument.
func verbs(format string) []string {
	var found []string
	next := 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[2] == "%" {
			continue
		}
		if match[1] != "" {
			next, _ = strconv.Atoi(match[1])
		}
		found = append(found, strconv.Itoa(next)+match[2])
		next++
	}
	slices.Sort(found)
	return found
}

func messagesInSource(t *testing.T) map[string]token.Position {
	t.Helper()
	used := map[string]token.Position{}
	set := token.NewFileSet()
	read := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(set, path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || !isMessage(call) {
				continue
			}
			literal, ok := call.Args[0].(*ast.BasicLit)
			if !ok {
				t.Errorf("%s: the format is not a literal", set.Position(call.Pos()))
				continue
			}
			text, _ := strconv.Unquote(literal.Value)
			used[text] = set.Position(call.Pos())
		}
		return nil
	}
	for _, dir := range []string{"..", "../../desktop"} {
		if err := filepath.WalkDir(dir, read); err != nil {
			t.Fatal(err)
		}
	}
	return used
}

func isMessage(call *ast.CallExpr) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	pkg, ok := selector.X.(*ast.Ident)
	return ok && pkg.Name == "lang" && (selector.Sel.Name == "T" || selector.Sel.Name == "Errorf")
}
