package results

import (
	"bytes"
	"fmt"

	"github.com/argmine/argmine/argument"
)

// Format is how shards are stored. It is also their extension.
type Format string

// The formats. Both hold the whole record.
const (
	JSONLines Format = "jsonl"
	Parquet   Format = "parquet"
)

// Check fails for an unknown format.
func (f Format) Check() error {
	if f != JSONLines && f != Parquet {
		return fmt.Errorf("unknown shard format %q: use %s or %s", f, JSONLines, Parquet)
	}
	return nil
}

// Encode returns a shard of docs. The same records always give the same bytes.
func (f Format) Encode(docs []argument.Document) ([]byte, error) {
	if f == Parquet {
		return encodeParquet(docs)
	}
	var data bytes.Buffer
	lines := argument.NewLineWriter(&data)
	for _, doc := range docs {
		if err := lines.Write(doc); err != nil {
			return nil, err
		}
	}
	return data.Bytes(), nil
}

// Decode undoes [Format.Encode]. It does not validate the records.
func (f Format) Decode(data []byte) ([]argument.Document, error) {
	if f == Parquet {
		return decodeParquet(data)
	}
	var docs []argument.Document
	for line := range bytes.Lines(data) {
		var doc argument.Document
		if err := doc.UnmarshalJSON(line); err != nil {
			return nil, fmt.Errorf("line %d: %w", len(docs)+1, err)
		}
		docs = append(docs, doc)
	}
	return docs, nil
}
