package journal_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"keel/internal/journal"
	"keel/internal/transcript"
)

// A client that is generated from the API's description refuses a type that it lacks.
func TestTheAPIDescribesEveryTypeOfEvent(t *testing.T) {
	field, _ := reflect.TypeFor[transcript.Update]().FieldByName("Type")
	for name := range journal.Decoders {
		if !slices.Contains(strings.Split(field.Tag.Get("enum"), ","), name) {
			t.Errorf("the types of an update lack %q", name)
		}
	}
}
