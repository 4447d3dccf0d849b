// Package small embeds argmine's default model.
//
// The weights are for non-commercial use, as the corpora they were trained on
// are. README.md in this folder is the model card.
package small

import (
	"embed"
	"io/fs"
)

//go:embed model.json weights.safetensors
var files embed.FS

// FS returns the model's folder, for argmine.Load.
func FS() fs.FS { return files }
