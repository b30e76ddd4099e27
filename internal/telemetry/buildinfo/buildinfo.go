// Package buildinfo tells which build of skillvet is running.
package buildinfo

import "runtime/debug"

// Version is the module version that Go stamped on the binary: a tag, a
// pseudo-version that names the commit, or "devel".
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
