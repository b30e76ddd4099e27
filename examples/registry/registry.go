package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	hookPath        = "/hooks/skillvet"
	maxArchiveBytes = 100 << 20
	maxJSONBytes    = 1 << 20
)

type ref struct {
	Publisher string `json:"publisher"`
	Name      string `json:"name"`
	Version   string `json:"version"`
}

// decision is a webhook's data. The reply to an upload has the same fields.
type decision struct {
	ref
	Digest   string `json:"digest"`
	Status   string `json:"status"`
	Sequence int    `json:"sequence"`
}

type release struct {
	archive  []byte
	digest   string
	status   string
	sequence int
}

type registry struct {
	skillvet, token string
	verifier        *standardwebhooks.Webhook

	mu       sync.Mutex
	releases map[ref]release
}

func newRegistry(skillvet, token, secret string) (*registry, error) {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return &registry{skillvet: skillvet, token: token, verifier: verifier, releases: map[ref]release{}}, err
}

func (r *registry) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("PUT /skills/{publisher}/{name}/{version}", r.publish)
	mux.HandleFunc("GET /skills/{publisher}/{name}/{version}", r.download)
	mux.HandleFunc("POST "+hookPath, r.receive)
	return mux
}

func refOf(req *http.Request) ref {
	return ref{req.PathValue("publisher"), req.PathValue("name"), req.PathValue("version")}
}

// publish takes a skill and submits it. Sending the same bytes again is harmless.
func (r *registry) publish(w http.ResponseWriter, req *http.Request) {
	archive, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxArchiveBytes))
	if err != nil {
		http.Error(w, "The upload broke off or is too large.", http.StatusBadRequest)
		return
	}
	// It is stored first, because the webhook can arrive before the reply does.
	key, digest := refOf(req), fmt.Sprintf("sha256:%x", sha256.Sum256(archive))
	if !r.add(key, release{archive: archive, digest: digest, status: "pending"}) {
		http.Error(w, "This version exists with other bytes.", http.StatusConflict)
		return
	}
	status, reply, err := r.submit(req.Context(), key, archive)
	var current decision
	switch {
	case err == nil && status/100 == 4:
		r.dropPending(key)
	case err == nil && status/100 == 2 && json.Unmarshal(reply, &current) == nil:
		// Bytes that skillvet had already bring no new webhook.
		r.apply(current)
	default:
		log.Printf("submit %q: status %d, error %v", key, status, err)
		http.Error(w, "The skill could not be submitted for vetting. Send it again.", http.StatusBadGateway)
		return
	}
	// The publisher gets the link to the report, or the cause of the refusal.
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

func (r *registry) submit(ctx context.Context, key ref, archive []byte) (status int, reply []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	address := fmt.Sprintf("%s/api/v1/skills/%s/%s/versions/%s", r.skillvet, url.PathEscape(key.Publisher), url.PathEscape(key.Name), url.PathEscape(key.Version))
	req, err := http.NewRequestWithContext(ctx, http.MethodPut, address, bytes.NewReader(archive))
	if err != nil {
		return 0, nil, err
	}
	req.Header.Set("Authorization", "Bearer "+r.token)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(resp.Body, maxJSONBytes))
	return resp.StatusCode, reply, err
}

// receive answers 2xx to every genuine event, even one that it ignores: anything else is retried.
func (r *registry) receive(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxJSONBytes))
	// The signature covers the exact bytes, so it is checked before they are parsed.
	if err != nil || r.verifier.Verify(body, req.Header) != nil {
		http.Error(w, "The signature is wrong or too old.", http.StatusUnauthorized)
		return
	}
	var event struct {
		Data decision `json:"data"`
	}
	if err := json.Unmarshal(body, &event); err != nil {
		http.Error(w, "The body is not an event.", http.StatusBadRequest)
		return
	}
	r.apply(event.Data)
	w.WriteHeader(http.StatusNoContent)
}

// apply records a decision if it is newer than the last, and about the bytes that this registry holds.
func (r *registry) apply(d decision) {
	r.mu.Lock()
	defer r.mu.Unlock()
	held, known := r.releases[d.ref]
	switch {
	case !known:
		// A test event, or another registry's version.
	case d.Digest != held.digest:
		log.Printf("%q: ignoring a decision on other bytes", d.ref)
	case d.Sequence <= held.sequence:
		// A repeat, or an approval that a revocation has overtaken.
	default:
		held.status, held.sequence = d.Status, d.Sequence
		r.releases[d.ref] = held
		log.Printf("%q is %s", d.ref, d.Status)
	}
}

// download serves a skill only while it is approved.
func (r *registry) download(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	held, known := r.releases[refOf(req)]
	r.mu.Unlock()
	// No cache may go on serving what was revoked.
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case !known:
		http.NotFound(w, req)
	case held.status != "approved":
		http.Error(w, "This version is "+held.status+".", http.StatusForbidden)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(held.archive)
	}
}

// add reports false if the version is there with other bytes.
func (r *registry) add(key ref, fresh release) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if held, known := r.releases[key]; known {
		return held.digest == fresh.digest
	}
	r.releases[key] = fresh
	return true
}

func (r *registry) dropPending(key ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.releases[key].sequence == 0 {
		delete(r.releases, key)
	}
}
