package fit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/argmine/argmine/internal/model"
)

// RecipeVersion is the version of the recipe file that this build reads.
const RecipeVersion = 1

// Head is what decides how the rest of a recipe is read.
type Head struct {
	Version int
	System  string // names one of the papers' systems, or is empty for argmine's own
	Model   string
}

var byteOrderMark = []byte("\ufeff")

// ReadHead reads the head of a recipe, and refuses one of a later version or of broken syntax.
func ReadHead(recipe []byte) (head Head, err error) {
	err = toml.Unmarshal(bytes.TrimPrefix(recipe, byteOrderMark), &head)
	if head.Version > RecipeVersion {
		return head, fmt.Errorf("the recipe has version %d, and this version of argmine reads up to %d: upgrade argmine", head.Version, RecipeVersion)
	}
	return head, locate(err)
}

// Decode reads a recipe over the defaults in a struct or map. An unknown setting is an error.
func Decode(recipe []byte, into any) error {
	return locate(toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(recipe, byteOrderMark))).DisallowUnknownFields().Decode(into))
}

// locate adds the line to a TOML error.
func locate(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: there is no setting %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// Faults collects all that is wrong with some settings.
type Faults []error

// Require notes a fault unless ok.
func (f *Faults) Require(ok bool, format string, args ...any) {
	if !ok {
		*f = append(*f, fmt.Errorf(format, args...))
	}
}

// Within requires values, whose names are separated by spaces, to lie in a range.
func (f *Faults) Within(least, most float64, names string, values ...float64) {
	for i, name := range strings.Fields(names) {
		f.Require(values[i] >= least && values[i] <= most, "%s is %g, and must be from %g to %g", name, values[i], least, most)
	}
}

// OneOf requires a setting to have one of some values.
func (f *Faults) OneOf(name, value string, allowed ...string) {
	f.Require(slices.Contains(allowed, value), "%s is %q, not %s", name, value, strings.Join(allowed, " or "))
}

// Common checks the settings that every recipe has.
func (f *Faults) Common(version int, name, precision string, data []Paths) {
	f.Require(version == RecipeVersion, "the recipe must start with \"version = %d\"", RecipeVersion)
	f.Require(name != "" && !strings.ContainsAny(name, "@ \t\r\n"), "name %q must be one word, without @", name)
	f.OneOf("precision", precision, model.Int8, model.Float32)
	f.Require(len(data) > 0, "there is no [[data]] section")
	for i, d := range data {
		f.Require(d.Train != "", "[[data]] section %d has no train path", i+1)
	}
}

// Err returns the faults as one error, or nil.
func (f *Faults) Err() error { return errors.Join(*f...) }
