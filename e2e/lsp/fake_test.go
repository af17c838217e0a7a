//go:build linux

package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// A fake is a strict language server, which shares no code with Keel's client. It exits on any breach of the protocol.
//
// Its language is words. "def Name" declares one, "Type.Name" a method, and each other word with a capital
// is a use, and an error unless some file declares it. Like a real server, it reads a file that is not open
// only at its start and when it is told to. To ask for the references of some names makes it misbehave.
type fake struct {
	// pulled has it wait to be asked for diagnostics, and choppy has it write a few bytes at a time, among other text.
	pulled, choppy bool
	root           string
	initialized    bool
	disk, open     map[string]string
	versions       map[string]int
}

type (
	point struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	word struct {
		uri, name, owner string
		declares         bool
		start, end       point
	}
	params struct {
		RootURI, NewName, Query string
		Position                point
		Context                 *struct{ IncludeDeclaration bool }
		ContentChanges          []struct{ Text string }
		Changes                 []struct{ URI string }
		TextDocument            struct {
			URI, LanguageID, Text string
			Version               int
		}
	}
)

func (w word) span() object     { return object{"start": w.start, "end": w.end} }
func (w word) location() object { return object{"uri": w.uri, "range": w.span()} }

func require(holds bool, breach string) {
	if !holds {
		log.Fatal("the client broke the protocol: ", breach)
	}
}

func serveFake(flags []string) {
	f := &fake{pulled: slices.Contains(flags, "pulled"), choppy: slices.Contains(flags, "choppy"), disk: map[string]string{}, open: map[string]string{}, versions: map[string]int{}}
	in := bufio.NewReader(os.Stdin)
	for {
		header, err := textproto.NewReader(in).ReadMIMEHeader()
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		require(err == nil && length > 0, "a bad header")
		body := make([]byte, length)
		var m struct {
			JSONRPC, Method string
			ID              any
			Params          params
		}
		_, err = io.ReadFull(in, body)
		require(err == nil && json.Unmarshal(body, &m) == nil && m.JSONRPC == "2.0", "a bad body")
		require(f.initialized != strings.HasPrefix(m.Method, "initialize"), m.Method+" out of turn")
		if m.ID == nil {
			f.notified(m.Method, m.Params)
		} else {
			f.send(object{"id": m.ID, "result": f.answer(m.Method, m.Params)})
		}
	}
}

