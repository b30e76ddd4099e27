package pack

import (
	"os"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/archive"
)

// Open checks a packed skill, and leaves its nested archives to the scanner.
func Open(data []byte, limits archive.Limits) (*archive.Bundle, error) {
	limits.Depth = -1
	return archive.Open(data, limits)
}

// Path zips a skill's folder with all that is in it. An archive stays as it is.
func Path(name string, limits archive.Limits) ([]byte, *archive.Bundle, error) {
	limits.Depth = -1
	bundle, err := archive.OpenPath(name, limits)
	if err != nil {
		return nil, nil, err
	}
	return packed(name, bundle)
}

// WorkingCopy is Path without the folder's .git, which is not published, and may hold the author's credentials.
func WorkingCopy(name string, limits archive.Limits) ([]byte, *archive.Bundle, error) {
	limits.Depth = -1
	bundle, err := archive.OpenCheckout(name, limits)
	if err != nil {
		return nil, nil, err
	}
	bundle.Files = slices.DeleteFunc(bundle.Files, func(f archive.File) bool { return f.Path == ".git" || strings.HasPrefix(f.Path, ".git/") })
	return packed(name, bundle)
}

func packed(name string, bundle *archive.Bundle) (data []byte, _ *archive.Bundle, err error) {
	if info, statErr := os.Stat(name); statErr == nil && !info.IsDir() {
		data, err = os.ReadFile(name)
	} else {
		data, err = Zip(bundle.Files)
	}
	if err == nil && len(data) == 0 {
		err = &archive.Error{Code: archive.Empty, Message: name + " is empty."}
	}
	return data, bundle, err
}
