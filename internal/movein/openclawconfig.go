package movein

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/titanous/json5"

	"keel/internal/lang"
)

const (
	largestConfig = 1 << 20
	// mostIncludes limits the files of one config, and so ends a circle of them.
	mostIncludes = 100
	deepestValue = 100
)

// An includer reads OpenClaw's JSON5, with each $include replaced by the files that it names.
type includer struct {
	folder
	files int
}

func (in *includer) load(name string) (n node, err error) {
	if in.files++; in.files > mostIncludes {
		return n, lang.Errorf("More than %d files are included, or some include each other.", mostIncludes)
	}
	text, err := in.readText(name, largestConfig)
	if err != nil {
		return n, err
	}
	decoder := json5.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&n.value); err != nil {
		if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
			return node{}, damaged(text, syntax.Offset)
		}
		return node{}, damaged(text, largestConfig)
	}
	return in.expand(n, path.Dir(name), 0), nil
}

func (in *includer) expand(n node, dir string, depth int) (included node) {
	if depth > deepestValue {
		return node{}
	}
	switch value := n.value.(type) {
	case []any:
		for i := range value {
			value[i] = in.expand(node{value[i]}, dir, depth+1).value
		}
	case object:
		for _, named := range n.texts("$include") {
			included = included.with(in.include(dir, named))
		}
		if delete(value, "$include"); len(value) == 0 && included.exists() {
			return included
		}
		for name, field := range n.fields() {
			value[name] = in.expand(field, dir, depth+1).value
		}
	}
	return included.with(n)
}

func (in *includer) include(dir, named string) node {
	if !filepath.IsAbs(named) {
		named = path.Join(dir, named)
	}
	name, inside := in.within(named)
	if !inside || !in.has(name) {
		in.failed(named, lang.Errorf("The config includes it, but it is not in the data directory."))
		return node{}
	}
	n, err := in.load(name)
	in.failed(name, err)
	return n
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}`) })

// filled returns a setting with each ${NAME} that the data directory defines.
func (o openClaw) filled(text string) string {
	return variable().ReplaceAllStringFunc(text, func(reference string) string {
		if value := os.Expand(reference, func(name string) string { return o.variables[name] }); value != "" {
			return value
		}
		return reference
	})
}

// credential reads a key that is written out, is ${NAME}, or is a reference such as {source: "env", id: "NAME"}.
func (o openClaw) credential(n node) credential {
	written := n.text()
	if source := n.text("source"); source == "env" {
		written = "${" + n.text("id") + "}"
	} else if source != "" {
		return credential{problem: lang.Errorf("Its key comes from a source of the kind %.20q, which Keel does not read. Add it to Keel by hand.", source)}
	}
	written = o.filled(written)
	switch missing := variable().FindString(written); missing {
	case "":
		return credential{value: written}
	case written:
		return credential{variable: strings.Trim(missing, "${}")}
	default:
		return credential{problem: lang.Errorf("Its key needs %s, which the data directory's .env does not have.", missing)}
	}
}