func (f *fake) send(messages ...object) {
	var all string
	for _, m := range messages {
		m["jsonrpc"] = "2.0"
		body, _ := json.Marshal(m)
		if f.choppy {
			all += "a line of a log\nContent-Length: 5\r\n\r\n{oopsContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n"
		}
		all += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	for ; f.choppy && len(all) > 7; all = all[7:] {
		fmt.Print(all[:7])
	}
	fmt.Print(all)
}

// hold waits while the project has a file of some name.
func (f *fake) hold(name string) {
	for _, err := os.Stat(filepath.Join(f.root, name)); err == nil; _, err = os.Stat(filepath.Join(f.root, name)) {
		time.Sleep(5 * time.Millisecond)
	}
}

func (f *fake) read(uri string) {
	parsed, _ := url.Parse(uri)
	content, err := os.ReadFile(parsed.Path)
	if f.disk[uri] = string(content); err != nil || filepath.Ext(uri) != ".toy" {
		delete(f.disk, uri)
	}
}

func (f *fake) notified(method string, p params) {
	uri, version := p.TextDocument.URI, p.TextDocument.Version
	_, isOpen := f.open[uri]
	switch method {
	case "initialized":
		f.initialized = true
	case "textDocument/didOpen":
		require(!isOpen && p.TextDocument.LanguageID == "toy", "a bad didOpen")
		f.open[uri], f.versions[uri] = p.TextDocument.Text, version
	case "textDocument/didChange":
		require(isOpen && version > f.versions[uri], "a bad didChange")
		f.open[uri], f.versions[uri] = p.ContentChanges[0].Text, version
	case "textDocument/didClose":
		require(isOpen, "a bad didClose")
		delete(f.open, uri)
	case "workspace/didChangeWatchedFiles":
		for _, change := range p.Changes {
			f.read(change.URI)
		}
	default:
		require(false, method)
	}
	var publications []object
	for uri := range f.open {
		if !f.pulled {
			publications = append(publications, object{"method": "textDocument/publishDiagnostics", "params": object{"uri": uri, "version": f.versions[uri], "diagnostics": f.errors(uri)}})
		}
	}
	f.send(publications...)
}

// Its lines end as TypeScript's do.
var lineEnd = regexp.MustCompile("[\n\u2028\u2029]")

var wordPattern = regexp.MustCompile(`(def (?:(\pL+)\.)?)?(\p{Lu}[\pL\d]*)`)

func (f *fake) words(keep func(word) bool) (all []word) {
	texts := maps.Clone(f.disk)
	maps.Copy(texts, f.open)
	for uri, text := range texts {
		for n, line := range lineEnd.Split(text, -1) {
			at := func(offset int) point { return point{n, len(utf16.Encode([]rune(line[:offset])))} }
			for _, m := range wordPattern.FindAllStringSubmatchIndex(line, -1) {
				if w := (word{uri, line[m[6]:m[7]], line[max(m[4], 0):max(m[5], 0)], m[2] >= 0, at(m[6]), at(m[7])}); keep(w) {
					all = append(all, w)
				}
			}
		}
	}
	return all
}

func each(words []word, as func(word) object) []object {
	all := []object{}
	for _, w := range words {
		all = append(all, as(w))
	}
	return all
}

func (f *fake) errors(uri string) []object {
	declared := f.words(func(w word) bool { return w.declares })
	return each(f.words(func(w word) bool {
		return w.uri == uri && !slices.ContainsFunc(declared, func(d word) bool { return d.name == w.name })
	}), func(w word) object {
		return object{"range": w.span(), "severity": 1, "message": "undefined: " + w.name}
	})
}

func (f *fake) initialize(p params) object {
	root, _ := url.Parse(p.RootURI)
	f.root = root.Path
	f.hold("hold")
	require(os.WriteFile(filepath.Join(f.root, "written"), nil, 0o600) != nil, "the project can be written")
	_ = filepath.WalkDir(f.root, func(path string, _ os.DirEntry, _ error) error {
		f.read((&url.URL{Scheme: "file", Path: path}).String())
		return nil
	})
	if f.pulled {
		return object{"capabilities": object{"diagnosticProvider": object{}}}
	}
	return object{"capabilities": object{}}
}

func (f *fake) answer(method string, p params) any {
	uri := p.TextDocument.URI
	switch method {
	case "initialize":
		return f.initialize(p)
	case "workspace/symbol":
		return each(f.words(func(w word) bool { return w.declares && strings.Contains(w.name, p.Query) }), func(w word) object {
			return object{"name": w.name, "kind": 12, "location": w.location()}
		})
	}
	_, isOpen := f.open[uri]
	require(isOpen, method+" of a closed document")
	switch method {
	case "textDocument/diagnostic":
		return object{"kind": "full", "items": f.errors(uri)}
	case "textDocument/documentSymbol":
		return each(f.words(func(w word) bool { return w.declares && w.uri == uri }), func(w word) object {
			return object{"name": strings.TrimPrefix("(*"+w.owner+")."+w.name, "(*)."), "kind": 12, "range": w.span(), "selectionRange": w.span()}
		})
	}
	at := f.words(func(w word) bool { return w.uri == uri && w.start == p.Position })
	require(len(at) == 1, fmt.Sprint("no word starts at ", p.Position))
	return f.answerAbout(method, at[0].name, p)
}

func (f *fake) answerAbout(method, name string, p params) any {
	switch method {
	case "textDocument/definition", "textDocument/implementation":
		return each(f.words(func(w word) bool { return w.name == name && w.declares }), word.location)
	case "textDocument/hover":
		return object{"contents": []any{object{"language": "toy", "value": "def " + name}, "A word."}}
	case "textDocument/rename":
		changes := map[string][]object{}
		for _, w := range f.words(func(w word) bool { return w.name == name }) {
			changes[w.uri] = append(changes[w.uri], object{"range": w.span(), "newText": p.NewName})
		}
		return object{"changes": changes}
	}
	require(method == "textDocument/references" && p.Context != nil, method)
	switch name {
	case "Crash":
		log.Fatal("out of cheese")
	case "Garble":
		fmt.Print("Content-Length: 9\r\n\r\n{\"id\": é")
		time.Sleep(time.Hour)
	case "Hang":
		fmt.Print("Content-Length: 900\r\n\r\n{\"half")
		time.Sleep(time.Hour)
	case "Leak":
		return []object{word{uri: "file://" + f.root + "/secret.toy"}.location(), word{uri: "file://" + f.root + "/../private"}.location()}
	}
	return each(f.words(func(w word) bool { return w.name == name && (!w.declares || p.Context.IncludeDeclaration) }), word.location)
}
