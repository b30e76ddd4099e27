package views

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/scanner/report"
)

// PublisherPath is the address of a publisher's page.
func PublisherPath(name string) string { return "/publishers/" + url.PathEscape(name) }

func skillPath(publisher, name string) string {
	return "/skills/" + url.PathEscape(publisher) + "/" + url.PathEscape(name)
}

// VersionPath is the address of a version's report, for those with an account.
func VersionPath(ref api.Ref) string { return ref.Path() }

// comparePath compares with the upload before if from is empty.
func comparePath(to api.Ref, from string) string {
	query := url.Values{"to": {to.Version}}
	if from != "" {
		query.Set("from", from)
	}
	return skillPath(to.Publisher, to.Name) + "/compare?" + query.Encode()
}

func uploadPath(publisher, name string) string {
	return "/upload?" + url.Values{"publisher": {publisher}, "name": {name}}.Encode()
}

func rulePath(id string) string { return "/rules/" + url.PathEscape(id) }

func copiesPath(indicator report.Indicator) string {
	return "/copies?" + url.Values{"kind": {string(indicator.Kind)}, "value": {indicator.Value}}.Encode()
}

func (a Access) sourcePath(file string, line int) string {
	query := url.Values{"path": {file}}
	if page := sourcePageOf(line); page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	address := a.Path + "/source?" + query.Encode()
	if line > 0 {
		address += "#L" + strconv.Itoa(line)
	}
	return address
}

func (a Access) findingPath(id string) string { return a.Path + "/findings/" + url.PathEscape(id) }

func findingAnchor(id string) string { return "finding-" + id }

// ThreadAnchor is the ID of the thread on a finding, or of the appeal if findingID is empty.
func ThreadAnchor(findingID string) string {
	if findingID == "" {
		return "appeal"
	}
	return "thread-" + findingID
}

// ifUnchanged is the address of a write that is refused if its target has changed since the page was made.
func ifUnchanged[T int | int64](action string, revision T) string {
	return fmt.Sprint(action, "?revision=", revision)
}

// withCursor is this page's address at another place in its list; the start if cursor is empty.
func withCursor(ctx context.Context, cursor string) string {
	here := frameOf(ctx).URL
	query := here.Query()
	query.Del(noticeParam)
	query.Del("cursor")
	if cursor != "" {
		query.Set("cursor", cursor)
	}
	return strings.TrimSuffix(here.EscapedPath()+"?"+query.Encode(), "?")
}

// targetValue is the value of a version's checkbox. No name has a slash in it.
func targetValue(v api.Summary) string {
	return fmt.Sprintf("%s/%s/%s/%d", v.Publisher, v.Name, v.Version, v.Revision)
}

// ParseTarget reads the value of a version's checkbox.
func ParseTarget(value string) (api.Target, bool) {
	parts := strings.Split(value, "/")
	if len(parts) != 4 {
		return api.Target{}, false
	}
	revision, err := strconv.Atoi(parts[3])
	return api.Target{Ref: api.Ref{Publisher: parts[0], Name: parts[1], Version: parts[2]}, Revision: revision}, err == nil
}
