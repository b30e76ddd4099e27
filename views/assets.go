package views

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"sync"
)

//go:embed assets
var assetFiles embed.FS

// Asset is a file that pages load.
type Asset struct {
	Type string
	Data []byte
	// Version changes with Data, so an address that names it can be cached for good.
	Version string
}

// Each asset is the files that match its pattern, joined in name order.
var assetSources = map[string]struct{ pattern, mediaType string }{
	"site.css": {"*.css", "text/css; charset=utf-8"},
	"site.js":  {"*.js", "text/javascript; charset=utf-8"},
	"icon.svg": {"icon.svg", "image/svg+xml"},
	"htmx.js":  {"htmx/*.js", "text/javascript; charset=utf-8"},
}

var assets = sync.OnceValue(func() map[string]Asset {
	all := map[string]Asset{}
	for name, source := range assetSources {
		var joined []byte
		// Neither call can fail on embedded files and fixed patterns.
		files, _ := fs.Glob(assetFiles, path.Join("assets", source.pattern))
		for _, file := range files {
			data, _ := assetFiles.ReadFile(file)
			joined = append(joined, data...)
		}
		all[name] = Asset{Type: source.mediaType, Data: joined, Version: fmt.Sprintf("%.6x", sha256.Sum256(joined))}
	}
	return all
})

// FindAsset returns an asset by its file name.
func FindAsset(name string) (Asset, bool) {
	asset, ok := assets()[name]
	return asset, ok
}

func assetPath(name string) string { return "/assets/" + name + "?v=" + assets()[name].Version }
