package app

import (
	"keel/internal/tool"
	"keel/internal/tool/files"
)

func addDocuments(p *parts) {
	p.addGroup(func() tool.Group {
		return tool.Fixed("documents", "Edit DOCX, XLSX and PPTX files", files.Office())
	})
}
