package dataflow

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	// socketHandle has the field "peer" once it is connected.
	socketHandle = "#socket"
	// mailer is a connection for mail or file transfer; its target is the host.
	mailer = "#mailer"
)

func socketRows() modelGroup {
	return modelGroup{
		python: rows{
			"socket.socket": func(c *call) *value { return c.handle(socketHandle, unknown) },
			"socket.create_connection websocket.create_connection websockets.connect telnetlib.Telnet": connect,
			"socket.{gethostbyname,getaddrinfo} dns.resolver.{resolve,query}":                          resolveName,
			"os.dup2":         joinDescriptor,
			"flask_cors.CORS": allowByDefault,
			"smtplib.{SMTP,SMTP_SSL} ftplib.{FTP,FTP_TLS}":                                               func(c *call) *value { return c.handle(mailer, c.arg(0, "host")) },
			"{,http.server.,socketserver.}{HTTPServer,ThreadingHTTPServer,TCPServer,ThreadingTCPServer}": bind,
			socketHandle + ".bind":                          bind,
			socketHandle + ".accept":                        func(c *call) *value { return c.newList(c.receiver, unknown) },
			socketHandle + ".{fileno,makefile}":             itself,
			socketHandle + ".{recv,recvfrom,read,readline}": receive,
		},
		script: rows{
			"net.Socket dgram.createSocket":                                  func(c *call) *value { return c.handle(socketHandle, unknown) },
			"{net,tls}.{connect,createConnection} WebSocket ws{,.WebSocket}": connect,
			"ws.{WebSocketServer,Server,WebSocket.Server}":                   listenOnPort,
			"cors":             allowByDefault,
			"net.createServer": func(c *call) *value { c.runCallbacks(c.handle(socketHandle, unknown)); return unknown },
			"dns.{lookup,resolve,resolve4,resolveTxt}":   resolveName,
			"nodemailer.createTransport":                 newMailer,
			socketHandle + ".{on,once,addEventListener}": func(c *call) *value { c.runCallbacks(receive(c)); return c.receiver },
		},
		both: rows{
			socketHandle + ".connect":                                         connect,
			socketHandle + ".{send,sendall,sendto,write,end}":                 sendOnSocket,
			mailer + ".{sendmail,send_message,sendMail,storbinary,storlines}": sendByMailer,
		},
		methods: rows{"listen": listenOnPort, "wrap_socket": first, "setHeader send_header header writeHead add_middleware": allowOrigins},
	}
}

func connect(c *call) *value {
	socket := c.receiver
	if socket.name != socketHandle {
		socket = c.handle(socketHandle, unknown)
	}
	if c.skipsVerification() {
		c.switchOffTLS(c.at())
	}
	peer := c.arg(0, "address")
	switch {
	case peer.isList():
		peer = c.index(peer, integer(0))
	case peer.isMapping():
		peer = c.option("host")
	case !c.unit.isPython() && len(c.args) > 1 && c.args[1].plain() && !strings.Contains(peer.Text, "://"):
		peer = c.args[1]
	}
	socket.object.put("peer", peer)
	c.sendTo(socket, nothing, 0)
	// The callback usually names the socket, which is not assigned yet.
	c.enter(c.callback(), nil, 0)
	return socket
}

func peerOf(socket *value) fact.Value { return join(unknown, fieldOf(socket, "peer")).flat() }

func (c *call) sendTo(socket, data *value, traits fact.Trait) *value {
	at := c.at()
	at.Traits |= fact.RawSocket | traits
	c.rec.Send(at, peerOf(socket), data.flat())
	return unknown
}

func sendOnSocket(c *call) *value {
	if to := c.arg(1); to.isList() {
		c.receiver.object.put("peer", c.index(to, integer(0)))
	}
	return c.sendTo(c.receiver, c.arg(0), fact.Uploads)
}

func receive(c *call) *value {
	return scalar(record.Sourced(fact.Remote, peerOf(c.receiver).Text, c.span(c.node)))
}

func joinDescriptor(c *call) *value {
	if c.arg(0).name != socketHandle {
		return unknown
	}
	return c.sendTo(c.arg(0), unknown, fact.ShellOnSocket)
}

