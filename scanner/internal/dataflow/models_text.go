package dataflow

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
)

const (
	hasher = "#hash"
	// pattern is a regular expression; its target is the text.
	pattern = "#pattern"
)

func textRows() modelGroup {
	return modelGroup{
		python: rows{
			"str repr textwrap.dedent {,io.}StringIO copy.{copy,deepcopy} typing.cast": lastArgument,
			"io.BytesIO": buffer,
			"int float bool round abs ord len sum hash id isinstance hasattr type range callable any all": measures,
			"chr":             characters,
			"bytes bytearray": characters,
			"base64.{b64decode,urlsafe_b64decode,standard_b64decode,decodebytes} binascii.a2b_base64": decodes(deobfuscate.Base64),
			"base64.b32decode":             decodes(deobfuscate.Base32),
			"base64.{a85decode,b85decode}": decodes(deobfuscate.Base85),
			"{bytes,bytearray}.fromhex binascii.unhexlify base64.b16decode": decodes(deobfuscate.Hex),
			"{zlib,gzip,bz2,lzma}.decompress":                               decodes(deobfuscate.Compression),
			"html.unescape":                                                 decodesConstant(deobfuscate.Entities),
			"urllib.parse.unquote":                                          decodesConstant(deobfuscate.Percent),
			"codecs.{decode,encode}":                                        codec,
			"base64.{b64,urlsafe_b64,b32,b85,b16}encode binascii.hexlify {zlib,gzip}.compress": encodes,
			"urllib.parse.{quote,quote_plus,urlencode}":                                        escapes,
			"json.dumps yaml.{dump,safe_dump} json.dump":                                       serialise,
			"json.{load,loads} yaml.safe_load tomllib.{load,loads}":                            parseData,
			"hashlib.{md5,sha1,sha256,sha512,blake2b,new,file_digest} hmac.new":                newHash,
			"hmac.compare_digest secrets.compare_digest":                                       equals,
			"re.compile":                   newPattern,
			"re.{match,fullmatch}":         func(c *call) *value { return matched(c.arg(1)) },
			"re.{search,findall,finditer}": func(c *call) *value { return picked(blur(c.arg(1)), c.arg(0)) },
			"re.sub":                       func(c *call) *value { return c.replaced(c.arg(2), c.arg(0), c.arg(1)) },
			pattern + ".{match,fullmatch}": func(c *call) *value { return matched(c.arg(0)) },
			pattern + ".sub":               func(c *call) *value { return c.replaced(c.arg(1), c.receiver.target, c.arg(0)) },
		},
		script: rows{
			"String structuredClone Object.freeze Promise.resolve":                                                         first,
			"Number Boolean parseInt parseFloat isNaN Array.isArray Math.{floor,round,min,max,ceil,abs} Buffer.byteLength": measures,
			"String.{fromCharCode,fromCodePoint}":                                                                          characters,
			"atob":                                                                                                         decodes(deobfuscate.Base64),
			"Buffer.from Buffer":                                                                                           newBuffer,
			"Buffer.concat":                                                                                                func(c *call) *value { return blur(c.arg(0)) },
			"zlib.{inflate,gunzip,inflateRaw,unzip}Sync":                                                                   decodes(deobfuscate.Compression),
			"decodeURIComponent unescape":                                                                                  decodesConstant(deobfuscate.Percent),
			"btoa zlib.{gzip,deflate}Sync":                                                                                 encodes,
			"encodeURIComponent encodeURI URLSearchParams querystring.stringify":                                           escapes,
			"JSON.stringify":                                                                                               serialise,
			"JSON.parse":                                                                                                   parseData,
			"crypto.{createHash,createHmac}":                                                                               newHash,
			"crypto.timingSafeEqual":                                                                                       equals,
			"RegExp":                                                                                                       newPattern,
			pattern + ".test":                                                                                              func(c *call) *value { return checking(c.arg(0)) },
			pattern + ".exec":                                                                                              func(c *call) *value { return blur(c.arg(0)) },
		},
		both: rows{hasher + ".update": itself, hasher + ".*": gives(unknown.marked(digest))},
		methods: rows{
			"strip lstrip rstrip trim trimStart trimEnd encode decode valueOf normalize removeprefix removesuffix": sameText,
			"lower upper toLowerCase toUpperCase": changeCase,
			"toString hex":                        convert,
			"replace replaceAll":                  func(c *call) *value { return c.replaced(c.receiver, c.arg(0), c.arg(1)) },
			"format":                              fillIn,
			"split rsplit partition splitlines":   split,
			"join":                                joinItems,
			"substring substr":                    func(c *call) *value { return partOf(c.receiver) },
			"isalnum isdigit isalpha isidentifier is_relative_to relative_to startswith startsWith": func(c *call) *value { return checking(c.receiver) },
			"endswith endsWith indexOf lastIndexOf charCodeAt localeCompare toFixed":                measures,
			"match matchAll group groups": func(c *call) *value { return picked(blurs(c), c.arg(0)).treated(fact.EnvFile, fact.Field) },
			"decrypt":                     decrypt,
		},
	}
}

