package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"

	"keel/internal/lang"
)

// reword says what the validator found in terms of what to write, and in the reader's language.
func reword(found *huma.ErrorDetail) error {
	place := cmp.Or(strings.TrimSuffix(found.Location, ".en"), Name) // A plain string was spelt out.
	var detail string
	is := func(format string) (matches bool) {
		before, after, _ := strings.Cut(strings.NewReplacer("%d", "%s", "%v", "%s").Replace(format), "%s")
		detail, matches = strings.CutPrefix(found.Message, before)
		detail = strings.TrimSuffix(detail, after)
		return matches
	}
	isLabel := regexp.MustCompile(`^(name|description)$|\.(label|help)$`).MatchString(place)
	var cause error
	switch {
	case is(validation.MsgUnexpectedProperty):
		return lang.Errorf("%.100s: that key is unknown", place)
	case is(validation.MsgExpectedRequiredProperty):
		cause = lang.Errorf("it needs the key %q", detail)
	case is(validation.MsgExpectedObject) && isLabel:
		cause = lang.Errorf(`it must be a text in quotes, or {"en": "…", "zh": "…"}`)
	case is(validation.MsgExpectedObject):
		cause = lang.Errorf("it must be an object, in { }")
	case is(validation.MsgExpectedMinItems), is(validation.MsgExpectedMinLength):
		cause = lang.Errorf("it cannot be empty")
	case is(validation.MsgExpectedMaxItems):
		cause = lang.Errorf("it may have %s items at most", detail)
	case is(validation.MsgExpectedMaxLength):
		cause = lang.Errorf("it may have %s characters at most", detail)
	case is(validation.MsgExpectedArray):
		cause = lang.Errorf("it must be a list, in [ ]")
	case is(validation.MsgExpectedOneOf):
		cause = lang.Errorf("it must be one of: %s", detail)
	case is(validation.MsgExpectedBePattern):
		cause = lang.Errorf("it must be %s, and is %.60q", hint(detail), fmt.Sprint(found.Value))
	case is(validation.MsgExpectedString):
		cause = lang.Errorf("it must be a text in quotes")
	case is(validation.MsgExpectedBoolean):
		cause = lang.Errorf("it must be true or false")
	case is(validation.MsgExpectedInteger), is(validation.MsgExpectedNumber):
		cause = lang.Errorf("it must be a whole number, from 0 up")
	default:
		cause = errors.New(found.Message)
	}
	return errorAt(place, cause)
}

// hint translates the patternDescription of a field, since a tag cannot call [lang.T].
func hint(description string) string {
	return cmp.Or(map[string]string{
		"lower-case letters, digits and single hyphens": lang.T("lower-case letters, digits and single hyphens"),
		"lower-case letters, digits and _":              lang.T("lower-case letters, digits and _"),
		"lower-case letters, digits, - and _":           lang.T("lower-case letters, digits, - and _"),
		"a version such as 1.0.0":                       lang.T("a version such as 1.0.0"),
		"a media type such as audio/*":                  lang.T("a media type such as audio/*"),
	}[description], description)
}
