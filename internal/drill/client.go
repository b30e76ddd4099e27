package drill

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// version names an upload as "publisher/name/version".
type version string

func nameVersion(publisher string, n int) version {
	return version(fmt.Sprintf("%s/skill-%d/1.0.0", publisher, n))
}

func (v version) path() string {
	at := strings.LastIndexByte(string(v), '/')
	return "/api/v1/skills/" + string(v[:at]) + "/versions" + string(v[at:])
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

func (a answer) String() string { return fmt.Sprintf("%d %.300s", a.status, a.body) }

// comeBack reports whether the service asked for the request again later.
func (a answer) comeBack() bool {
	return a.status == http.StatusServiceUnavailable && a.header.Get("Retry-After") != ""
}

// request calls the process as its admin.
func (p *process) request(ctx context.Context, method, path string, body io.Reader) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.url+path, body)
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+p.site.token)
	if method == http.MethodPost {
		request.Header.Set("Content-Type", "application/json")
	}
	return p.send(request)
}

func (p *process) send(request *http.Request) (answer, error) {
	response, err := p.site.http.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, body}, err
}

func (p *process) put(ctx context.Context, v version, archive []byte) (answer, error) {
	return p.request(ctx, http.MethodPut, v.path(), bytes.NewReader(archive))
}

// upload fails unless the version is accepted.
func (p *process) upload(ctx context.Context, v version, archive []byte) error {
	got, err := p.put(ctx, v, archive)
	if err == nil && got.status != http.StatusAccepted {
		err = fmt.Errorf("upload %s: %s", v, got)
	}
	return err
}