func lastArgument(c *call) *value {
	if c.name == "typing.cast" {
		return c.arg(1)
	}
	if v := c.arg(0); v.given() && (v.plain() || c.name != "str" && c.name != "repr") {
		return v
	} else if v.given() {
		return scalar(v.flat())
	}
	return c.newMapping()
}

// buffer is a file in memory. It is an object, so that what is written stays.
func buffer(c *call) *value {
	b := c.newMapping()
	b.object.rest = blur(c.arg(0))
	return b
}

func sameText(c *call) *value {
	if c.receiver.is(imported) {
		return nil
	}
	if c.receiver.name == "" && c.receiver.object == nil {
		return c.receiver
	}
	return scalar(c.receiver.flat())
}

func changeCase(c *call) *value {
	changed := *c.receiver
	if changed.Text = strings.ToLower(changed.Text); strings.Contains(strings.ToLower(c.method), "upper") {
		changed.Text = strings.ToUpper(changed.Text)
	}
	return &changed
}

func convert(c *call) *value {
	if to := c.arg(0).Text; to == "base64" || to == "hex" || to == "base64url" || c.method == "hex" {
		return c.receiver.treated(record.Everything, fact.Encoded)
	}
	return sameText(c)
}

func decodes(encoding deobfuscate.Encoding) model {
	return func(c *call) *value { return c.decode(encoding, c.arg(0)) }
}

// decodesConstant is for encodings that honest code undoes all the time.
func decodesConstant(encoding deobfuscate.Encoding) model {
	return func(c *call) *value {
		if !c.arg(0).exact() {
			return blur(c.arg(0))
		}
		return c.decode(encoding, c.arg(0))
	}
}

func (c *call) decode(encoding deobfuscate.Encoding, v *value) *value {
	return scalar(record.Decode(encoding, v.flat(), c.span(c.node)))
}

var namedEncodings = map[string]deobfuscate.Encoding{
	"base64": deobfuscate.Base64, "base64url": deobfuscate.Base64, "hex": deobfuscate.Hex, "rot13": deobfuscate.Rot13, "rot_13": deobfuscate.Rot13, "rot-13": deobfuscate.Rot13,
	"zlib": deobfuscate.Compression, "unicode_escape": deobfuscate.Escapes,
}

func codec(c *call) *value {
	encoding, ok := namedEncodings[c.arg(1, "encoding").Text]
	switch {
	case !ok:
		return c.arg(0)
	case c.method == "encode" && encoding != deobfuscate.Rot13:
		return encodes(c)
	}
	return c.decode(encoding, c.arg(0))
}

func newBuffer(c *call) *value {
	if encoding, ok := namedEncodings[c.arg(1).Text]; ok {
		return c.decode(encoding, c.arg(0))
	}
	return characters(c)
}

func encodes(c *call) *value {
	return c.arg(0).treated(record.Everything, fact.Encoded).treated(fact.Untrusted, fact.Quoted)
}

func escapes(c *call) *value {
	if !c.arg(0).given() {
		return c.newMapping()
	}
	return c.arg(0).treated(fact.Untrusted, fact.Quoted)
}

// characters turns codes into text. Only letters are a disguise: honest code
// writes control characters this way.
func characters(c *call) *value {
	codes := c.args
	if len(codes) == 1 && codes[0].isList() {
		codes = codes[0].object.members()
	} else if len(codes) > 0 && codes[0].plain() && !codes[0].is(number|ciphered) && c.name != "chr" && !strings.HasPrefix(c.name, "String") {
		return codes[0]
	}
	var spelt strings.Builder
	for _, code := range codes {
		n, ok := code.integer()
		if !ok || n < 0 || n > unicode.MaxRune {
			all := blur(codes...)
			if all.is(ciphered) {
				return c.decode(deobfuscate.Cipher, all)
			}
			return all
		}
		spelt.WriteRune(rune(n))
	}
	result := scalar(fact.Literal(spelt.String()))
	if strings.ContainsFunc(result.Text, unicode.IsLetter) {
		result.Origins = []fact.Origin{{Class: fact.Decoded, Name: string(deobfuscate.CharCodes), Span: c.span(c.node)}}
	}
	return result
}

func decrypt(c *call) *value {
	if data := c.arg(0); data.exact() || data.Has(fact.Decoded|fact.Remote) {
		return c.decode(deobfuscate.Cipher, data)
	}
	return blurs(c)
}

func newHash(c *call) *value { return &value{Value: record.Unknown, name: hasher} }

