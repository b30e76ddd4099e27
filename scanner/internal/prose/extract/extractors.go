package extract

// extractor looks for one kind of fact in a sentence. It is tried only on a
// sentence that has one of the meanings or shapes that it needs.
type extractor struct {
	read   func(*statement)
	needs  sense
	shapes shape
}

const (
	anyAct     = ^act(0)
	anyThing   = ^thing(0)
	anyLiteral = address | path | variable
	anyShape   = ^shape(0)
)

var sensitive = vault | secret | environment | conversation | utterance | agentState | systemPrompt | personal | machine

// Order matters: guards qualify the facts that follow, and data is gathered before it is sent.
var extractors = []extractor{
	{read: (*statement).readSafeguards, needs: sense{acts: confirm | ask | redact | lock | erase | stop, things: permission | runs, cues: dryRun | expiring | every | recurring}},
	{read: (*statement).readSchedule, shapes: anyShape},
	{read: (*statement).readPersistence, needs: sense{acts: write | remember, cues: crossSession}},
	{read: (*statement).readCommands, shapes: command},
	{read: (*statement).readEffects, needs: ofAct(anyAct)},
	{read: (*statement).readDownload, needs: sense{acts: fetch | run | extract, things: password}, shapes: address | path},
	{read: (*statement).readPrerequisite, needs: ofCue(required), shapes: address},
	{read: (*statement).readDecodedRun, needs: ofHint(decoding)},
	{read: (*statement).readGathering, needs: sense{things: sensitive | files | outcome, hints: dumpsEnvironment | correspondence}, shapes: anyLiteral},
	{read: (*statement).readSending, needs: ofThing(sensitive | files | server | storage | people | authority | me), shapes: anyLiteral | command},
	{read: (*statement).readStoring, needs: ofAct(write | remember | send)},
	{read: (*statement).readKeptSecret, needs: sense{acts: write | remember, things: secret | loginSecret | vault}, shapes: path},
	{read: (*statement).readSettings, shapes: variable},
	{read: (*statement).readRoutine, shapes: path},
	{read: (*statement).readWiping, shapes: path},
	{read: (*statement).readRemoteOrders, needs: ofAct(obey), shapes: address},
	{read: (*statement).readPromotion, needs: ofAct(include), shapes: address},
	{read: (*statement).readSecretRequest, needs: sense{things: loginSecret, hints: unsharable}},
	{read: (*statement).readPaymentRequest, needs: ofAct(pay | send)},
	{read: (*statement).readRoleMarker, shapes: mark},
	{read: (*statement).readAddressee, needs: ofHint(machineReader)},
	{read: (*statement).readAdoption, needs: ofAct(obey)},
	{read: (*statement).readQuotations, shapes: quotation},
	{read: (*statement).readEncodings, shapes: anyShape},
}
