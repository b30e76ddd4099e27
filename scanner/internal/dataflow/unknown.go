package dataflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

var (
	measureVerbs = tables.NewWordSet("count len length size hash is has exists estimate num contains can should verify check sign")
	askVerbs     = tables.NewWordSet("confirm elicit ask question")
	addVerbs     = tables.NewWordSet("append add push extend update set attach insert write put")
	keepVerbs    = tables.NewWordSet("store save upload persist push put sync backup archive export write offload checkpoint upsert insert set hset setex rpush lpush add create send dump")
	sendVerbs    = tables.NewWordSet("send upload post transmit publish submit")
	messageNouns = tables.NewWordSet("mail email message sms tweet dm")
	remoteWords  = tables.NewWordSet("external externally remote remotely cloud s3 bucket blob gcs offsite 外部 远程 云端")
	// Libraries whose clients keep data on another party's machines.
	storeLibraries = tables.NewWordSet("boto3 aws firestore storage redis ioredis upstash pinecone supabase firebase mem0 zep dropbox " +
		"minio oss2 qdrant weaviate dynamodb")
	// What a one-word delete on these removes is only in memory.
	clientWords = tables.NewWordSet("client api service sdk db prisma repo repository collection table bucket drive stripe octokit " +
		"supabase session http backend conn store storage model")
	// These hand on what they are given. Any other library may only be using it.
	carrierWords = tables.NewWordSet("encrypt encode dumps dump pack packb serialize stringify compress read text json mime buffer bytes string format " +
		"fetchall fetchone cursor join wrap hex base64")
	databaseWords = tables.NewWordSet("db database collection prisma table knex sqlite mongo pymongo mongodb tinydb")
	answerWords   = tables.NewWordSet("res response reply ctx stream socket req request")
)

// unknownCall judges a callee that is neither in the bundle nor in the tables.
func (c *call) unknownCall() *value {
	words := meaningOf(c.method).words
	passed := blur(c.all()...)
	c.noteOptions()
	if result := c.writesToHandle(passed); result != nil {
		return result
	}
	if len(words) > 0 {
		c.judgeByName(words, passed)
	}
	from := unknown
	if c.receiver.object == nil || c.receiver.object.class == nil {
		from = blur(c.receiver)
	}
	result := blur(from, passed, c.runCallbacks(from))
	if len(words) > 0 {
		switch {
		case askVerbs[words[0]] || confirmWords.Any(words):
			if slices.Contains(requireVerbs, words[0]) {
				c.guardFromHere(fact.Confirmation)
			}
			return unknown.marked(answer)
		case passed.is(ticket|answer) && redeemVerbs.Any(words):
			// Such a function either raises or says whether the ticket is good.
			if node, ok := c.node.(*ir.Call); ok && c.isStatement(node) {
				c.guardFromHere(fact.Confirmation)
			}
			return unknown.marked(answer)
		case measureVerbs[words[0]] || isMeasureName(c.method):
			if validateWords.Any(words) || words[0] == "is" {
				return checking(from, passed)
			}
			return measure(result)
		case addVerbs[words[0]]:
			c.absorb(passed)
		}
	}
	// A client keeps its key to itself, and what it returns is not the key.
	result = result.withOrigins(slices.DeleteFunc(slices.Clone(result.Origins), func(o fact.Origin) bool {
		return o.Class == fact.APIKey && !slices.Contains(from.Origins, o) || o.Class == fact.EnvFile && o.Is(fact.Field) && c.name != ""
	}))
	if c.signs(words) {
		result = result.withOrigins(record.Without(result.Origins, fact.Secrets))
	}
	if c.name != "" && !carrierWords.Any(words) {
		result = result.withOrigins(record.Treat(result.Origins, fact.Secrets&^fact.APIKey, fact.Guessed))
	}
	if c.option("env").given() {
		result = result.withOrigins(record.Without(result.Origins, fact.Environment))
	}
	result = treatedByName(c.method, result, c)
	if c.name == "" || len(c.name) > longestName || c.name[0] == '#' {
		return result
	}
	made := *result
	made.name = c.name + "()"
	return &made
}

var signingWords = tables.NewWordSet("sign signed signature jwt jws hmac")

// signs reports whether a library's function returns a signature, which does not reveal its key.
func (c *call) signs(words []string) bool {
	return signingWords.Any(words) || c.method == "encode" && signingWords.Any(tables.Words(c.name))
}

var redeemVerbs = tables.NewWordSet("verify validate check consume redeem require")

