package corpus

import (
	"bytes"
	"os"

	"github.com/argmine/argmine/argument"
)

// Save writes records as JSON Lines, which [Load] reads if they are labelled.
func Save(path string, docs []argument.Document) error {
	var data bytes.Buffer
	lines := argument.NewLineWriter(&data)
	for _, doc := range docs {
		if err := lines.Write(doc); err != nil {
			return err
		}
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}
