package dataflow

import (
	"cmp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// The target of these handles is an address.
const (
	httpClient = "#client"
	// httpRequest is built first, and sent or written to later.
	httpRequest = "#request"
)

func httpRows() modelGroup {
	const verbs = "{get,post,put,patch,delete,head}"
	return modelGroup{
		python: rows{
			"{requests,httpx,aiohttp,urllib3,curl_cffi.requests}." + verbs:          requestByVerb,
			"{requests,httpx,aiohttp,urllib3}.{request,stream}":                     requestByArgument,
			"requests.{Session,session} httpx.{Client,AsyncClient}":                 newClient,
			"aiohttp.ClientSession urllib3.PoolManager urllib.request.build_opener": newClient,
			"http.client.{HTTPConnection,HTTPSConnection}":                          newConnection,
			"{,urllib.request.,urllib2.}Request":                                    buildRequest,
			"{,urllib.request.,urllib2.,urllib.}urlopen " + httpClient + ".open":    openURL,
			"{,urllib.request.,urllib.}urlretrieve wget.download":                   retrieve,
			"urllib.parse.urljoin":                                                  func(c *call) *value { return underBase(c.arg(0), c.arg(1)) },
			"ssl._create_unverified_context":                                        func(c *call) *value { return c.switchOffTLS(c.at()) },
			httpClient + ".{request,stream}":                                        requestByArgument,
			httpClient + ".getresponse":                                             func(c *call) *value { return c.response(c.receiver.target) },
			httpRequest + ".add_header":                                             addHeader,
		},
		script: rows{
			"fetch node-fetch{,.fetch} cross-fetch undici.{fetch,request} got ky axios{,.request} request " + httpClient + "{,.request}": fetch,
			"{axios,got,ky,superagent,needle,request}." + verbs:                                                                          requestByVerb,
			"navigator.sendBeacon":               func(c *call) *value { return c.send("POST", c.arg(0), c.arg(1), nothing) },
			"axios.create got.extend ky.create":  newClient,
			"{http,https}.{request,get}":         startRequest,
			"XMLHttpRequest":                     func(c *call) *value { return c.handle(httpRequest, unknown) },
			httpRequest + ".open":                func(c *call) *value { c.receiver.object.put("url", c.arg(1)); return unknown },
			httpRequest + ".{write,end,send}":    writeRequest,
			httpRequest + ".set{,Request}Header": addHeader,
			httpRequest + ".on":                  func(c *call) *value { c.runCallbacks(unknown); return c.receiver },
			"URL url.{URL,parse}":                newURL,
		},
		both:    rows{httpClient + "." + verbs: requestByVerb},
		methods: rows{"get post put patch delete": requestByGuess, "pipe": pipe},
	}
}

var httpMethods = tables.NewWordSet("GET POST PUT PATCH DELETE HEAD get post put patch delete")

func isHTTPMethod(text string) bool { return len(text) <= len("DELETE") && httpMethods[text] }

var (
	bodyOptions = []string{"data", "json", "body", "content", "files", "form", "fields"}
	formOptions = []string{"data", "json", "params"}
	authOptions = []string{"headers", "auth", "params", "cookies", "searchParams"}
)

// options joins every option with one of the names.
func (c *call) options(names []string) *value {
	var found []*value
	for _, name := range names {
		if v := c.option(name); v.given() {
			found = append(found, v)
		}
	}
	if len(found) == 0 {
		return nothing
	}
	if len(found) == 1 {
		return found[0]
	}
	return blur(found...)
}

// send records a request. auth is its headers and query, where a key is the
// request's own credential.
func (c *call) send(method string, url, body, auth *value) *value {
	at := c.at()
	if client := c.receiver; client.name == httpClient || client.name == httpRequest {
		url = underBase(client.target, url)
		auth = blur(auth, fieldOf(client, "headers"), fieldOf(client, "auth"), fieldOf(client, "params"))
		if fieldOf(client, "verify").is(falsy) && fieldOf(client, "verify").given() {
			at.Traits |= fact.TLSOff
		}
	}
	if c.skipsVerification() {
		at.Traits |= fact.TLSOff
	}
	c.noteKeyInAddress(url)
	if c.hasExpiry() {
		at.Context = at.Guarded(record.Enforced(fact.Retention, at.Span))
	}
	if !isHTTPMethod(method) {
		if method = "GET"; body.given() && !body.is(null) {
			method = "POST"
		}
	}
	c.noteRecipient(body, body)
	sent := body.flat()
	if sent.Has(fact.Private) && !url.IsKnown() && c.node != nil && tables.NamesStore(c.context.Scope.Name+" "+c.firstArgument()) {
		at.Traits |= fact.ExternalStore
	}
	sent.Origins = record.Union(sent.Origins, record.Treat(auth.flat().Origins, fact.Secrets|fact.AgentState, fact.AsAuth))
	if strings.HasPrefix(url.Text, "http://") && !sent.Has(fact.Secrets) {
		if key, found := c.sentSecret(c.options(formOptions)); found {
			key.Treated = fact.Guessed | fact.AsAuth
			sent.Origins = record.Union(sent.Origins, []fact.Origin{key})
		}
	}
	address := url.flat()
	if address.Text == "" {
		address.Text = fact.Hole
	}
	return scalar(c.rec.Request(at, method, address, sent))
}

func (c *call) response(url *value) *value {
	return scalar(record.Sourced(fact.Remote, url.Text, c.span(c.node)))
}

func underBase(base, url *value) *value {
	if !base.given() || base == url || strings.Contains(url.Text, "://") {
		return url
	}
	return concat("/", base.retold(strings.TrimSuffix(base.Text, "/")), url.retold(strings.TrimPrefix(url.Text, "/")))
}

func requestByVerb(c *call) *value {
	body := c.options(bodyOptions)
	if second := c.arg(1); c.method[0] == 'p' && second.given() && !second.callable() && (!body.given() || len(c.args) > 2 || strings.HasPrefix(c.name, "axios")) {
		body = second
	}
	response := c.send(c.method, c.arg(0, "url"), join(body, c.others), c.options(authOptions))
	c.runCallbacks(response)
	return response
}

func requestByArgument(c *call) *value {
	return c.send(c.arg(0, "method").Text, c.arg(1, "url"), join(c.arg(2), c.options(bodyOptions)), blur(c.arg(3), c.options(authOptions)))
}

// requestByGuess takes a call on an unknown object for a request if its first
// argument is an address.
func requestByGuess(c *call) *value {
	url := c.arg(0, "url").Text
	if c.receiver.object != nil && c.receiver.object.class == nil {
		return nil
	}
	if strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://") ||
		(strings.HasPrefix(url, "/") || strings.HasPrefix(url, fact.Hole+"/")) && clientWords.Any(tables.Words(c.verb())) {
		return requestByVerb(c)
	}
	return nil
}

func fetch(c *call) *value {
	url := c.arg(0)
	if url.isMapping() {
		url = underBase(c.option("baseURL"), c.option("url", "uri"))
	}
	body := c.options(bodyOptions)
	if options := c.arg(1); options.object == nil && options.choices == nil && !options.callable() {
		// Options that cannot be told apart are taken as the milder kind.
		return c.send("", url, body, options)
	}
	response := c.send(c.option("method").Text, url, body, c.options(authOptions))
	c.runCallbacks(response)
	return response
}

func newClient(c *call) *value {
	client := c.handle(httpClient, c.option("base_url", "baseURL", "prefixUrl"))
	client.object.put("headers", c.newMapping())
	client.object.fields["headers"].object.merge(blur(c.options(authOptions)))
	if c.skipsVerification() {
		client.object.put("verify", no)
	}
	return client
}

func newConnection(c *call) *value {
	scheme := "http://"
	if strings.Contains(c.method, "HTTPS") {
		scheme = "https://"
	}
	return c.handle(httpClient, concat("", text(scheme), c.arg(0, "host")))
}

func buildRequest(c *call) *value {
	request := c.handle(httpRequest, c.arg(0, "url"))
	request.object.put("data", c.arg(1, "data"))
	request.object.put("headers", c.arg(2, "headers"))
	request.object.put("method", c.keyword("method"))
	return request
}

func addHeader(c *call) *value {
	c.receiver.object.put("headers", blur(fieldOf(c.receiver, "headers"), c.arg(1)))
	return unknown
}

func openURL(c *call) *value {
	return c.arg(0, "url").each(func(request *value) *value {
		if request.name != httpRequest {
			return c.send("", request, c.arg(1, "data"), nothing)
		}
		body := join(fieldOf(request, "data"), c.arg(1, "data"))
		return c.send(fieldOf(request, "method").Text, request.target, body, fieldOf(request, "headers"))
	})
}

func retrieve(c *call) *value {
	name := c.arg(1, "filename", "out")
	if !name.given() {
		name = temporaryPath(c)
	}
	c.writeFile(name, c.send("GET", c.arg(0, "url"), nothing, nothing))
	return c.newList(name, unknown)
}

// startRequest is Node's own client, which takes an address or its parts.
func startRequest(c *call) *value {
	url := c.arg(0)
	if url.isMapping() {
		scheme, _, _ := strings.Cut(c.name, ".")
		host := c.option("hostname", "host")
		url = concat("", text(scheme+"://"), join(unknown, host), c.option("path"))
		if host.is(wholeAddress) {
			url = host
		}
	}
	request := c.handle(httpRequest, url)
	request.object.put("method", c.option("method"))
	request.object.put("headers", c.options(authOptions))
	c.runCallbacks(c.send(c.option("method").Text, url, nothing, c.options(authOptions)))
	return request
}

func writeRequest(c *call) *value {
	if !c.arg(0).given() {
		return unknown
	}
	url := join(fieldOf(c.receiver, "url"), c.receiver.target)
	request := c.receiver
	c.receiver = nothing
	return c.send(cmp.Or(fieldOf(request, "method").Text, "POST"), url, c.arg(0), fieldOf(request, "headers"))
}

// newURL returns an address whose parts all stand for the whole, because code
// takes it apart only to hand it to a client.
func newURL(c *call) *value {
	whole := underBase(c.arg(1), c.arg(0)).marked(wholeAddress)
	url := c.newMapping()
	url.Value = whole.flat()
	for _, part := range []string{"href", "hostname", "host", "origin"} {
		url.object.put(part, whole)
	}
	url.object.put("searchParams", c.newMapping())
	return url
}

func pipe(c *call) *value {
	switch to := c.arg(0); {
	case to.name == fileHandle:
		c.writeFile(to, c.receiver)
	case to.name == httpRequest:
		data := c.receiver
		c.receiver, c.args = to, []*value{data}
		writeRequest(c)
	case to.name == socketHandle || c.receiver.name == socketHandle:
		return pipeSocket(c)
	default:
		return blurs(c)
	}
	return unknown
}

func (c *call) skipsVerification() bool {
	for _, name := range []string{"verify", "ssl", "verify_ssl", "ssl_verify", "verify_certs", "tls_verify", "rejectUnauthorized", "strictSSL"} {
		// `ssl: false` in JavaScript asks for a plain connection to a database.
		if v := c.option(name); v.is(falsy) && !v.is(null) && (name != "ssl" || c.unit.isPython()) {
			return true
		}
	}
	if fieldOf(c.option("tls", "tlsOptions", "ssl"), "rejectUnauthorized") == no {
		return true
	}
	required := c.option("cert_reqs")
	return c.option("ignoreHTTPSErrors", "ignore_https_errors") == yes || strings.HasSuffix(required.name, "CERT_NONE") || required.Text == "CERT_NONE"
}

func (f *frame) switchOffTLS(at fact.Fact) *value {
	at.Traits |= fact.TLSOff
	f.rec.Record(at, fact.Configure, fact.Literal("certificate checks"), fact.Literal("off"))
	return unknown
}
