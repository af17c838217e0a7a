package pdf

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"keel/internal/export/doc"
)

// A family names the files of its regular, bold, italic and bold italic faces, as far as it has them.
type family []string

// The families that are tried first, in order. The last of sans and of mono is built in.
var (
	sans = []family{
		{"liberationsans-regular.ttf", "liberationsans-bold.ttf", "liberationsans-italic.ttf", "liberationsans-bolditalic.ttf"},
		{"arial.ttf", "arialbd.ttf", "ariali.ttf", "arialbi.ttf"},
		{"arial.ttf", "arial bold.ttf", "arial italic.ttf", "arial bold italic.ttf"},
		{"notosans-regular.ttf", "notosans-bold.ttf", "notosans-italic.ttf", "notosans-bolditalic.ttf"},
		{"go", "go bold"},
	}
	mono    = []family{{"liberationmono-regular.ttf"}, {"consola.ttf"}, {"menlo.ttc"}, {"dejavusansmono.ttf"}, {"go mono"}}
	chinese = []family{
		{"notosanscjk-regular.ttc", "notosanscjk-bold.ttc"},
		{"notosanscjksc-regular.otf", "notosanscjksc-bold.otf"},
		{"sourcehansans-regular.ttc", "sourcehansans-bold.ttc"},
		{"msyh.ttc", "msyhbd.ttc"},
		{"hiragino sans gb.ttc"},
		{"songti.ttc"},
		{"wqy-microhei.ttc"},
		{"wqy-zenhei.ttc"},
		{"simsun.ttc"},
	}
	symbols = []family{{"dejavusans.ttf", "dejavusans-bold.ttf"}, {"seguisym.ttf"}, {"apple symbols.ttf"}, {"arial unicode.ttf"}}
)

// directories lists those in which the system keeps fonts.
func directories() (dirs []string) {
	home, _ := os.UserHomeDir()
	under := func(variable, usual, name string) {
		value := os.Getenv(variable)
		if value == "" {
			value = usual
		}
		for _, dir := range filepath.SplitList(value) {
			dirs = append(dirs, filepath.Join(dir, name))
		}
	}
	switch runtime.GOOS {
	case "windows":
		under("WINDIR", `C:\Windows`, "Fonts")
		under("LOCALAPPDATA", "", `Microsoft\Windows\Fonts`)
	case "darwin":
		dirs = []string{"/System/Library/Fonts", "/Library/Fonts", filepath.Join(home, "Library", "Fonts")}
	default:
		under("XDG_DATA_DIRS", "/usr/local/share:/usr/share", "fonts")
		under("XDG_DATA_HOME", filepath.Join(home, ".local", "share"), "fonts")
		dirs = append(dirs, filepath.Join(home, ".fonts"))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) })
}

// A library finds each character a font. It lasts for one document, so no font stays in memory.
type library struct {
	// paths holds the font files by their names in lower case, which are also in names.
	paths map[string]string
	names []string
	// region ends the name of the face to take from a collection.
	region string
	sans   []family
	faces  map[string]*face
	glyphs map[request]*glyph
	// used holds the faces that the pages draw with.
	used []*face
}

// A request is a character in a style. wide asks for the Chinese form of a mark that English has too.
type request struct {
	char                     rune
	bold, italic, code, wide bool
}

func newLibrary(language string) *library {
	l := &library{paths: map[string]string{}, faces: map[string]*face{}, glyphs: map[request]*glyph{}}
	l.region = map[string]string{"zh-CN": " SC", "ja-JP": " JP", "ko-KR": " KR"}[language]
	for _, dir := range directories() {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error { // What cannot be listed has no fonts.
			name := strings.ToLower(filepath.Base(path))
			if slices.Contains([]string{".ttf", ".ttc", ".otf", ".otc"}, filepath.Ext(name)) && l.paths[name] == "" {
				l.paths[name], l.names = filepath.Join(dir, path), append(l.names, name)
			}
			return nil
		})
	}
	l.sans = slices.DeleteFunc(slices.Clone(sans), func(f family) bool { return f[0] != "go" && l.paths[f[1]] == "" })
	return l
}

