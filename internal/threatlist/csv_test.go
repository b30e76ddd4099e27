package threatlist_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/skillvet/skillvet/internal/threatlist"
)

func TestAListIsReadAsASpreadsheetSavesIt(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("kind\tvalue\taction\treason\r\nip_range\t203.0.113.0/24\tblock\tCafé, =2\r\n")
	for name, text := range map[string]string{
		"plain":        "kind,value,action,reason\nip_range,203.0.113.0/24,block,\"Café, =2\"",
		"Excel UTF-8":  "\uFEFFKind,Value,Action,Reason\r\nIP range, 203[.]0[.]113[.]0/24 ,BLOCK,\"Café, =2\"\r\n,,,\r\n",
		"Windows-1252": "sep=;\r\nkind;value;action;reason\r\nip_range;203.0.113.0/24;block;Caf\xe9, =2\r\n",
		"UTF-16":       wide,
		"titled":       "Our list,,,,\n\nreason,seen,value,action,kind\r\"Café, =2\",today,203.0.113.0/24,block,\r",
	} {
		entries, err := threatlist.ReadCSV([]byte(text))
		if err != nil || len(entries) != 1 || entries[0].Text != "203.0.113.0/24" || entries[0].Action != "block" || entries[0].Reason != "Café, =2" {
			t.Errorf("%s: got %+v, %v", name, entries, err)
		}
	}
}

func TestABadListIsRefusedWithItsLines(t *testing.T) {
	const head = "kind,value,action,reason\nhost,ok.example.invalid,block,Fine\n"
	for text, want := range map[string]string{
		"":                                       "name the columns",
		"host,a.example.invalid,block,No header": "name the columns",
		"PK\x03\x04":                             "save it as CSV",
		head + "host,a.example.invalid,block":    "line 3: the reason",
		head + "host,a.example.invalid,block,a,b":     "line 3: it has more cells",
		head + "host,a.example.invalid,block,\"a":     "line 3",
		head + "host,co.uk,block,a\n\nfile,1,block,a": "line 3: anyone can register a name under co.uk; give a whole domain\nline 5:",
		head + "ip_range,0.0.0.0/0,block,a":           "at least 8 bits",
		head + "host,github.com,trust,a":              "anyone can publish",
		head + "host,github.io,trust,a":               "anyone can publish",
		head + "package,left-pad,trust,a":             "can be trusted",
	} {
		if _, err := threatlist.ReadCSV([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAReasonIsReadRightOrTheListIsRefused(t *testing.T) {
	for _, reason := range []string{"恶意网站窃取密码", strings.Repeat("这个网站会窃取用户的密码，请不要访问。", 5)} {
		text, _ := simplifiedchinese.GBK.NewEncoder().String("kind,value,action,reason\r\nhost,bad.example.invalid,block," + reason)
		entries, err := threatlist.ReadCSV([]byte(text))
		if err == nil && entries[0].Reason != reason || err != nil && !strings.Contains(err.Error(), "in UTF-8") {
			t.Errorf("%s: got %+v, %v", reason, entries, err)
		}
	}
}
