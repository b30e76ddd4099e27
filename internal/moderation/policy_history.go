package moderation

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/policy"
)

// PolicyHistory lists every policy that has been in force, newest first. The last is the default.
func (s *Service) PolicyHistory(ctx context.Context, paging api.Paging) (api.Page[api.PolicyRevision], error) {
	var page api.Page[api.PolicyRevision]
	before, err := paging.Before()
	if err != nil {
		return page, err
	}
	rows, err := s.q.ListPolicies(ctx, before, paging.Fetch())
	if err != nil {
		return page, err
	}
	if len(rows) < int(paging.Fetch()) {
		rows = append(rows, store.Policy{})
	}
	revisions := make([]api.PolicyRevision, len(rows))
	for i, row := range slices.Backward(rows) {
		p, err := s.core.PolicyByID(ctx, s.q, row.ID)
		if err != nil {
			return page, err
		}
		revisions[i] = api.PolicyRevision{Revision: policyRevision(row.ID), Policy: p, By: row.CreatedBy, Reason: row.Reason, Changes: []api.SettingChange{}}
		if i+1 < len(rows) {
			revisions[i].At, revisions[i].Changes = &row.CreatedAt, settingChanges(revisions[i+1].Policy, p)
		}
	}
	page.Items = revisions[:min(len(rows), paging.Size())]
	if len(rows) > paging.Size() {
		page.Next = api.IDCursor(rows[paging.Size()-1].ID)
	}
	return page, nil
}

// settingChanges compares two policies by their JSON, so that it covers every key that a policy has.
func settingChanges(old, next policy.Policy) []api.SettingChange {
	was, now := settingsOf(old), settingsOf(next)
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.Sort(names)
	changes := []api.SettingChange{}
	for _, name := range slices.Compact(names) {
		if was[name] != now[name] {
			changes = append(changes, api.SettingChange{Setting: name, From: was[name], To: now[name]})
		}
	}
	return changes
}

func settingsOf(p policy.Policy) map[string]string {
	settings := map[string]string{}
	var flatten func(name string, value json.RawMessage)
	flatten = func(name string, value json.RawMessage) {
		var fields map[string]json.RawMessage
		if json.Unmarshal(value, &fields) != nil {
			settings[name] = strings.Trim(string(value), `"`)
		}
		for key, field := range fields {
			flatten(strings.TrimPrefix(name+"."+key, "."), field)
		}
	}
	for _, r := range p.CustomRules {
		name := "custom_rules." + r.Name
		settings[name+".severity"], settings[name+".when"], settings[name+".message"] = string(r.Severity), r.When, r.Message
	}
	p.CustomRules = nil
	document, _ := json.Marshal(p) // A policy holds nothing that JSON cannot.
	flatten("", document)
	return settings
}
