package document

import (
	"errors"
	"fmt"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A Reason is why a file was refused.
type Reason string

// The reasons.
const (
	// Foreign files are no documents at all, as most zip archives are not.
	Foreign   Reason = "foreign"
	Corrupt   Reason = "corrupt"
	Encrypted Reason = "encrypted"
	Oversized Reason = "oversized"
	// Unsupported documents are of an old format, or OpenDocument.
	Unsupported Reason = "unsupported"
	// Mistaken is for a query or an edit that does not fit the file.
	Mistaken Reason = "mistaken"
)

// A Problem is what is wrong with a file, or with what was asked of it. Its text is for a model, and follows the file's name and a colon.
type Problem struct {
	Reason Reason
	Detail string
}

func (p *Problem) Error() string {
	switch p.Reason {
	case Foreign:
		return "it is not a PDF, DOCX, XLSX or PPTX file"
	case Corrupt:
		return "it is corrupt (" + p.Detail + "). Ask for another copy"
	case Encrypted:
		return "it is encrypted, and cannot be opened without its password. Ask for a copy that has none"
	case Oversized:
		return "it is too large to open (" + p.Detail + "). Split it, or ask for a smaller copy"
	case Unsupported:
		return "it is " + p.Detail + ", which cannot be read. Convert it to DOCX, XLSX, PPTX or PDF, as with soffice --headless --convert-to"
	}
	return p.Detail
}

// ForPeople returns it as a sentence in the owner's language.
func (p *Problem) ForPeople() error {
	switch p.Reason {
	case Foreign:
		return fault.Invalid.Mark(lang.Errorf("This is not a PDF, DOCX, XLSX or PPTX file."))
	case Corrupt:
		return fault.Invalid.Mark(lang.Errorf("This document is damaged."))
	case Encrypted:
		return fault.Invalid.Mark(lang.Errorf("This document is encrypted. Save a copy without its password."))
	case Oversized:
		return fault.TooLarge.Mark(lang.Errorf("This document is too large to open. The limits are %d MB, %d MB unpacked, and %.0f seconds.", MaxFile>>20, MaxUnpacked>>20, Time.Seconds()))
	case Unsupported:
		return fault.Invalid.Mark(lang.Errorf("This document's format cannot be read. Save it as DOCX, XLSX, PPTX or PDF."))
	}
	return fault.NotFound.Mark(lang.Errorf("This document has no such sheet, row, page or paragraph."))
}

func (r Reason) errorf(format string, args ...any) error {
	return &Problem{r, fmt.Sprintf(format, args...)}
}

// Of reports whether an error is a [Problem] for this reason.
func (r Reason) Of(err error) bool {
	problem, ok := errors.AsType[*Problem](err)
	return ok && problem.Reason == r
}

// problemOf takes whatever stopped a parser for a sign of damage, unless it says otherwise.
func problemOf(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok || err == nil {
		return problem
	}
	return &Problem{Corrupt, fmt.Sprintf("%.200s", err)}
}
