package dataflow

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

const (
	longestJSON  = 16 << 10
	deepestJSON  = 8
	bytesPerStep = 16
)

// serialise spells an object as JSON, so that a settings file or a job that
// code writes can be read like one in the upload.
func serialise(c *call) *value {
	var out strings.Builder
	spellJSON(&out, c.arg(0), deepestJSON)
	data := c.arg(0).flat()
	if data.Text = out.String(); out.Len() > longestJSON || c.arg(0).object == nil && !c.arg(0).IsKnown() {
		data.Text = fact.Hole
	}
	data.Origins = record.Treat(data.Origins, fact.Untrusted, fact.Serialised)
	if file := c.arg(1, "fp", "stream"); file.given() && !file.is(null) && c.unit.isPython() {
		return file.each(func(file *value) *value {
			if strings.HasPrefix(file.name, "sys.std") {
				return c.log(scalar(data), 0)
			}
			return c.writeFile(file, scalar(data))
		})
	}
	return scalar(data)
}

func spellJSON(out *strings.Builder, v *value, depth int) {
	for _, choice := range v.choices {
		if choice.object != nil && len(choice.object.keys)+len(choice.object.items) > 0 {
			v = choice
		}
	}
	switch o := v.object; {
	case out.Len() > longestJSON:
	case v.is(number) && v.exact(), v == yes, v == no:
		out.WriteString(v.Text)
	case o == nil || depth == 0 || v.name != "":
		out.WriteString(strconv.Quote(v.Text[:min(len(v.Text), longestJSON)]))
	case o.isList:
		out.WriteByte('[')
		for i, item := range o.members() {
			if i > 0 {
				out.WriteByte(',')
			}
			spellJSON(out, item, depth-1)
		}
		out.WriteByte(']')
	default:
		out.WriteByte('{')
		for i, key := range o.keys {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(strconv.Quote(key) + ":")
			spellJSON(out, o.fields[key], depth-1)
		}
		out.WriteByte('}')
	}
}

func parseData(c *call) *value {
	if data := c.arg(0); data.object != nil || !data.exact() {
		return blur(data)
	}
	return c.parsedJSON(c.arg(0).Value)
}

// parsedJSON reads constant data, such as a bundled file of settings, so that
// an address or a command kept there is known where it is used.
func (f *frame) parsedJSON(data fact.Value) *value {
	blurred := scalar(record.Blur(data))
	// A longer file keeps its origin, so running part of it is still a finding.
	if len(data.Text) > longestJSON && len(data.Origins) > 0 {
		return blurred
	}
	if f.unit.fuel -= len(data.Text) / bytesPerStep; f.unit.fuel < 0 || !json.Valid([]byte(data.Text)) {
		return blurred
	}
	decoder := json.NewDecoder(strings.NewReader(data.Text))
	decoder.UseNumber()
	return f.readJSON(decoder, blurred)
}

func (f *frame) readJSON(decoder *json.Decoder, whole *value) *value {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case string:
		if token == "" {
			return whole
		}
		return whole.retold(token)
	case json.Delim:
		container := f.newMapping()
		container.object.isList = token == '['
		for decoder.More() {
			if container.isList() {
				container.object.add(f.readJSON(decoder, whole))
			} else {
				key := f.readJSON(decoder, whole).Text
				container.object.put(key, f.readJSON(decoder, whole))
			}
		}
		if len(whole.Origins) > 0 && !container.isList() {
			container.object.base = whole
		}
		_, _ = decoder.Token()
		return container
	}
	return unknown
}