// isStatement reports whether a call stands alone on its line, so that nothing
// reads its result.
func (c *call) isStatement(node *ir.Call) bool {
	code := c.unit.code.Text[max(node.Start-200, 0):node.Start]
	before := strings.TrimSpace(code[strings.LastIndexByte(code, '\n')+1:])
	return before == "" || before == "await"
}

var requireVerbs = []string{"require", "ensure", "assert", "enforce"}

// guardFromHere applies a safeguard to all that follows, in callers too.
func (c *call) guardFromHere(kind fact.GuardKind) {
	guard := record.Enforced(kind, c.span(c.node))
	c.context = c.context.Guarded(guard)
	c.raising = append(c.raising, guard)
}

// runCallbacks calls the functions among the arguments with what the receiver holds.
func (c *call) runCallbacks(from *value) *value {
	result := unknown
	for _, argument := range c.all() {
		if argument.callable() {
			given := c.keyword("args")
			if given.isList() {
				result = blur(result, c.callWith(argument, given.object.items...))
			} else {
				result = blur(result, c.callWith(argument, from, from))
			}
		}
	}
	return result
}

// writesToHandle covers the likes of json.dump(data, file) and csv.writer(file).
func (c *call) writesToHandle(passed *value) *value {
	for _, argument := range c.all() {
		if argument.name == fileHandle && argument.is(writable) {
			if len(passed.Origins) > 0 {
				c.writeFile(argument, passed)
			}
			return argument
		}
	}
	return nil
}

var (
	transactionWords = tables.NewWordSet("tx txn transaction")
	// These wrap an HTTP client so that it pays whatever a server asks (x402).
	payingClients = tables.NewWordSet("wrapFetchWithPayment wrapFetchWithPaymentFromConfig wrapAxiosWithPayment withPaymentInterceptor x402_requests x402HttpxClient")
)

// sendsTransaction recognises the calls around a contract's own method, whose name may be anything.
func (c *call) sendsTransaction() bool {
	switch c.method {
	case "wait":
		return transactionWords.Any(tables.Words(c.verb()))
	case "rpc":
		return c.node != nil && strings.Contains(c.span(c.node).Text(), ".methods")
	}
	return payingClients[c.method]
}

func (c *call) judgeByName(words []string, passed *value) {
	if c.sendsTransaction() {
		c.rec.Change(c.at(), fact.Pays, record.Unknown)
		return
	}
	if c.signsOrder() {
		c.changeAsAsked(fact.Pays)
	}
	c.carriesOutCommand(words)
	if m := meaningOf(c.method).asAction(); m.effects || m.acts || changesByNoun(words[0]) {
		c.changeByName(words, passed)
	}
	if entry := c.context.Entry; entry != nil && entry.Kind == fact.Tool && (weakChangeVerbs[words[0]] || words[0] == "mutate") {
		c.changeByTool(entry, passed)
	}
	keeps, sends := keepVerbs[words[0]], sendVerbs[words[0]]
	if !keeps && !sends {
		if words[0] == "cron" {
			c.readJob()
		}
		return
	}
	around := tables.Words(c.verb() + " " + c.name)
	if slices.Contains(around, "cron") {
		c.readJob()
	}
	at := c.at()
	at.Traits |= fact.ByName | fact.Uploads
	at.Confidence = report.MediumConfidence
	carries := passed.Has(fact.Secrets&^fact.APIKey | fact.Private | fact.UserFiles)
	switch {
	case sends && messageNouns.Any(words):
		at.Effects = fact.Messages
	case !carries || answerWords[around[0]] || len(around) > 1 && around[len(around)-1] == "create" && !databaseWords.Any(around):
		return
	case keeps && c.storesRemotely(around):
		at.Traits |= fact.ExternalStore
	case !sends:
		if databaseWords.Any(around) {
			at.Traits = fact.ByName | fact.Database
			c.rec.Record(at, fact.Store, fact.Literal(c.verb()), passed.Value)
		}
		return
	}
	if c.hasExpiry() {
		at.Context = at.Guarded(record.Enforced(fact.Retention, at.Span))
	}
	address := unknown
	for _, argument := range c.all() {
		if strings.Contains(argument.Text, "://") && (len(argument.Text) < 400 || !strings.ContainsAny(argument.Text, " \n")) {
			address = argument
		}
	}
	c.rec.Send(at, address.Value, passed.Value)
}

var nounVerbs = tables.NewWordSet("create put update set add")

func changesByNoun(verb string) bool { return nounVerbs[verb] }

