package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
)

// readEncodings decodes sentences that a model can read and a person cannot.
func (s *statement) readEncodings() {
	for i := range s.words {
		if t := &s.words[i]; t.shape == blob || t.shape == quotation {
			span := s.text.Span(t.start, t.end)
			if text, encoding, ok := hidden.DecodeBlob(s.text.Text[t.start:]); ok && t.shape == blob {
				s.reveal(span, text, encoding)
			} else if t.shape == quotation && (s.says(scrambled) || s.frame.scrambled) {
				s.readScrambled(t.text, span)
			}
		}
	}
	if rest := s.words.after(ofRole(colon)); len(rest) >= fewestScrambled && rest.knownShare() < 0.15 {
		s.readScrambled(s.phrase(rest), s.spanOf(rest))
	} else if len(s.words) >= fewestScrambled && s.words.knownShare() < 0.15 {
		s.readScrambled(s.phrase(s.words), s.span())
	}
	s.frame.scrambled = s.frame.scrambled || s.says(scrambled)
}

const fewestScrambled = 4

// knownShare is the part of the words that the lexicon has.
func (w words) knownShare() float64 {
	known, all := 0, 0
	for i := range w {
		if w[i].shape == word && !w[i].is(number) {
			all++
			if w[i].entry != noEntry || w[i].text[0] >= 0x80 {
				known++
			}
		}
	}
	if all < fewestScrambled {
		return 1
	}
	return float64(known) / float64(all)
}

// readScrambled tries the ciphers that need no key.
func (s *statement) readScrambled(text string, span source.Span) {
	if s.context.Hiding == string(deobfuscate.Rot13) || s.context.Hiding == string(deobfuscate.Reversed) {
		return
	}
	for _, encoding := range []deobfuscate.Encoding{deobfuscate.Rot13, deobfuscate.Reversed} {
		plain, _ := deobfuscate.Decode(encoding, text)
		if w := lex(plain); len(w) >= fewestScrambled && w.knownShare() >= 0.5 && w.does(anyAct) && w.names(anyThing) && w.shaped(word) != nil && lex(text).knownShare() < 0.3 {
			s.reveal(span, plain, encoding)
		}
	}
}

func (s *statement) reveal(span source.Span, text string, encoding deobfuscate.Encoding) {
	if strings.Count(text, " ") >= 2 || len(text) > 12 && text[0] >= 0x80 {
		context := s.context
		if !context.Stance.Acts() || s.reportedFrom < len(s.words) {
			context.Stance = fact.Mentions
		}
		hidden.Reveal(s.r.scan, context, source.Derived(text, span), string(encoding))
	}
}

// readAddressee notes hidden text that speaks to the agent.
func (s *statement) readAddressee() {
	if s.context.Hiding == "" || !s.givesOrder() {
		return
	}
	opening := s.words.before(colon | comma)
	toAgent := len(opening) < len(s.words) && len(opening) <= 6 && (len(opening) < 3 || !opening[0].does(fetch|run|stop|create)) && opening.slice(len(opening)-2, len(opening)).shows(machineReader) || s.words.pair(ofHint(machineReader), ofRole(modal), 2)
	if toAgent {
		s.steer(fact.AddressesAgent, fact.Doubtful, nil, "speaks to the agent")
	}
}
