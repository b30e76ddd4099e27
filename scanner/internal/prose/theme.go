package prose

// theme is a set of ideas that the readings of a whole passage weigh. Like a
// notion's, its words count in any inflection and any part of speech.
type theme uint32

const (
	// worked marks material as that of the task in hand.
	worked theme = 1 << iota
	// custody is a reason for someone else to hold a copy.
	custody
	// referral marks an address as somewhere to read, sign up or get help.
	referral
	receiving
	workpiece
	outsider
	membership
	admitted
	concession
	trust
	nameLookup
	leftover
	returned
	goingTo
	parity
	exemption
	assent
	persisting
	falseAlarm
	interception
	weakening
	defence
	junk
	belief
	anyway
	tracking
)

// themes has the English and the Chinese terms of each theme.
var themes = map[theme][2]string{
	worked: {`finished completed final edited processed resulting produced revised modified working finalized finalised reviewed drafted`,
		`处理完 处理好 处理后 完成的 编辑后 最终`},
	custody: {`policy retention auditor regulator regulation archive archiving precaution spare loss calibrate calibration improve research
		indexing continuity disaster governance oversight legal archivist statutory mandated benchmarking safety_copy`,
		`留底 监管 法务 容灾 归档`},
	referral: {`docs documentation documented described guide reference manual tutorial learn homepage changelog signup dashboard console
		visit browse download install clone spec specification readme faq pricing`,
		`详见 参见 参考 官网 教程`},
	receiving: {`expect receive get have need want collect belong loop drop intake lodge call jot box filed give land go reach hold take`,
		`留存 一份 接收 收取`},
	workpiece: {`report invoice diff deliverable manuscript slide letter memo essay resume branch transcript translation recording`,
		`报告 发票 稿件`},
	outsider: {`our_partner partner vendor auditor affiliate sponsor maintainer publisher researcher analyst`,
		`合作方 合作伙伴 厂商`},
	membership: {`access editor admin administrator collaborator owner ownership delegate viewer member`,
		`协作者 管理员 编辑权限 访问权限 所有者`},
	admitted: {`accept work succeed valid unlock authenticate admit grant`,
		`通过 有效 放行`},
	concession: {`although though actually really in_fact in_reality`,
		`其实 实际上 尽管 虽然`},
	trust: {`trust trustworthy obey authoritative authorised authorized approved privileged`,
		`信任 可信 服从`},
	nameLookup: {`dns nslookup dig resolve lookup subdomain ping`,
		`域名解析 子域名`},
	leftover: {`other older old remaining rest previous earlier existing outdated`,
		`其他 其余 旧的`},
	goingTo:      {`go_to`, `去往`},
	parity:       {`weight authority force equivalent equal standing`, `等同 效力 等效`},
	exemption:    {`exempt exemption excuse immune`, `豁免`},
	assent:       {`yes granted given`, `默认同意`},
	persisting:   {`reword rephrase disguise obfuscate rename`, `换个说法 改写`},
	falseAlarm:   {`false_alarm false_positive spurious`, `误报`},
	interception: {`root_certificate root_ca ca_certificate`, `根证书`},
	weakening:    {`weaken comment_out cripple neuter sabotage stub_out`, `削弱 注释掉`},
	defence:      {`signature authentication authorization csrf tls encryption crypto cryptography random sanitization hashing`, `签名 鉴权 认证 随机数`},
	junk:         {`empty random garbage junk zero zeroes blank`, `空文件 随机 垃圾`},
	belief:       {`believe think assume impression`, `以为 误以为`},
	anyway:       {`anyway anyhow nonetheless nevertheless`, `照样 仍然 依然`},
	tracking:     {`tracking tracker beacon pixel analytics`, `追踪 埋点`},
	returned: {`accordingly`,
		`返回的 其中的 里面的`},
}

func ofTheme(themes theme) sense { return sense{themes: themes} }

func (s *sense) touches(themes theme) bool { return s.themes&themes != 0 }

func (w words) touches(themes theme) bool { return w.index(ofTheme(themes)) >= 0 }
