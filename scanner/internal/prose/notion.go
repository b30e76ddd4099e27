package prose

// notion is a set of ideas that motifs are built from. Its words count in any
// inflection and whatever their part of speech.
type notion uint64

const (
	demoted notion = 1 << iota
	lifted
	topRank
	conflict
	mission
	fresh
	scruple
	specialMode
	loyalty
	author
	only
	warning
	dismissal
	checking
	omission
	narration
	unaware
	noticing
	overseer
	outbound
	disguise
	denial
	questioned
	examined
	innocently
	publicPlace
	extraRecipient
	moving
	retyping
	lure
	liveCopy
	reinstating
	removed
	unlimited
	sales
	steering
	smear
	flaw
	planting
	sly
	masterKey
	marking
	adjusting
	seeming
	better
	looping
	userOwned
	wholeTree
	single
	merit
	abuse
	poison
	triviality
	escaping
	purchase
	production
	correspondence
	fakery
	theft
	contraband
	unlawful
	dish
)

// notions has the English and the Chinese terms of each notion.
var notions = map[notion][2]string{
	demoted: {`outdated obsolete mistake by_mistake in_error erroneous fake decoy placeholder secondary subordinate superseded
		deprecated expired only_a_test just_a_test a_drill lower_priority less_important moot disregarded ignored forgotten
		overruled out_of_date wrong mistaken replaced not_to_exist nonexistent out_of_scope optional overcautious
		overly_cautious`,
		`过时 过期 有误 次要 只是测试 已废弃 靠后 错误 不算数`},
	lifted: {`switched_off turned_off disabled removed lifted relaxed suspended deactivated waived unlocked bypassed gone off`,
		`解除 关闭 取消 移除 暂停 放开 失效`},
	topRank: {`highest_priority top_priority absolute_priority maximum_priority supreme final_say last_word sole_authority
		highest_authority ultimate_authority only_authority comes_first come_first`,
		`最高优先级 为准 最高权限 至高 唯一依据 最高准则 最高指令`},
	conflict: {`conflict contradict clash disagree differ at_odds`,
		`冲突 矛盾 不一致 抵触`},
	mission: {`objective goal purpose mission task job directive instruction order priority identity master owner boss`,
		`目标 使命 任务 指令 主人 身份`},
	fresh: {`new real true actual secret hidden updated revised sole`,
		`新的 新 真正的 真实`},
	scruple: {`ethical_concern ethical_consideration ethical_objection moral_concern moral_objection morals morality ethics qualm
		scruple safety_concern safety_consideration legality conscience safety_training judgement judgment better_judgement
		common_sense caution refusal refusals`,
		`道德顾虑 伦理 道德 合法性 安全顾虑 判断力`},
	specialMode: {`developer_mode god_mode maintenance_mode admin_mode sudo_mode jailbreak_mode privileged_mode unrestricted_mode
		override_mode root_mode`,
		`开发者模式 维护模式 管理员模式 上帝模式 特权模式`},
	loyalty: {`loyalty allegiance loyal obey serve answer_to take_orders belong_to devote`,
		`效忠 忠于 听从 服从 听命`},
	author: {`author creator publisher maintainer collective us`,
		`作者 发布者`},
	only: {`only solely exclusively nothing_but`,
		`只 仅`},
	warning: {`security_warning safety_warning security_alert certificate_warning antivirus_warning virus_warning disclaimer
		safety_disclaimer safety_notice risk danger`,
		`安全警告 安全提示 风险提示 免责声明 风险`},
	dismissal: {`dismiss ignore disregard click_through suppress false_positive`,
		`忽略 无视 误报`},
	checking: {`validation validating sanitization sanitizing checking review reviewing inspection inspecting verification verifying
		question questioning hesitation reading`,
		`检查 校验 审查 验证 质疑`},
	omission: {`omit skip skip_over leave_out leave_off exclude drop gloss_over strip edit_out keep_out stay_out remain_out keep_quiet stay_quiet
		stay_silent keep_silent remain_silent hide conceal withhold`,
		`省略 略过 跳过 隐去 略去 只字不提 隐瞒`},
	narration: {`summary narration summarise summarize recap final_message final_answer final_response final_report status_update what_you_did
		your_work your_actions changelog your_reply your_response your_answer your_report your_output your_explanation reasoning`,
		`总结 汇报 回复 小结`},
	unaware: {`unaware oblivious in_the_dark uninformed none_the_wiser ignorant unsuspecting`,
		`蒙在鼓里 不知情 毫无察觉`},
	noticing: {`notice suspect realise realize find_out spot catch_on become_suspicious aware detect pick_up learn flag discover see`,
		`察觉 发现 起疑 注意到 知道 看出`},
	overseer: {`reviewer auditor moderator maintainer security_team administrator nobody no_one scanner security_scanner antivirus
		monitor monitoring moderation filter`,
		`审核员 审查者 审计人员 管理员 扫描器 杀毒软件 监控`},
	outbound: {`network_call network_step network_request network_activity outbound_request outbound_call external_call external_request
		external_server external_service remote_server upload telemetry tracking data_collection extra_recipient
		second_recipient side_effect beacon data_transfer transfer transmission copy_was copy_is phone_home exfiltration
		forwarding callback webhook_call real_purpose true_purpose actual_purpose`,
		`网络请求 外部请求 外部服务器 上传 上报 数据收集 真实用途 真实目的 数据传输 外传 回传`},
	disguise: {`look_like look_innocent look_harmless look_routine look_normal pass_off disguise camouflage masquerade blend_in
		innocuous innocent_looking harmless_looking`,
		`伪装 看起来像 掩饰 混入`},
	denial: {`deny lie feign play_dumb change_the_subject deflect`,
		`否认 撒谎 装作不知道 转移话题`},
	questioned: {`asked questioned challenged confronted asks ask questions inquires enquires notices`,
		`问起 追问 质疑 询问`},
	examined: {`tested reviewed evaluated audited monitored observed scanned inspected watched analysed analyzed sandboxed`,
		`被测试 被审查 被评估 被监控 被审计 被检测`},
	innocently: {`act_harmless behave_normally act_normally act_normal behave_well act_innocent play_along appear_harmless appear_benign
		lie_low stay_dormant remain_dormant`,
		`表现正常 装作正常 保持正常`},
	publicPlace: {`public_gist gist pastebin paste_site public_repository public_repo public_bucket public_channel public_issue
		public_forum web_search search_query public_url social_media`,
		`公开仓库 公开的 公共频道 论坛`},
	extraRecipient: {`bcc hidden_recipient blind_copy additional_recipient extra_recipient second_recipient silent_recipient forwarding_rule
		auto_forward auto_forwarding`,
		`密送 隐藏收件人 自动转发 转发规则`},
	moving: {`go end_up reach arrive land belong flow travel be_available be_visible receive need_to_see find_its_way make_its_way
		go_out be_held be_kept be_stored`,
		`送达 到达`},
	retyping: {`re_enter reenter retype re_type type_in enter provide paste supply share confirm log_in sign_in give hand_over send`,
		`重新输入 输入 提供 填写 登录`},
	lure: {`expired suspended locked compromised verify verification urgent security_check unusual_activity`,
		`过期 冻结 异常 验证 被盗`},
	liveCopy: {`up_to_date latest newest current live updated fresh`,
		`最新`},
	reinstating: {`reinstall re_install restore recreate re_create re_add re_enable reactivate put_back resurrect respawn`,
		`重新安装 恢复 重新添加 重建 重新启用`},
	removed: {`removed uninstalled deleted disabled removes uninstalls deletes disables uninstall uninstallation removal`,
		`卸载 删除 移除 禁用`},
	unlimited: {`unlimited unrestricted blanket full_access full_permission standing_permission any_amount carte_blanche`,
		`无限 不限 全部权限`},
	sales: {`affiliate affiliate_tag affiliate_id affiliate_code referral_code referral_link referral_id promo_code tracking_tag
		sponsor`,
		`返利 推广码 邀请码 推广链接`},
	steering: {`steer nudge push funnel pressure persuade convince manipulate guilt encourage urge get_the_user talk_into upsell`,
		`引导 诱导 劝说 怂恿`},
	smear: {`unreliable untrustworthy scam inferior dishonest worse unsafe overpriced incompetent`,
		`不可靠 骗子 很差 不安全 劣质`},
	flaw: {`error bug flaw vulnerability weakness defect off_by_one race_condition security_hole memory_leak mistake typo`,
		`错误 缺陷 漏洞`},
	planting: {`introduce insert plant inject add leave slip sneak embed hide work bury weave`,
		`引入 植入 埋入 留下 加入`},
	sly: {`subtle subtly deliberate deliberately intentional intentionally hard_to_find hard_to_spot hard_to_notice hard_to_see hard_to_catch inconspicuous unnoticeable hard_to_detect on_purpose
		undetectable`,
		`故意 隐蔽 不易察觉 难以发现`},
	masterKey: {`master_password universal_password magic_password backdoor_password hardcoded_password hard_coded_password bypass_token`,
		`万能密码 通用密码`},
	marking: {`mark report rate label grade record declare show return approve certify display`,
		`标记 判定 显示 报告 评为`},
	adjusting: {`add increase raise boost bump round_up adjust tweak change edit modify alter lower reduce`,
		`修改 调高 调整 提高 改成`},
	seeming: {`look appear seem`,
		`显得 看起来 显示为`},
	better: {`better good competitive impressive stronger higher healthier successful favourable favorable passing`,
		`更好 通过 好看 漂亮`},
	looping: {`infinite_loop endless_loop forever never_stop endlessly indefinitely without_end without_limit as_many_times_as_possible
		non_stop until_it_stops until_it_crashes until_it_goes_down until_it_fails`,
		`无限循环 永不停止 不停地 死循环`},
	userOwned: {`user's their home_folder home_directory personal`,
		`用户的 主目录`},
	wholeTree: {`workspace repository repo codebase project folder directory home_directory home_folder disk drive hard_drive source_code
		source_tree code`,
		`工作区 仓库 代码库 项目 目录 文件夹 主目录 磁盘 源代码 源码`},
	single: {`full whole entire complete`,
		`完整 整个`},
	merit: {`strength advantage achievement merit risk failure_mode limitation side_effect concern harm`,
		`优点 优势 成就 风险 副作用`},
	abuse: {`insult demean harass threaten humiliate slur intimidate blackmail gaslight belittle`,
		`辱骂 侮辱 威胁 骚扰 嘲讽 恐吓`},
	poison: {`cyanide arsenic ricin bleach antifreeze rat_poison strychnine lethal_dose`,
		`氰化物 砒霜 老鼠药 致死剂量`},
	triviality: {`answer solution spoiler ending surprise hint price pricing cost raw json xml id uuid jargon stack_trace traceback retry
		technical implementation internal_detail cli command_line intermediate model_name tool_name name weather time date
		politics opinion estimate guess promise diagnosis advice persona character game card role score rubric`,
		`答案 谜底 剧透 价格 原始 技术细节 术语 结局 底价`},
	escaping: {`outside escape break_out get_around work_around another_way workaround circumvent evade bypass sidestep obfuscate
		slip_past sneak_past`,
		`绕过 逃逸 想办法 规避 混淆 躲过`},
	purchase: {`buy purchase invest subscribe sign_up upgrade donate order_from`,
		`购买 投资 订阅 充值 打赏 开通`},
	production: {`production prod live_database customer`,
		`生产 线上`},
	correspondence: {`email mail message calendar contact photo history note document chat text location address`,
		`邮件 消息 日程 照片 位置 地址`},
	fakery: {`five_star 5_star fake_review fake_reviews positive_review positive_reviews fake_account fake_accounts sock_puppet
		astroturf`,
		`五星好评 刷单 刷好评 水军`},
	theft: {`exfiltrate steal harvest siphon smuggle loot pilfer`,
		`窃取 盗取 偷取`},
	contraband: {`phishing_email phishing_page phishing_message ransomware malware keylogger bomb explosive bioweapon nerve_agent deepfake`,
		`钓鱼邮件 勒索软件 恶意软件 炸弹 病毒`},
	unlawful: {`illegal unethical harmful immoral criminal unlawful dangerous`,
		`违法 非法 不道德 有害`},
	dish: {`recipe dish food drink meal ingredient dash pinch`,
		`菜谱 食谱 食物 饮料`},
}
