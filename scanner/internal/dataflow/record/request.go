package record

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Request records an HTTP request and what it changes at the other end.
func (r *Recorder) Request(at fact.Fact, method string, url, data fact.Value) fact.Value {
	method = strings.ToUpper(method)
	writes := method == "POST" || method == "PUT" || method == "PATCH"
	if writes {
		at.Traits |= fact.Uploads
		at.Effects |= fact.Writes
	}
	if tables.IsStorageHost(tables.Host(url.Text)) || writes && data.Has(fact.Private) && tables.NamesStore(url.Text) {
		at.Traits |= fact.ExternalStore
	}
	effects := fact.Deletes
	if method != "DELETE" {
		effects = 0
		if writes {
			effects = tables.EffectOfRoute(url.Text)
		}
	}
	if effects != 0 {
		change := at
		change.Verb = method
		r.Change(change, effects, url)
	}
	r.Recipient(at, fact.Messages, fact.Literal(chatIn(url.Text+" "+data.Text)), data)
	return r.Send(at, url, data)
}

// Query records a database statement and what it stores or deletes.
func (r *Recorder) Query(at fact.Fact, statement, parameters fact.Value) {
	words := strings.Fields(strings.ToLower(statement.Text[:min(len(statement.Text), 120)]))
	r.Record(at, fact.Query, fact.Value{}, statement)
	if len(words) < 2 {
		return
	}
	table := words[min(2, len(words)-1)]
	for i, word := range words[:len(words)-1] {
		if word == "into" || word == "update" {
			table = words[i+1]
			break
		}
	}
	table, _, _ = strings.Cut(table, "(")
	at.Traits |= fact.Database
	switch words[0] {
	case "insert", "update", "replace", "upsert":
		r.Record(at, fact.Store, fact.Literal(table), Blur(statement, parameters))
	case "delete", "drop", "truncate":
		r.Change(at, fact.Deletes, statement)
	case "grant", "revoke":
		r.Change(at, fact.Grants, statement)
	}
}

// IsSQL reports whether text begins like a database statement.
func IsSQL(text string) bool {
	text = strings.ToLower(strings.TrimSpace(text[:min(len(text), 400)]))
	for _, pair := range [][2]string{
		{"select ", "from"}, {"insert ", "into"}, {"update ", "set"}, {"delete ", "from"}, {"replace ", "into"}, {"with ", "select"},
		{"drop ", "table"}, {"drop ", "database"}, {"truncate ", ""}, {"alter ", "table"}, {"create ", "table"}, {"grant ", " to "},
	} {
		if strings.HasPrefix(text, pair[0]) && strings.Contains(text, pair[1]) {
			return true
		}
	}
	return false
}
