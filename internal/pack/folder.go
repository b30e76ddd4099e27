package pack

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/skillvet/skillvet/scanner/archive"
)

// Plugin is a plugin on disk, without its skills.
type Plugin struct {
	// Dir is the path of its folder.
	Dir  string
	part Part
	// parent is what the part's paths are relative to.
	parent string
}

// Plugins lists the plugins in a folder. It follows no link under the folder.
func Plugins(dir string) (plugins []Plugin, err error) {
	full, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// The folder's own name is a part of each path, since it tells a plugin from ~/.claude.
	parent, top := filepath.Split(full)
	var paths []string
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && isSkill(filepath.Join(dir, name)):
			paths = append(paths, path.Join(top, name, "SKILL.md"))
		case !entry.IsDir():
			paths = append(paths, path.Join(top, name))
		}
		return nil
	})
	parts, _ := Find(paths)
	for _, part := range parts {
		if part.manifest != "" {
			plugins = append(plugins, Plugin{Dir: filepath.Join(dir, part.Folder[len(top):]), part: part, parent: parent})
		}
	}
	return plugins, err
}

func isSkill(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "SKILL.md"))
	return err == nil
}

// Zip packs the plugin as Split would.
func (p Plugin) Zip(limits archive.Limits) ([]byte, error) {
	return p.part.Zip(func(indexes []int) (files []archive.File, err error) {
		if limits.Files -= len(indexes); limits.Files < 0 {
			return nil, &archive.Error{Code: archive.TooManyFiles, Message: "The plugin has more files than --max-files."}
		}
		for _, index := range indexes {
			f := archive.File{Path: p.part.paths[index]}
			name := filepath.Join(p.parent, f.Path)
			info, err := os.Lstat(name)
			if err != nil {
				return nil, err
			}
			switch limits.UnpackedBytes -= info.Size(); {
			case limits.UnpackedBytes < 0:
				err = &archive.Error{Code: archive.UnpackedTooLarge, Message: "The plugin's files are larger than --max-unpacked."}
			case info.Mode()&fs.ModeSymlink != 0:
				f.Link, err = os.Readlink(name)
			case info.Mode().IsRegular():
				f.Executable = info.Mode()&0o111 != 0
				f.Data, err = os.ReadFile(name)
			default:
				err = &archive.Error{Code: archive.SpecialFile, Message: fmt.Sprintf("%q is a device, pipe or socket. Remove it.", f.Path)}
			}
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
		return files, nil
	})
}
