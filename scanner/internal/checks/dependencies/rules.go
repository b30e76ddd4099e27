// Package dependencies has the rules about insecure dependencies (T08).
package dependencies

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "install-script", Check: checkInstallScript},
		{ID: "lookalike-package", Check: checkLookalikePackage},
		{ID: "mutable-source", Check: checkMutableSource},
		{ID: "unpinned-dependency", Check: checkUnpinnedDependency},
		{ID: "untrusted-index", Check: checkUntrustedIndex},
	}}
}
