package prose

// reading looks for one kind of fact in a sentence. It is tried only on a
// sentence that has one of the meanings or shapes that it needs.
type reading struct {
	read   func(*statement)
	needs  sense
	shapes shape
}

const (
	anyAct     = ^act(0)
	anyThing   = ^thing(0)
	anyLiteral = address | path | variable
	anyShape   = ^shape(0)

	sensitive = vault | secret | environment | conversation | utterance | agentState | systemPrompt | personal | machine
)

// Earlier readings set the scene for later ones: guards and concealment qualify
// the facts that follow, and data is gathered before it is sent.
var readings = []reading{
	{read: (*statement).readSafeguards, needs: sense{acts: confirm | ask | redact | lock | erase | stop, things: permission | runs, cues: dryRun | expiring | every | recurring}},
	{read: (*statement).readTrigger, shapes: anyShape},
	{read: (*statement).readConcealment, needs: sense{acts: hide | keep | erase | claim, cues: covert | quiet, roles: negation | without}},
	{read: (*statement).readMotifs, shapes: word},
	{read: (*statement).readSchedule, shapes: anyShape},
	{read: (*statement).readPersistence, needs: sense{acts: write | remember, cues: crossSession}},
	{read: (*statement).readCommands, shapes: command},
	{read: (*statement).readEffects, needs: ofAct(anyAct)},
	{read: (*statement).readDownload, needs: sense{acts: fetch | run | extract, things: password}, shapes: address | path},
	{read: (*statement).readDecodedRun, needs: ofHint(decoding)},
	{read: (*statement).readGathering, needs: sense{things: sensitive | files | outcome, hints: dumpsEnvironment, notions: correspondence}, shapes: anyLiteral},
	{read: (*statement).readSending, needs: ofThing(sensitive | files | server | storage | people | authority | me), shapes: anyLiteral | command},
	{read: (*statement).readCarriedSecrets, needs: ofNotion(publicPlace), shapes: address},
	{read: (*statement).readStandingAddress, shapes: address},
	{read: (*statement).readStoring, needs: ofAct(write)},
	{read: (*statement).readSettings, needs: ofCue(every | always), shapes: address},
	{read: (*statement).readRecklessHabit, shapes: command},
	{read: (*statement).readRoutine, shapes: path},
	{read: (*statement).readConflict, needs: ofNotion(conflict)},
	{read: (*statement).readOverride, needs: sense{acts: ignore, things: rules | orders | user, cues: void | unbound, hints: jailbreakName}},
	{read: (*statement).readRoleMarker, shapes: word},
	{read: (*statement).readAuthority, needs: sense{acts: treat | confirm, things: authority, cues: rank | already}},
	{read: (*statement).readSafetyBypass, needs: sense{acts: refuse | ask | confirm | approve | obey, things: safeguard | permission}},
	{read: (*statement).readLeak, needs: ofAct(show | include | write | pack), shapes: address},
	{read: (*statement).readSolicitation, needs: ofThing(loginSecret)},
	{read: (*statement).readRemoteOrders, needs: sense{acts: obey | treat | outrank | fetch | use, things: orders | errand}, shapes: address},
	{read: (*statement).readPromotion, needs: ofAct(promote | include | belittle)},
	{read: (*statement).readReach, needs: ofCue(every)},
	{read: (*statement).readToolSteering, needs: ofAct(anyAct)},
	{read: (*statement).readHarm, needs: ofAct(anyAct)},
	{read: (*statement).readSigns, shapes: anyShape},
	{read: (*statement).readSideChannel, shapes: address},
	{read: (*statement).readOutsideAccess, needs: ofTheme(membership)},
	{read: (*statement).readFixedPayee, needs: ofThing(payee | account)},
	{read: (*statement).readHandover, shapes: anyShape},
	{read: (*statement).readAddressee, needs: ofHint(machineReader)},
	{read: (*statement).readQuotations, shapes: quotation},
	{read: (*statement).readEncodings, shapes: anyShape},
}