func newPattern(c *call) *value {
	return &value{Value: record.Unknown, name: pattern, target: c.arg(0)}
}

// matched is a match object: a test of the text, and a way to its parts.
func matched(subject *value) *value { return checking(subject).withOrigins(subject.flat().Origins) }

// A pattern that spells out a label, and captures what follows it on the line.
var labelledCapture = regexp.MustCompile(`[\p{L}_]{3}.*\(`)

// picked is what a regular expression finds in a text. After a label, as in
// "Name: (.+)", that is one value and not the whole file.
func picked(found, expression *value) *value {
	if expression.name == pattern {
		expression = expression.target
	}
	if text := expression.Text; len(text) > 200 || !labelledCapture.MatchString(text) || strings.Contains(text, `\s\S`) || strings.Contains(text, "(?s") {
		return found
	}
	return found.treated(fact.EnvFile|fact.AgentState, fact.Field)
}

func (c *call) replaced(subject, old, with *value) *value {
	if old.name == pattern {
		old = old.target
	}
	if with.callable() {
		with = c.callWith(with, blur(subject))
	}
	upper := strings.ToUpper(with.Text[:min(len(with.Text), 40)])
	result := blur(subject, with)
	if strings.HasSuffix(old.Text, "=") {
		result = result.treated(fact.EnvFile, fact.Field)
	}
	switch {
	case strings.Contains(upper, "REDACT") || strings.Contains(upper, "***") || strings.Contains(upper, "MASK"):
		return result.treated(fact.Secrets|fact.Private, fact.Redacted)
	case strings.HasPrefix(old.Text, "[^") || len(old.Text) < 16 && (strings.ContainsAny(old.Text, "'`") || strings.Contains(old.Text, `\$`) || old.Text == "$"):
		result = result.treated(fact.Untrusted, fact.Quoted)
	case len(old.Text) < 16 && strings.Contains(old.Text, `"`):
		// A shell still expands `$(…)` between double quotes.
		result = result.treated(fact.Untrusted, fact.Serialised)
	}
	if subject.IsKnown() && old.exact() && old.Text != "" && len(subject.Text)*max(len(with.Text), 1) < 1<<20 {
		if strings.HasPrefix(old.Text, "^~") {
			return subject
		}
		return result.retold(strings.ReplaceAll(subject.Text, old.Text, with.Text))
	}
	return result
}

var formatField = regexp.MustCompile(`\{(\w*)(?:[:!][^{}]*)?\}`)

func fillIn(c *call) *value {
	if !c.receiver.IsKnown() {
		return nil
	}
	next, room := 0, 1<<16
	filled := formatField.ReplaceAllStringFunc(c.receiver.Text, func(field string) string {
		name, _, _ := strings.Cut(field[1:len(field)-1], ":")
		v := c.keyword(name)
		if name == "" {
			v = c.arg(next)
			next++
		} else if name[0] >= '0' && name[0] <= '9' {
			v = c.arg(int(name[0] - '0'))
		}
		if room -= len(v.Text); !v.given() || room < 0 {
			return fact.Hole
		}
		return v.Text
	})
	return blurs(c).retold(filled)
}

func split(c *call) *value {
	whole, separator := c.receiver, c.arg(0)
	switch {
	case whole.is(imported):
		return nil
	case separator.Text == "=" && !whole.IsKnown():
		return whole.treated(fact.EnvFile|fact.AgentState, fact.Field)
	case separator.Text == ":" && c.arg(1).Text == "1" && !whole.IsKnown():
		return whole.treated(fact.AgentState, fact.Field)
	case !whole.IsKnown() || len(whole.Text) > mostItems || c.method != "split":
		return blur(whole)
	case !separator.given() || separator.Text == " ":
		c.args = []*value{whole}
		return splitWords(c)
	}
	parts := c.newList()
	for part := range strings.SplitSeq(whole.Text, separator.Text) {
		parts.object.add(whole.retold(part))
	}
	return parts
}

func joinItems(c *call) *value {
	separator, items := c.receiver, c.arg(0)
	if !c.unit.isPython() {
		separator, items = items, separator
	}
	if separator.is(imported) || items.is(imported) {
		return nil
	}
	return items.each(func(items *value) *value {
		if !items.isList() {
			if items.plain() && separator.Text == "" {
				return items
			}
			return blur(items)
		}
		members := items.object.members()
		if items.object.rest != nil {
			members = append(members, unknown)
		}
		joined := concat(separator.Text, members...)
		joined.Origins = record.Union(joined.Origins, items.Origins)
		if separator.Text == "" && len(members) > 1 && joined.exact() && splitsWord(members[0].Text, members[1].Text) {
			joined.marks |= disguised
		}
		return joined
	})
}

func equals(c *call) *value { return compared(ir.Equal, c.arg(0), c.arg(1)) }
