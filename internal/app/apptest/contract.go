package apptest

import (
	"encoding/json"
	"net/http"
	"sync"
	"testing"

	"github.com/skillvet/skillvet/internal/api/openapi/openapitest"
)

// contract is made once, since every service in a process has the same routes.
var contract struct {
	once    sync.Once
	checker *openapitest.Checker
	err     error
}

// Contract checks traffic against the service's OpenAPI document.
func (s *Service) Contract() *openapitest.Checker {
	contract.once.Do(func() {
		var served []byte
		if served, contract.err = json.Marshal(s.Server.OpenAPI()); contract.err == nil {
			contract.checker, contract.err = openapitest.New(s.Server.OpenAPI(), served)
		}
	})
	if contract.err != nil {
		s.t.Fatal(contract.err)
	}
	return contract.checker
}

// checkReply holds every API reply in every test to the document.
func checkReply(t testing.TB, checker *openapitest.Checker, resp *http.Response, body []byte) {
	t.Helper()
	if op := checker.Find(resp.Request.Method, resp.Request.URL); op != nil {
		if err := checker.Reply(op, resp.StatusCode, resp.Header, body); err != nil {
			t.Errorf("%s %s does not answer as the OpenAPI document says: %v", op.Method, op.Path, err)
		}
	}
}
