package document

// A window decides which units a part holds.
type window struct {
	Query
	taken, size int
	// next is the first unit that did not fit.
	next int
}

func (w *window) first() int { return max(w.From, 1) }

// wants reports whether a unit is worth making, to offer to takes.
func (w *window) wants(unit int) bool {
	if w.next == 0 && w.Count > 0 && unit-w.first() >= w.Count {
		w.next = unit
	}
	return w.next == 0 && unit >= w.first()
}

// takes reports whether a unit of some size fits. The first always does.
func (w *window) takes(unit, size int) bool {
	if w.taken > 0 && w.size+size > w.Budget {
		w.next = unit
		return false
	}
	w.taken, w.size = w.taken+1, w.size+size
	return true
}

// close completes a part of a document that has so many units.
func (w *window) close(part Part, total int) (Part, error) {
	part.Total, part.From, part.Next = total, w.first(), w.next
	if w.first() > max(total, 1) {
		return part, Mistaken.errorf("offset %d is past the last %s, which is %d", w.From, part.Kind.Unit(), total)
	}
	return part, nil
}

// Unit names what a [Query] counts.
func (k Kind) Unit() string {
	return map[Kind]string{PDF: "page", DOCX: "paragraph", XLSX: "row", PPTX: "slide"}[k]
}
