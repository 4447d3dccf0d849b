package format

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/argmine/argmine/internal/format/brat"
	"github.com/argmine/argmine/internal/format/pdf"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/format/table"
	"github.com/argmine/argmine/internal/spool"
)

const (
	maxPacking = 4         // archives within archives
	maxPDF     = 256 << 20 // bytes
)

// unreadable lists the binary files that people bring, by their first bytes.
var unreadable = []struct{ magic, advice string }{
	{"\xd0\xcf\x11\xe0", "an old or password-protected Office file: save it as .xlsx, CSV or plain text, with no password"},
	{"SQLite format 3\x00", "a reference manager's database: export the references as RIS"},
	{"BZh91AY", "a bzip2 file: unpack it first"},
	{"\xfd7zXZ\x00", "an xz file: unpack it first"},
	{"\x28\xb5\x2f\xfd", "a Zstandard file: unpack it first"},
	{"7z\xbc\xaf", "a 7-Zip archive: unpack it first"},
	{"Rar!\x1a", "a RAR archive: unpack it first"},
	{"PAR1\x15", "a Parquet file: save it as CSV or JSON Lines or, if argmine-cluster wrote it, name the folder that holds manifest.json"},
}

// readStream reads one file's bytes, unpacking them as often as it takes.
func (r *Reader) readStream(name string, source io.Reader, packing int) error {
	if packing > maxPacking {
		return fmt.Errorf("archives are nested deeper than the limit of %d: unpack them first", maxPacking)
	}
	raw := bufio.NewReader(source)
	if _, err := raw.Peek(len("%PDF-")); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	head, _ := raw.Peek(raw.Buffered())
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		unpacked, err := gzip.NewReader(raw)
		if err != nil {
			return damagedArchive(err)
		}
		return r.readStream(name, &expansion{r, unpacked}, packing+1)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		if packing == 0 && r.current.at != nil {
			return r.readZip(name, r.current.at, r.current.size, packing)
		}
		// A zip file's index is at its end, so a stream has to be kept somewhere.
		kept, err := spool.NewFile()
		if err != nil {
			return err
		}
		defer kept.Close()
		size, err := io.Copy(kept, raw)
		if err != nil {
			return err
		}
		return r.readZip(name, kept, size, packing)
	case bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("%PDF-")):
		data, err := readAll(raw, maxPDF, fmt.Errorf("the PDF is larger than the limit of %d MiB", maxPDF>>20))
		if err != nil {
			return err
		}
		return r.readBinary(name, "pdf", func(in *record.Input) error { return pdf.Read(in, data) })
	case len(head) > 262 && string(head[257:262]) == "ustar":
		return errors.New("this is a tar archive: unpack it first, and name the folder")
	}
	for _, u := range unreadable {
		if bytes.HasPrefix(head, []byte(u.magic)) {
			return errors.New("this is " + u.advice)
		}
	}
	if packing == 0 {
		r.bare = r.text
	}
	return r.readText(name, raw, head)
}

func (r *Reader) readBinary(name, format string, read func(*record.Input) error) error {
	kind, _ := inputNamed(format)
	if r.from != nil && r.from != kind {
		return fmt.Errorf("this is %s, not %s: leave out --from", format, r.from.name)
	}
	in := r.newInput(name)
	if err := read(in); err != nil {
		return err
	}
	return account(in, kind)
}

func (r *Reader) readZip(name string, at io.ReaderAt, size int64, packing int) error {
	archive, err := zip.NewReader(at, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member is written anywhere
		return damagedArchive(err)
	}
	members := map[string]*zip.File{}
	var unpacked float64
	for _, m := range archive.File {
		members[m.Name] = m
		unpacked += float64(m.UncompressedSize64)
	}
	// archive/zip refuses to unpack more than a member declares.
	if r.tooExpanded(float64(r.expanded) + unpacked) {
		return record.ErrExpansion
	}
	switch {
	case members["xl/workbook.xml"] != nil:
		r.expanded += int64(unpacked)
		return r.readBinary(name, "xlsx", func(in *record.Input) error { return table.ReadXLSX(in, at, size) })
	case members["[Content_Types].xml"] != nil || members["mimetype"] != nil:
		return errors.New("this is an office document other than .xlsx: save it as .xlsx, CSV or plain text")
	}
	files := slices.DeleteFunc(archive.File, func(m *zip.File) bool {
		return m.FileInfo().IsDir() || strings.Contains("/"+m.Name, "/__MACOSX/") || Skip(path.Base(m.Name), name+"/"+m.Name, r.opts.Warn) ||
			isAnn(m.Name) && members[textOf(m.Name)] != nil
	})
	if len(files) == 0 {
		return errors.New("the archive holds no files to read")
	}
	slices.SortStableFunc(files, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	if packing == 0 && r.current.at != nil {
		r.current.read = 0
	}
	for _, m := range files {
		err := r.readMember(name+"/"+m.Name, m, members[brat.AnnPath(m.Name)], packing)
		if errors.Is(err, record.ErrExpansion) {
			return err
		}
		if err := r.report(name+"/"+m.Name, err); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) readMember(name string, m, ann *zip.File, packing int) error {
	if m.Flags&1 != 0 {
		return errors.New("it is protected by a password: unpack it first")
	}
	if isAnn(m.Name) {
		return errNoText
	}
	content, err := m.Open()
	if err != nil {
		return damagedArchive(err)
	}
	defer content.Close()
	var source io.Reader = &expansion{r, content}
	if packing == 0 && m.UncompressedSize64 > 0 {
		source = &scaled{source, r.current, float64(m.CompressedSize64) / float64(m.UncompressedSize64)}
	}
	if ann == nil || !isText(m.Name) || r.from != nil && r.from.name != "brat" {
		return r.readStream(name, source, packing+1)
	}
	annotations, err := ann.Open()
	if err != nil {
		return damagedArchive(err)
	}
	defer annotations.Close()
	return r.readBrat(name, source, annotations)
}

func damagedArchive(err error) error {
	return fmt.Errorf("the compressed data is damaged or cut off (%w): download it again", err)
}

// tooExpanded compares with the outermost file, so that nesting gains nothing.
func (r *Reader) tooExpanded(size float64) bool {
	return size > record.FreeExpansion && size > record.MaxExpansion*float64(max(r.current.size, r.current.read))
}

// expansion is a stream of unpacked bytes, held to the limit.
type expansion struct {
	reader *Reader
	source io.Reader
}

func (e *expansion) Read(p []byte) (int, error) {
	n, err := e.source.Read(p)
	e.reader.expanded += int64(n)
	switch {
	case e.reader.tooExpanded(float64(e.reader.expanded)):
		return 0, record.ErrExpansion
	case e.reader.ctx.Err() != nil:
		return 0, e.reader.ctx.Err()
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, record.ErrExpansion):
		err = damagedArchive(err)
	}
	return n, err
}

// scaled moves a file's meter on as one of its members is unpacked.
type scaled struct {
	source io.Reader
	meter  *meter
	ratio  float64
}

func (s *scaled) Read(p []byte) (int, error) {
	n, err := s.source.Read(p)
	s.meter.read = min(s.meter.read+int64(float64(n)*s.ratio), max(s.meter.size, s.meter.read))
	return n, err
}
