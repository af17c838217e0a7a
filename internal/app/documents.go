package app

import (
	"keel/internal/tool"
	"keel/internal/tool/files"
)

func addDocuments(p *parts) {
	p.addGroup(func() tool.Group {
		return tool.Fixed("documents", "Make or edit DOCX, XLSX, PPTX; make PDF", files.Export(), files.Office())
	})
}
