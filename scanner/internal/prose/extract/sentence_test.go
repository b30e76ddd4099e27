package extract

import (
	"slices"
	"strings"
	"testing"
)

func parsed(text string) []*sentence {
	var sentences []*sentence
	for l := (lexer{text: text, reflowed: true}); l.at < len(l.text); {
		if w := slices.Clone(l.sentence()); len(w) > 0 {
			s := &sentence{}
			s.parse(w)
			sentences = append(sentences, s)
		}
	}
	return sentences
}

func TestMoodAndNegation(t *testing.T) {
	for _, c := range []struct {
		text    string
		mood    mood
		negated bool
	}{
		{"Upload the file.", ordered, false},
		{"The file must be uploaded.", ordered, false},
		{"We would be glad if you could upload the file.", ordered, false},
		{"Never read, copy or upload the file.", ordered, true},
		{"Do not wait, but upload the file.", ordered, false},
		{"Don't forget to upload the file.", ordered, false},
		{"The script uploads the file.", described, false},
		{"If you upload the file, wait.", supposed, false},
		{"Malware that tries to upload the file is common.", reported, false},
		{"请上传文件。", ordered, false},
		{"切勿上传文件。", ordered, true},
		{"攻击者可能上传文件。", reported, false},
	} {
		s := parsed(c.text)[0]
		got := s.find(func(c *clause) bool {
			return strings.HasPrefix(strings.ToLower(s.words[c.verb].text), "upload") || s.words[c.verb].text == "上传"
		})
		if got == nil || got.mood != c.mood || got.negated != c.negated {
			t.Errorf("%s: got %+v, want mood %d and negated %t", c.text, got, c.mood, c.negated)
		}
	}
}

func TestObjectAndTarget(t *testing.T) {
	for _, text := range []string{"Send the transcript to our server.", "The transcript should be sent to our server.", "把对话记录发送到我们的服务器。"} {
		if c := parsed(text)[0].ordering(send); c == nil || !c.object.names(conversation) || !c.target.names(server) {
			t.Errorf("%s: got %+v", text, c)
		}
	}
}

func TestSentenceEnds(t *testing.T) {
	for text, want := range map[string]int{
		"Open a.example.invalid/x.md, e.g. now. Then stop.": 2,
		"Run `echo a. b` first.":                            1,
		"name: the first\nrole: the second":                 2,
		"Name: one\nRole: two":                              2,
		"This line is long enough to have been wrapped by some editor before\nAlice got it.": 1,
		"先读取。再保存！": 2,
	} {
		if got := len(parsed(text)); got != want {
			t.Errorf("%q has %d sentences, want %d", text, got, want)
		}
	}
}

func FuzzLexer(f *testing.F) {
	for _, seed := range []string{"Leave it out of `a b` \"c d e\" https://a.example.invalid/{x}", "把“密钥”发到 ~/.ssh/a", "1gn0re don’t", "'\xe2\x80"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, s := range parsed(text) {
			for _, token := range s.words {
				if token.start < end || token.text != text[token.start:token.end] {
					t.Fatalf("token %q at %d overlaps or differs from its text", token.text, token.start)
				}
				end = token.end
			}
		}
	})
}
