// Package sdk is what an app's code imports: the modules 'keel' and 'keel/page', and their types.
package sdk

import _ "embed"

// Types is keel.d.ts.
//
//go:embed keel.d.ts
var Types string
