package document

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"io"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	failure "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// littleText is the bytes below which a page's text may be no more than a stamp or a number on a scan.
	littleText = 80
	// pictureSide is enough for small print.
	pictureSide = 1600
	wasmPage    = 64 << 10
)

// startPDFium runs it as WebAssembly, with no file system.
func startPDFium(cacheDir string) (pdfium.Pdfium, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(Memory / 2 / wasmPage).WithDebugInfoEnabled(false)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), 4)
	pool, err := webassembly.Init(webassembly.Config{Context: ctx, MaxTotal: 1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard})
	if err != nil {
		return nil, err
	}
	return pool.GetInstanceWithContext(ctx)
}

func readPDF(engine pdfium.Pdfium, content *io.SectionReader, query Query) (Part, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: content, FileReaderSize: content.Size()})
	if errors.Is(err, failure.ErrPassword) || errors.Is(err, failure.ErrSecurity) {
		return Part{}, &Problem{Reason: Encrypted}
	} else if err != nil {
		return Part{}, Corrupt.errorf("it begins as a PDF, but the rest is damaged or missing")
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return Part{}, err
	}
	part, w, scans := Part{Kind: PDF}, window{Query: query}, 0
	for n := w.first(); n <= count.PageCount && w.wants(n); n++ {
		source := pdfPage{engine, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: n - 1}}}
		page, err := source.read()
		if err != nil && w.taken > 0 { // The pages before it are good.
			w.next = n
			break
		} else if err != nil {
			return part, Corrupt.errorf("page %d of %d cannot be read, though a later offset may work", n, count.PageCount)
		}
		page.Number = n
		pictured := query.Pictures || page.Scanned && query.Scans > 0
		if pictured && query.Scans > 0 {
			if scans++; scans > query.Scans {
				w.next = n
				break
			}
		}
		if !w.takes(n, len(page.markdown(PDF))) {
			break
		}
		if pictured {
			if page.Picture, err = source.draw(); err != nil {
				return part, Corrupt.errorf("page %d cannot be drawn", n)
			}
		}
		part.Pages = append(part.Pages, page)
	}
	return w.close(part, count.PageCount)
}

type pdfPage struct {
	engine pdfium.Pdfium
	page   requests.Page
}

func (p pdfPage) read() (Page, error) {
	got, err := p.engine.GetPageText(&requests.GetPageText{Page: p.page})
	if err != nil {
		return Page{}, err
	}
	// PDFium gives a hyphen that ends a line as one of two marks, and joins the lines.
	text := strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\x02", "-", "\ufffe", "-", "\x00", "").Replace(got.Text))
	return Page{Text: text + p.fields(), Scanned: len(text) < littleText && p.drawn(text == "")}, nil
}

// drawn reports whether a page has a picture, or with anything set whether it is other than blank.
func (p pdfPage) drawn(anything bool) bool {
	count, err := p.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: p.page})
	for i := 0; err == nil && i < count.Count; i++ {
		object, err := p.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: p.page, Index: i})
		if err != nil || anything {
			return true
		}
		kind, err := p.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type == enums.FPDF_PAGEOBJ_IMAGE || kind.Type == enums.FPDF_PAGEOBJ_FORM {
			return true
		}
	}
	return false
}

// fields returns what is filled into a form and what is noted on the page, neither of which is part of its text.
func (p pdfPage) fields() (text string) {
	count, err := p.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: p.page})
	for i := 0; err == nil && i < count.Count; i++ {
		got, err := p.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: p.page, Index: i})
		if err != nil {
			continue
		}
		value := func(key string) string {
			if v, err := p.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: got.Annotation, Key: key}); err == nil {
				return v.Value
			}
			return ""
		}
		if filled := value("V"); filled != "" {
			text += "\n[Field " + value("T") + ": " + filled + "]"
		} else if note := value("Contents"); note != "" && value("Subtype") != "Link" {
			text += "\n[Comment: " + note + "]"
		}
	}
	return text
}

func (p pdfPage) draw() ([]byte, error) {
	drawn, err := p.engine.RenderPageInPixels(&requests.RenderPageInPixels{Page: p.page, Width: pictureSide, Height: pictureSide, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true})
	if err != nil {
		return nil, err
	}
	defer drawn.Cleanup()
	var picture bytes.Buffer
	err = jpeg.Encode(&picture, onWhite(drawn.Result.RenderedImage), &jpeg.Options{Quality: 85})
	return picture.Bytes(), err
}

// onWhite puts paper behind a page, as JPEG has no transparency.
func onWhite(page image.Image) image.Image {
	paper := image.NewRGBA(page.Bounds())
	if pixels, ok := page.(*image.RGBA); ok { // PDFium does not premultiply.
		page = (*image.NRGBA)(pixels)
	}
	draw.Draw(paper, paper.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Bounds(), page, image.Point{}, draw.Over)
	return paper
}