// glyph returns nil if no font has the character.
func (l *library) glyph(style doc.Style, char rune, wide bool) *glyph {
	r := request{char, style.Bold, style.Italic, style.Code, wide && !style.Code && strings.ContainsRune("“”‘’…—·", char)}
	g, known := l.glyphs[r]
	if !known {
		g = l.find(r)
		l.glyphs[r] = g
	}
	return g
}

func (l *library) find(r request) *glyph {
	families := slices.Concat(l.sans, chinese, symbols)
	if r.code {
		families = slices.Concat(mono, families)
	} else if r.wide {
		families = slices.Concat(chinese, families)
	}
	wanted := []int{0}
	if r.bold {
		wanted = []int{1, 0}
	}
	if r.italic {
		wanted = append([]int{wanted[0] + 2}, wanted...)
	}
	for _, f := range families {
		for _, i := range wanted {
			if i >= len(f) {
				continue
			}
			if g := l.open(f[i]).glyph(r.char); g != nil {
				return g
			}
		}
	}
	for _, name := range l.names {
		if strings.Contains(name, "lastresort") || !l.covers(name, r.char) { // That one has a box for everything.
			continue
		}
		if g := l.open(name).glyph(r.char); g != nil {
			return g
		}
	}
	return nil
}

// open returns the face of a file. One that is absent or cannot be used has no characters.
func (l *library) open(name string) *face {
	f := l.known(name)
	if f.Face == nil && !f.unusable {
		l.load(name, func(loader *opentype.Loader) {
			if parsed, err := font.NewFont(loader); err == nil {
				f.Face, f.Description = font.NewFace(parsed), parsed.Describe()
			}
		})
		f.unusable = f.Face == nil
	}
	return f
}

// covers reads no more of a file than its list of characters, since a machine may have gigabytes of fonts.
func (l *library) covers(name string, char rune) (covered bool) {
	f := l.known(name)
	if f.characters == nil && !f.unusable {
		l.load(name, func(loader *opentype.Loader) { f.characters = charactersOf(loader) })
		f.unusable = f.characters == nil
	}
	if f.characters != nil {
		_, covered = f.characters.Lookup(char)
	}
	return covered
}

func (l *library) known(name string) *face {
	if l.faces[name] == nil {
		l.faces[name] = &face{glyphs: map[rune]*glyph{}}
	}
	return l.faces[name]
}

// load uses the best face of a file, if it has one whose licence lets it be embedded.
func (l *library) load(name string, use func(*opentype.Loader)) {
	var source opentype.Resource = bytes.NewReader(map[string][]byte{"go": goregular.TTF, "go bold": gobold.TTF, "go mono": gomono.TTF}[name])
	if file, err := os.Open(l.paths[name]); err == nil {
		defer file.Close()
		source = file
	}
	loaders, _ := opentype.NewLoaders(source) // A damaged file has none.
	var best *opentype.Loader
	bestScore := -1
	for _, loader := range loaders {
		const restricted, editableOrPrintable, bitmapsOnly = 0x02, 0x0c, 0x02
		if os2, _ := loader.RawTable(opentype.MustNewTag("OS/2")); len(os2) > 9 && (os2[9]&(restricted|editableOrPrintable) == restricted || os2[8]&bitmapsOnly != 0) {
			continue
		}
		about, _ := font.Describe(loader, nil)
		score := 0
		if strings.HasSuffix(about.Family, l.region) {
			score += 2
		}
		if about.Aspect.Weight == font.WeightNormal && about.Aspect.Style != font.StyleItalic {
			score++
		}
		if score > bestScore {
			best, bestScore = loader, score
		}
	}
	if best != nil {
		use(best)
	}
}