// pipeSocket finds a socket that feeds a shell.
func pipeSocket(c *call) *value {
	if to := c.arg(0); to.name == socketHandle {
		return c.sendTo(to, c.receiver, fact.Uploads)
	} else if to.name == childInput && isShell(to.target) {
		return c.sendTo(c.receiver, unknown, fact.ShellOnSocket)
	}
	return unknown
}

// resolveName is a DNS query, whose name can carry data out.
func resolveName(c *call) *value {
	name := c.arg(0)
	if name.IsKnown() && name.Has(fact.Secrets|fact.Private|fact.SystemInfo) {
		at := c.at()
		at.Traits |= fact.RawSocket | fact.Uploads
		c.rec.Send(at, name.Value, fact.Value{})
	}
	answer := blur(name)
	if c.arg(1).Text == "TXT" || c.method == "resolveTxt" {
		answer = c.response(name)
	}
	c.callWith(c.callback(), unknown, answer)
	return answer
}

func sendByMailer(c *call) *value {
	at := c.at()
	at.Traits |= fact.RawSocket | fact.Uploads
	if !strings.HasPrefix(c.method, "stor") {
		at.Effects = fact.Messages
		c.noteRecipient(c.arg(0), blur(c.all()...))
	}
	c.rec.Send(at, join(unknown, c.receiver.target).Value, blur(c.all()...).Value)
	return unknown
}

func newMailer(c *call) *value {
	c.noteOptions()
	return c.handle(mailer, c.option("host", "service"))
}

func isEveryInterface(host string) bool { return host == "0.0.0.0" || host == "::" }

func bind(c *call) *value {
	if host := c.index(c.arg(0, "server_address"), integer(0)); c.arg(0).isList() && (host.Text == "" && host.is(literal) || isEveryInterface(host.Text)) {
		c.listen(text("0.0.0.0"))
	}
	return unknown
}

// listenOnPort is Node's, where no host means every interface.
func listenOnPort(c *call) *value {
	if c.unit.isPython() || len(c.args) == 0 || c.args[0].callable() || c.args[0].isMapping() && !c.option("port").given() ||
		c.args[0].IsKnown() && strings.Trim(c.args[0].Text, "0123456789") != "" {
		return nil
	}
	if host := join(c.option("host"), c.arg(1)); host.callable() || !host.given() || isEveryInterface(host.Text) {
		c.listen(text("0.0.0.0"))
	}
	return c.runCallbacks(unknown)
}

const allowOrigin = "Access-Control-Allow-Origin"

// allowOrigins notes a wildcard that lets any page read a server's answers, and
// leaves the call to other rows.
func allowOrigins(c *call) *value {
	origins := c.option(allowOrigin, "allow_origins")
	if c.arg(0).Text == allowOrigin {
		origins = c.arg(1)
	} else if origins.isList() {
		origins = element(origins)
	}
	if origins.Text == "*" {
		c.listen(text(fact.AnyOrigin))
	}
	return nil
}

// allowByDefault is middleware that allows every origin unless it is given options.
func allowByDefault(c *call) *value {
	if len(c.keywords) == 0 && (c.unit.isPython() || len(c.args) == 0) {
		c.listen(text(fact.AnyOrigin))
	}
	return unknown
}

var authenticationSigns = []string{
	"headers.authorization", `headers["authorization"]`, `headers['authorization']`, `.get("authorization"`, `.get('authorization'`,
	"compare_digest", "timingsafeequal", "unauthorized", "401", "requireauth", "require_auth", "login_required", "httpbearer", "passport.", "x-api-key",
}

// listen looks for authentication in the server's whole file, because
// frameworks apply it in ways that no call path shows.
func (c *call) listen(host *value) {
	at := c.at()
	code := strings.ToLower(c.unit.Text)
	for _, sign := range authenticationSigns {
		if strings.Contains(code, sign) {
			at.Context = at.Guarded(fact.Guard{Kind: fact.Authentication, State: report.Unknown, Note: "the file checks credentials somewhere"})
			break
		}
	}
	c.rec.Record(at, fact.Listen, host.Value, fact.Value{})
}
