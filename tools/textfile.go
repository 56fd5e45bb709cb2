package tools

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"heddle/tools/patch"
)

const (
	// maxFileSize is the most that is held in memory to edit or search a file. Reading has no limit.
	maxFileSize = 64 << 20
	// sniffSize is how much of a file is looked at for a NUL, as git does.
	sniffSize = 8000
)

// textFile is a file as it was loaded. The zero value is one that does not exist.
type textFile struct {
	info fs.FileInfo
	// raw is what is on disk. text is the same, or UTF-8 for a UTF-16 file.
	raw, text []byte
	encoding  encoding.Encoding
}

func (p place) load() (textFile, error) {
	file, info, err := p.open()
	if err != nil {
		return textFile{}, err
	}
	defer file.Close()
	if info.Size() > maxFileSize {
		return textFile{}, fmt.Errorf("%s is over %d MiB. Use bash for it", p.name, maxFileSize>>20)
	}
	raw := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := raw.ReadFrom(io.LimitReader(file, 2*maxFileSize)); err != nil {
		return textFile{}, p.explain(err)
	}
	loaded := textFile{info: info, raw: raw.Bytes(), text: raw.Bytes(), encoding: wideEncoding(raw.Bytes())}
	if loaded.encoding != nil {
		loaded.text, _ = loaded.encoding.NewDecoder().Bytes(loaded.raw)
	}
	// UTF-16 that does not survive the round trip would be damaged by an edit.
	if isBinary(loaded.text) || !bytes.Equal(loaded.encode(loaded.text), loaded.raw) {
		return textFile{}, p.binary()
	}
	return loaded, nil
}

// wideEncoding returns the UTF-16 that a byte order mark announces, or nil.
func wideEncoding(raw []byte) encoding.Encoding {
	switch string(raw[:min(2, len(raw))]) {
	case "\xff\xfe":
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case "\xfe\xff":
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	return nil
}

func (f textFile) encode(text []byte) []byte {
	if f.encoding != nil {
		text, _ = f.encoding.NewEncoder().Bytes(text) // every character has a UTF-16 form
	}
	return text
}

// decoded drops a byte order mark and gives UTF-16 as UTF-8. Other bytes pass as they are.
func decoded(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

func isBinary(text []byte) bool { return bytes.IndexByte(text[:min(len(text), sniffSize)], 0) >= 0 }

func (p place) binary() error { return errors.New(p.name + " is a binary file, not text") }

// shown is a whole file's text as the model sees it.
func shown(text []byte) string { return patch.Show(strings.TrimPrefix(string(text), "\ufeff")) }

func countLines(text []byte) int {
	lines := bytes.Count(text, []byte("\n"))
	if len(text) > 0 && text[len(text)-1] != '\n' {
		lines++
	}
	return lines
}