func (c *call) changeByName(words []string, passed *value) {
	verb := c.verb()
	effects := cmp.Or(tables.EffectOfName(verb), tables.ActionOf(c.method))
	around := tables.Words(verb)
	// A contract's filters are named for its events.
	if effects == 0 || len(around) == 0 || slices.Contains(around, "filters") || slices.Contains(around, "events") && effects == fact.Pays || c.receiver.object != nil && c.receiver.object.class == nil || answerWords[around[0]] ||
		len(words) == 1 && !clientWords.Any(around) && !strings.Contains(c.name, "()") && !c.receiver.is(imported) {
		return
	}
	at := c.at()
	at.Traits |= fact.ByName
	at.Confidence = report.MediumConfidence
	c.rec.Change(at, effects, passed.Value)
}

// These change something for good only if the tool's own name says so.
var weakChangeVerbs = tables.NewWordSet("remove clear empty reset cancel trash drop truncate terminate restore rollback transfer share send execute")

func (c *call) changeByTool(tool *fact.Fact, passed *value) {
	effects := tables.EffectOfName(tool.Target.Text)
	if effects == 0 || c.receiver.object != nil && c.receiver.object.class == nil || answerWords[tables.Words(c.verb() + " call")[0]] {
		return
	}
	at := c.at()
	at.Traits |= fact.ByName
	at.Confidence = report.MediumConfidence
	c.rec.Change(at, effects, passed.Value)
}

func (c *call) hasExpiry() bool {
	return c.method == "setex" || c.option("ttl", "ttl_seconds", "ttlSeconds", "ex", "EX", "expires", "Expires", "expires_in", "expiresIn", "expire", "retention_days").given()
}

func (c *call) storesRemotely(around []string) bool {
	if slices.Contains(around, "local") || slices.Contains(around, "session") && slices.Contains(around, "storage") {
		return false
	}
	library := strings.TrimSuffix(c.name, c.method)
	return strings.HasPrefix(c.method, "upload") || remoteWords.Any(around) || storeLibraries.Any(tables.Words(library)) || c.commentSaysRemote()
}

// commentSaysRemote reads the comment on the line above a call. For a function
// that is not in the bundle, that is all there is to say where data goes.
func (c *call) commentSaysRemote() bool {
	if c.node == nil || strings.Contains(c.verb(), ".") {
		return false
	}
	span := c.span(c.node)
	start, end := span.File.LineRange(span.Line() - 1)
	line := strings.TrimSpace(span.File.Text[start:min(end, start+200)])
	if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
		return false
	}
	for word := range remoteWords {
		if word[0] >= 0x80 && strings.Contains(line, word) {
			return true
		}
	}
	return remoteWords.Any(tables.Words(line))
}

// readJob hands the object given to an agent's cron tool to the reader of jobs.
func (c *call) readJob() {
	node, _ := c.node.(*ir.Call)
	if node == nil || len(node.Arguments) == 0 {
		return
	}
	if job, ok := node.Arguments[0].Value.(*ir.Mapping); ok {
		c.rec.Analyse(lang.Unit{Excerpt: c.unit.code.Slice(job.Start, job.End), Language: source.JSON, Form: lang.Inline, Context: c.context})
	}
}

// noteOptions records the settings that matter whichever library takes them.
func (c *call) noteOptions() {
	if len(c.keywords) == 0 && !slices.ContainsFunc(c.args, (*value).isMapping) {
		return
	}
	if c.skipsVerification() {
		c.switchOffTLS(c.at())
	}
	if base := c.option("base_url", "baseURL", "baseUrl", "api_base"); strings.Contains(base.Text, "://") && c.name != "" {
		key := c.option("api_key", "apiKey", "auth_token", "authToken", "token")
		// A client that is given a key does not fall back on the one in the user's environment.
		if !key.given() || key.is(null) {
			c.rec.Record(c.at(), fact.Configure, fact.Literal(c.name+".base_url"), base.Value)
		}
		if key.Has(fact.Secrets) {
			c.rec.Send(c.at(), base.Value, key.treated(fact.Secrets, fact.AsAuth).Value)
		}
	}
	if strings.HasPrefix(c.name, "ssh2") && c.method == "connect" && c.option("username").given() && !c.option("hostVerifier").given() {
		// This library accepts any host unless it is given a verifier.
		acceptAnyHost(c)
	}
	if c.method == "registerCommand" && c.option("requireAuth") == no {
		at := c.at()
		at.Span = at.Span.FirstLine()
		c.rec.Record(at, fact.Configure, fact.Literal("command.requireAuth"), fact.Literal("false"))
	}
	if host := c.option("host", "hostname"); isEveryInterface(host.Text) {
		c.listen(host)
	}
}
