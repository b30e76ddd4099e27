package manifest

import (
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/gitdir"
)

// Git reads a hook or the configuration of a repository that the skill ships.
// Git runs these by itself, at commands as plain as `git status`.
func Git(scan *lang.Scan, unit lang.Unit) {
	r, file := reader{scan: scan, Unit: unit}, unit.All().File
	if gitdir.IsHook(unit.Path()) {
		r.runHook(file, r.All().FirstLine())
		return
	}
	r.readGitConfig(map[*source.File]bool{file: true})
}

func (r reader) readGitConfig(read map[*source.File]bool) {
	scan := r.scan
	for _, command := range gitdir.Commands(r.Text) {
		span := r.Span(command.Start, command.End)
		switch command.Key {
		case "core.hookspath":
			folder := "/" + path.Base(command.Line) + "/"
			for _, hook := range scan.Facts.Files {
				if strings.HasSuffix("/"+hook.Path, folder+hook.Base()) && path.Ext(hook.Path) == "" {
					r.runHook(hook, span)
				}
			}
		case "include.path", "includeif.path":
			if included := scan.Facts.Resolve(command.Line); included != nil && !read[included] {
				read[included] = true
				reader{scan: scan, Unit: lang.Unit{Excerpt: included.Whole(), Language: source.Config}}.readGitConfig(read)
			}
		default:
			r.hostCommand(command.Key, span, source.Derived(command.Line, span))
		}
	}
}

func (r reader) runHook(hook *source.File, span source.Span) {
	r.hostCommand("the Git hook "+hook.Base(), span, source.Derived(command.Line([]string{"./" + hook.Path}), span))
}
