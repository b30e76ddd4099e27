// Package views renders the pages, and embeds their style and script.
//
// The content security policy allows no inline style or script, so charts are
// SVG and behaviour hangs on data attributes. Uploaded text reaches a page only
// through templ's escaping: nothing here calls templ.Raw.
package views

import (
	"context"
	"net/url"

	"github.com/skillvet/skillvet/internal/account"
)

// Site is what the operator has turned on.
type Site struct {
	PublicSummaries, Mail bool
}

// Frame is what every page knows about its request.
type Frame struct {
	Site
	Who account.Principal
	URL *url.URL
	// Unsent is the text of a form that was refused, for a browser without scripts.
	Unsent string
}

type frameKey struct{}

// WithFrame returns the context in which a page is rendered.
func WithFrame(ctx context.Context, frame Frame) context.Context {
	return context.WithValue(ctx, frameKey{}, frame)
}

func frameOf(ctx context.Context) Frame {
	if frame, ok := ctx.Value(frameKey{}).(Frame); ok {
		return frame
	}
	return Frame{URL: &url.URL{Path: "/"}}
}

func viewer(ctx context.Context) account.Principal { return frameOf(ctx).Who }

// Access is how the viewer reached a version, and what they may do with it.
type Access struct {
	// Path is the report's address: the version's own, or its secret link.
	Path string
	Who  account.Principal
	// Decides is true for a moderator who is impartial about this version.
	Decides bool
}
