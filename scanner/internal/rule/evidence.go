package rule

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write([]byte(part))
		hash.Write([]byte{0})
	}
	return hex.EncodeToString(hash.Sum(nil))
}

var formatterChoices = strings.NewReplacer(`'`, `"`, `\`, "", ";", "", ",)", ")", ",]", "]", ",}", "}")

// normalise removes what a formatter may change, for a finding's identity.
func normalise(text string) string {
	return formatterChoices.Replace(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text))
}

// textHash adds the hosts and the payload to the flagged text, which may be no
// more than "bash". A binary file has no text, so its bytes stand in.
func textHash(d Draft) string {
	span := d.At.Span
	text := normalise(span.Text())
	switch {
	case text != "":
		text += normalise(d.Payload)
	case span.File.Text == "":
		text = span.File.SHA256()
	}
	return digest(append(slices.Sorted(slices.Values(d.Hosts)), text)...)
}

func otherHashes(d Draft) []string {
	const most = 64
	var hashes []string
	for _, other := range d.others {
		hashes = append(hashes, textHash(other))
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	return hashes[:min(len(hashes), most)]
}

// evidence digests all that a finding rests on, without paths or line numbers.
// Unlike the identity it keeps indentation and quotes, which can change meaning.
func (s *Skill) evidence(d Draft) string {
	parts := map[string]bool{}
	for _, each := range d.parts() {
		at := each.At
		if each.doc != d.doc {
			parts[digest(each.doc.ID, strconv.Itoa(each.doc.Revision))] = true
		}
		for _, span := range []source.Span{at.Span, at.Scope.Span} {
			parts[s.spanDigest(span)] = true
		}
		for _, step := range slices.Concat(each.Related, at.Via) {
			parts[s.spanDigest(step.Span)] = true
		}
		for _, guard := range each.Safeguards {
			parts[digest(string(guard.Kind), string(guard.State), s.spanDigest(guard.Span))] = true
		}
		parts[digest(at.Target.Text, at.Data.Text, each.Payload)] = true
		started := []*fact.Fact{at}
		if task, ok := at.Detail.(*fact.Task); ok {
			started = append(started, task.Does...)
		}
		if at.Kind == fact.Hook {
			started = append(started, s.EnteredBy(at)...)
		}
		reached, scripts := s.Reached(started)
		for _, script := range scripts {
			parts[script.SHA256()] = true
		}
		for _, f := range reached {
			parts[s.spanDigest(f.Span)] = true
		}
	}
	return digest(slices.Sorted(maps.Keys(parts))...)
}

// spanDigest ignores blank lines. An empty span stands for its whole file.
func (s *Skill) spanDigest(span source.Span) string {
	if span.File == nil {
		return ""
	}
	if span.Start == span.End {
		return span.File.SHA256()
	}
	sum, ok := s.spanDigests[span]
	if !ok {
		var lines []string
		for line := range strings.Lines(span.Text()) {
			if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" {
				lines = append(lines, line)
			}
		}
		sum = digest(lines...)
		s.spanDigests[span] = sum
	}
	return sum
}
