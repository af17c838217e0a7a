package sdk

import "embed"

// Page holds the source of what every page is given: page.ts with what it imports, and page.css.
//
//go:embed *.ts page.css
var Page embed.FS
