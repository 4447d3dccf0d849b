// Package pdf reads a paper from a PDF: it takes the characters from PDFium,
// puts the lines in reading order, and finds the abstract and the sections.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Limits on one PDF.
const (
	maxPages  = 1000
	maxChars  = 200_000 // on one page
	maxMemory = 1 << 30 // bytes
	maxTime   = 5 * time.Minute
)

// engine starts PDFium when the first PDF is met. It runs as WebAssembly, with
// no access to files, and its machine code is cached because compiling it takes seconds.
var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	const pageSize = 64 << 10
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / pageSize).
		WithCloseOnContextDone(true)
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "argmine", "pdfium")); err == nil {
			if pool, err := start(config.WithCompilationCache(cache)); err == nil {
				return pool, nil
			}
		}
	}
	return start(config)
})

func start(config wazero.RuntimeConfig) (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		MaxTotal: -1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
}

// content is what PDFium finds in a file.
type content struct {
	pages         []page
	total         int // pages in the file, read or not
	title, author string
}

// extract reads up to limit pages.
func extract(ctx context.Context, data []byte, limit int) (c content, err error) {
	pool, err := engine()
	if err != nil {
		return c, fmt.Errorf("cannot start the PDF reader: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return c, fmt.Errorf("cannot start the PDF reader: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	c, err = extractWith(instance, data, limit)
	if !spare() {
		return c, fmt.Errorf("the PDF was not read within the limit of %v", maxTime)
	}
	_ = instance.Close() // its text is already ours
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return c, errors.New("the PDF is protected by a password: save a copy without one")
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return c, fmt.Errorf("the PDF is damaged (%s): download it again", cause)
	}
	return c, nil
}

func extractWith(instance pdfium.Pdfium, data []byte, limit int) (c content, err error) {
	doc, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return c, err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil {
		return c, err
	}
	c.total = count.PageCount
	for tag, dst := range map[string]*string{"Title": &c.title, "Author": &c.author} {
		if meta, err := instance.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: doc.Document, Tag: tag}); err == nil {
			*dst = meta.Value
		}
	}
	for i := range min(c.total, limit) {
		p, err := extractPage(instance, doc.Document, i)
		if err != nil {
			return c, fmt.Errorf("page %d: %w", i+1, err)
		}
		c.pages = append(c.pages, p)
	}
	return c, nil
}

func extractPage(instance pdfium.Pdfium, doc references.FPDF_DOCUMENT, index int) (page, error) {
	text, err := instance.GetPageTextStructured(&requests.GetPageTextStructured{
		Page:                   requests.Page{ByIndex: &requests.PageByIndex{Document: doc, Index: index}},
		Mode:                   requests.GetPageTextStructuredModeChars,
		CollectFontInformation: true,
	})
	if err != nil {
		return nil, err
	}
	if len(text.Chars) > maxChars {
		return nil, fmt.Errorf("more than the limit of %d characters", maxChars)
	}
	chars := make([]char, 0, len(text.Chars))
	for _, c := range text.Chars {
		// Text that runs up the margin is a download stamp. Italics are sheared, not turned.
		if math.Cos(c.Angle) > 0.8 {
			chars = append(chars, newChar(c))
		}
	}
	return gather(chars), nil
}

func newChar(c *responses.GetPageTextStructuredChar) char {
	at := c.PointPosition
	ch := char{text: c.Text, box: box{at.Left, at.Right, -at.Top, -at.Bottom}}
	if font := c.FontInformation; font != nil {
		ch.style = newStyle(font.Name, font.RenderedSize)
	}
	return ch
}
