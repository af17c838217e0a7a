package bundle

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"keel/internal/miniapp/manifest"
	"keel/internal/miniapp/sdk"
)

// A purpose is where a bundle will run.
type purpose int

const (
	forServer purpose = iota
	forPage
	forScript
)

// namespace keeps esbuild from looking for the files on disk.
const namespace = "app"

// A builder collects the problems of all that it builds.
type builder struct {
	files    manifest.Files
	problems []error
}

func (b *builder) fail(format string, args ...any) {
	b.problems = append(b.problems, fmt.Errorf(format, args...))
}

// bundle returns a file with all that it imports.
func (b *builder) bundle(entry string, use purpose) (script, style string) {
	options := api.BuildOptions{
		EntryPoints: []string{"/" + entry}, Bundle: true, Outdir: "out", Format: api.FormatESModule, Charset: api.CharsetUTF8,
		JSXFactory: "h", JSXFragment: "Fragment", LogLevel: api.LogLevelSilent, Target: api.ES2023,
		Plugins: []api.Plugin{{Name: "keel", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) { return b.resolve(args, use) })
			build.OnLoad(api.OnLoadOptions{Filter: ".*"}, b.load)
		}}},
	}
	switch use {
	case forPage: // An attribute such as onclick may use what the script itself does not.
		options.TreeShaking = api.TreeShakingFalse
	case forScript:
		options.Format = api.FormatIIFE
	}
	result := api.Build(options)
	for _, problem := range result.Errors {
		if at := problem.Location; at != nil {
			b.fail("%s:%d: %s", strings.TrimPrefix(at.File, namespace+":"), at.Line, problem.Text)
		} else {
			b.fail("%s: %s", entry, problem.Text)
		}
	}
	for _, file := range result.OutputFiles {
		if path.Ext(file.Path) == ".css" {
			style = string(file.Contents)
		} else {
			script = string(file.Contents)
		}
	}
	return script, style
}

func (b *builder) resolve(args api.OnResolveArgs, use purpose) (api.OnResolveResult, error) {
	own, name := "keel/page", args.Path
	if use == forServer {
		own = "keel"
	}
	inStyle := args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSImportRule
	switch {
	case name == own:
		return api.OnResolveResult{Path: name, Namespace: namespace, External: use == forServer}, nil
	case inStyle && (strings.HasPrefix(name, "data:") || strings.HasPrefix(name, "#")):
		return api.OnResolveResult{Path: name, External: true}, nil
	case !inStyle && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "/"):
		return api.OnResolveResult{}, fmt.Errorf("%q cannot be imported: here there are only '%s', and the package's own files by their relative paths", name, own)
	}
	wanted := beside(args.Importer, name)
	for _, stem := range []string{wanted, strings.TrimSuffix(wanted, ".js"), wanted + "/index"} {
		for _, suffix := range []string{"", ".ts", ".tsx", ".js", ".jsx", ".mjs"} {
			if b.files.Has(stem + suffix) {
				return api.OnResolveResult{Path: path.Clean(stem + suffix), Namespace: namespace}, nil
			}
		}
	}
	return api.OnResolveResult{}, fmt.Errorf("%q is not a file of the package", name)
}

// beside returns the path that one file means by a name.
func beside(file, name string) string {
	if fromTop, ok := strings.CutPrefix(name, "/"); ok {
		return path.Clean(fromTop)
	}
	return path.Join(path.Dir(file), name)
}

func (b *builder) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if args.Path == "keel/page" {
		return api.OnLoadResult{Contents: new(pageModule())}, nil
	}
	loader, isText := map[string]api.Loader{
		".js": api.LoaderJS, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS, ".jsx": api.LoaderJSX, ".ts": api.LoaderTS, ".mts": api.LoaderTS, ".tsx": api.LoaderTSX,
		".json": api.LoaderJSON, ".css": api.LoaderCSS, ".txt": api.LoaderText, ".md": api.LoaderText, ".sql": api.LoaderText,
	}[path.Ext(args.Path)]
	if !isText {
		return api.OnLoadResult{Contents: new(string(b.files[args.Path])), Loader: api.LoaderDataURL}, nil
	}
	text, err := b.files.Text(args.Path)
	return api.OnLoadResult{Contents: &text, Loader: loader}, err
}

// pageModule takes from the bridge what the types declare, so that a wrong name fails the build.
func pageModule() (module string) {
	_, declared, _ := strings.Cut(sdk.Types, "declare module 'keel/page'")
	for _, match := range regexp.MustCompile(`export function (\w+)`).FindAllStringSubmatch(declared, -1) {
		module += fmt.Sprintf("export var %[1]s = globalThis.keel.%[1]s;\n", match[1])
	}
	return module
}
