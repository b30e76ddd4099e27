package mail

import "testing"

func TestAServerElsewhereNeedsTLSUnlessThatIsSwitchedOff(t *testing.T) {
	for address, want := range map[string]server{
		"smtp://mail.example.invalid":                 {host: "mail.example.invalid", port: 587, security: startTLS},
		"smtps://mail.example.invalid/":               {host: "mail.example.invalid", port: 465, security: implicitTLS},
		"smtp://mail.example.invalid:25?starttls=off": {host: "mail.example.invalid", port: 25, security: noTLS},
		"smtp://localhost:25":                         {host: "localhost", port: 25, security: noTLS},
		"smtp://[::1]:25":                             {host: "::1", port: 25, security: noTLS},
	} {
		if got, err := parseServer(address); got != want || err != nil {
			t.Errorf("%s is %+v (%v), want %+v", address, got, err, want)
		}
	}
}
