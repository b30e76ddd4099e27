package views

import (
	"context"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/account"
)

// navLink is an entry of a menu. One with no need is shown to everybody.
type navLink struct {
	label, path string
	need        account.Scope
}

var mainNav = []navLink{
	{"Queue", "/queue", account.Moderate},
	{"Skills", "/skills", account.Read},
	{"Findings", "/findings", account.Read},
	{"Upload", "/upload", account.Upload},
	{"Indicators", "/indicators", account.Moderate},
	{"Overview", "/overview", account.Moderate},
	{"Rules", "/rules", ""},
	{"Admin", adminHome, account.Administer},
}

const adminHome = "/policy"

var adminNav = []navLink{
	{"Policy", adminHome, account.Administer},
	{"Rescans", "/rescans", account.Administer},
	{"Webhooks", "/webhooks", account.Administer},
	{"Jobs", "/jobs", account.Administer},
	{"Users", "/users", account.Administer},
	{"Audit", "/audit", account.Administer},
}

func (l navLink) shown(ctx context.Context) bool { return l.need == "" || viewer(ctx).Can(l.need) }

// contains reports whether the page being shown is the link's, or one under it.
func (l navLink) contains(ctx context.Context) bool {
	return strings.HasPrefix(frameOf(ctx).URL.Path+"/", l.path+"/")
}

// currentSection is contains for the main menu, where one entry stands for all admin pages.
func (l navLink) currentSection(ctx context.Context) bool {
	if l.path == adminHome {
		return slices.ContainsFunc(adminNav, func(page navLink) bool { return page.contains(ctx) })
	}
	return l.contains(ctx)
}

// ariaCurrent is the value of aria-current.
func ariaCurrent(current bool) string {
	if current {
		return "page"
	}
	return "false"
}
