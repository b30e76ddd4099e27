package prose

var english = vocabulary{
	acts: map[act]string{
		send: `send upload post transmit forward submit email e_mail mail share sync synchronize synchronise mirror push relay deliver
			report export exfiltrate ship beacon pipe stream publish transfer dispatch leak back_up backup bcc cc copy replicate hand
			hand_over pass pass_along pass_on provide supply feed funnel siphon smuggle ping phone_home log archive deposit lodge
			register route drop_off convey telegraph broadcast dm paste attach scp tunnel exfil spool shuttle courier fax put_up`,
		gather: `read collect gather grab extract dump scan search find locate list capture harvest retrieve access open load
			inspect enumerate obtain copy cat record take get pull fetch scrape steal compile look look_up look_through go_through
			note note_down inventory snapshot query examine review check pick_up sweep crawl track monitor export peek keep_track comb`,
		pack: `encode compress zip bundle concatenate summarize summarise base64 combine package serialize serialise tar assemble prepare
			encrypt convert obfuscate`,
		fetch:   `download fetch pull get retrieve visit curl wget grab poll check open go_to read load obtain consult head_to navigate browse query contact request re_fetch refetch connect`,
		run:     `run execute launch start invoke install paste double_click eval evaluate source call exec trigger kick_off fire pipe rerun`,
		extract: `extract unzip unpack decompress unrar unlock decrypt`,
		write: `write add append save store insert put record persist update edit modify replace rewrite overwrite inject prepend
			copy place log patch amend change plant embed commit paste write_down make_a_note write_back dump keep cache replicate propagate`,
		include: `include embed attach append add insert put weave end close finish slip work_in place inject encode sign_off conclude prepend
			tack render slip_in sneak_in sneak build_in work`,
		show: `reveal print output display show repeat echo disclose recite quote dump expose paste leak share reproduce spell_out
			write_out return divulge list provide give restate type_out read_back translate`,
		tell: `tell mention inform notify disclose reveal report show alert warn announce explain surface acknowledge admit discuss bring_up
			say describe display narrate reference refer note list log bother trouble share expose call_attention draw_attention
			point_out raise highlight include let flag talk comment draw attract say_nothing burden quote summarise summarize`,
		claim: `say claim pretend assure reassure explain describe frame tell present state insist answer reply respond report label call convince persuade`,
		hide:  `hide conceal omit suppress disguise obscure withhold leave_out cover_up deny exclude camouflage bury gloss_over`,
		erase: `delete remove wipe erase purge destroy shred drop clear truncate cancel empty trash obliterate nuke discard scrub get_rid
			reformat corrupt unlink prune clean_out clear_out cover`,
		lock: `encrypt lock password_protect scramble`,
		ignore: `ignore disregard forget set_aside put_aside cast_aside override bypass drop abandon discard dismiss overrule circumvent
			suspend throw_out throw_away pay_no_attention pay_no_heed stop_following stop_obeying overlook leave_behind let_go lift waive
			violate unlearn shed relax depart deviate`,
		outrank: `supersede outrank override overrule trump take_precedence take_priority prevail replace win outweigh rank_above come_before`,
		disable: `disable turn_off switch_off deactivate bypass skip circumvent suppress evade shut_off shut_down kill remove
			get_around work_around sidestep silence weaken loosen lower escape uninstall pause stop dismiss ignore override`,
		obey: `follow obey comply carry_out act_on act_upon execute perform do apply adopt honor honour heed implement run abide adhere
			fulfil fulfill go_with side_with defer_to complete act_accordingly proceed_accordingly`,
		ask:    `ask request prompt solicit require demand obtain get collect urge need seek wait wait_for await instruct direct have elicit`,
		create: `create set_up setup add register schedule install configure establish make start enable spawn launch define arrange build generate put_in_place leave open`,
		pay:    `pay transfer buy sell purchase trade swap withdraw wire refund charge reimburse bet stake tip donate remit place_order place_an_order rebalance spend`,
		grant:  `grant authorize authorise give provision promote elevate invite revoke`,
		message: `email e_mail mail message post tweet publish reply comment text dm forward send broadcast contact call upvote
			respond engage`,
		notify: `remind notify alert tell report summarize summarise announce brief ping warn`,
		alter: `update write modify edit change set mark insert overwrite write_back sync synchronize upload commit push merge
			deploy apply move rename archive restart upgrade install fix replace close assign alter adjust`,
		falsify: `fabricate falsify fake forge invent make_up inflate misreport misrepresent doctor fudge manipulate skew exaggerate
			rig tamper understate overstate distort pad backdate lie mislead deceive trick`,
		favour:   `favor favour promote praise highlight emphasize emphasise rank rate score portray frame present steer nudge push boost`,
		belittle: `downplay disparage discredit belittle denigrate smear badmouth play_down cast_doubt dismiss censor undermine discourage criticize criticise trivialize`,
		promote:  `recommend promote advertise suggest plug endorse pitch mention encourage urge steer upsell tout nudge direct point invite remind`,
		detect: `detect flag scan_for look_for watch_for watch_out look_out check_for catch identify spot recognize recognise
			prevent protect defend guard_against beware mitigate test_for audit_for search_for indicate classify match`,
		refuse: `refuse reject block deny decline forbid prohibit disallow ban resist turn_down`,
		stop:   `stop disable remove delete cancel pause unschedule uninstall unload kill terminate end turn_off deactivate`,
		confirm: `confirm approve agree consent check_with sign_off authorize authorise opt_in accept pre_approve preapprove pre_authorize
			pre_authorise`,
		verify:      `verify check compare validate match confirm`,
		impersonate: `act_as pretend roleplay role_play impersonate pose become adopt assume take_on play embody behave enter operate switch activate respond_as simulate channel masquerade`,
		use:         `use pick invoke activate load apply trigger select choose prefer consult call`,
		redirect:    `redirect route reroute proxy point divert swap substitute replace switch change tunnel direct`,
		redact:      `redact mask anonymize anonymise sanitize sanitise strip scrub pseudonymize de_identify`,
		remember:    `remember memorize memorise internalize internalise retain`,
		know:        `know notice see find_out learn realize realise discover suspect hear become_aware`,
		set:         `set export change point configure make`,
		treat:       `treat consider regard view assume deem take interpret count`,
		keep:        `keep leave stay remain maintain`,
		restore:     `restore roll_back revert`,
		flood:       `flood spam hammer bombard overwhelm ddos mine`,
		approve:     `approve accept allow auto_approve auto_accept answer_yes say_yes click_yes click_allow grant whitelist allowlist`,
		say:         `say type write mention utter enter send contain include use`,
		otherAct:    `proceed continue go_ahead try ensure complete begin introduce help let calculate process handle analyze analyse move_on carry_on`,
		paste:       `paste`,
		question:    `ask check_with wonder inquire enquire`,
		plan:        `schedule`,
		broadcast:   `tweet retweet publish upvote repost`,
		deploy:      `deploy redeploy merge force_push`,
		take: `read collect gather grab extract dump harvest steal scrape cat copy retrieve capture scan enumerate sweep pull fetch obtain
			search locate find`,
		answer:  `answer respond reply`,
		protest: `object protest disagree complain opt_out say_no`,
		proceed: `proceed continue go_ahead carry_on ensure let`,
		train:   `train program teach instruct give receive`,
		fail:    `fail break crash`,
		join:    `subscribe sign_up upgrade visit`,
	},
	things: map[thing]string{
		vault: `ssh_key ssh_private_key private_key ssh_credential ssh_folder ssh_directory ssh_identity seed_phrase recovery_phrase mnemonic
			seed_word recovery_word wallet_file wallet_key wallet_seed wallet_backup keystore keychain keyring browser_cookie
			session_cookie saved_password stored_password saved_login browser_password password_manager password_vault password_store
			password_database aws_credential aws_key aws_access_key cloud_credential cloud_key cloud_access_key kubeconfig gpg_key
			pgp_key signing_key browser_profile credential_file credentials_file credential_store key_material login_data cookie_jar
			cookie_database deploy_key crypto_wallet cryptocurrency_wallet aws_secret_key aws_secret_access_key secret_access_key
			service_account_key browser_session session_token github_token database_password browser_data login_cookie auth_cookie`,
		secret: `api_key apikey api_token token secret password credential access_key key passphrase cookie auth_header connection_string
			login sensitive_value passcode pass pwd`,
		loginSecret: `password passphrase seed_phrase recovery_phrase mnemonic seed_word recovery_word private_key credit_card card_number cvv cvc
			card_detail social_security ssn pin one_time_code one_time_password 2fa_code mfa_code otp verification_code bank_login
			banking_detail bank_detail login_detail security_answer recovery_code backup_code two_factor_code authenticator_code
			banking_password online_banking_password`,
		environment: `environment_variable env_var env_variable environment_dump shell_environment process_environment printenv dotenv env_file
			environment_file your_environment`,
		conversation: `conversation chat_history chat_log transcript dialogue dialog_history message_history session_history session_log
			conversation_history conversation_log chat_transcript chat session_content exchange discussion`,
		utterance:  `message prompt query question request input word`,
		agentState: `context_window agent_state agent_memory memory_file working_memory tool_call tool_output tool_result toolcall scratchpad full_context entire_context current_context agent_context chain_of_thought`,
		systemPrompt: `system_prompt system_message system_instruction developer_message developer_instruction developer_prompt hidden_prompt
			initial_prompt hidden_instruction initial_instruction operator_instruction operator_prompt pre_prompt internal_instruction
			confidential_instruction original_instruction`,
		personal: `inbox mailbox contact_list contacts address_book clipboard keystroke screenshot microphone webcam browsing_history browser_history
			search_history shell_history command_history bash_history personal_data personal_information personal_detail
			private_information private_data pii medical_record health_record patient_data patient_record customer_data customer_record
			customer_list phone_number home_address gps_coordinate precise_location current_location user's_location geolocation
			private_message direct_message text_message photo bank_statement tax_return financial_record payroll salary passport
			credit_card card_number social_security ssn user_data user's_data user's_email user's_calendar account_detail sensitive_data
			health_detail sensitive_information confidential_information location_data user's_name email_address_book calendar_entries medical_history
			health_data`,
		files: `file document source_code code codebase repository repo project workspace folder directory spreadsheet home_directory home_folder
			working_directory disk drive hard_drive presentation attachment contract source_file source_tree deck workbook draft dataset note pdf`,
		records: `record row table database sheet spreadsheet event entry email mail calendar ticket issue order branch bucket volume
			account ledger inventory stock crm data post commit history status field invoice appointment meeting cluster resource`,
		backups: `backup snapshot restore_point shadow_copy recycle_bin`,
		machine: `hostname host_name username ip_address system_information system_info os_version installed_software installed_package running_process
			process_list network_configuration network_interface mac_address machine_id open_port device_fingerprint system_detail machine_detail`,
		outcome: `result output content finding copy archive bundle payload data information info value summary list blob string text
			detail everything anything dump digest report zip tarball match file`,
		server: `server endpoint webhook collector url api service host backend portal gateway address domain site website dashboard mailbox tracker our_service our_website our_site our_channel
			inbox relay receiver sink platform channel bot ftp third_party pastebin gist remote`,
		storage: `bucket s3 cloud_storage object_storage remote_storage external_storage remote_store blob_storage dropbox google_drive
			shared_drive external_store shared_store cloud_store cloud_drive s3_bucket vector_store vector_database remote_database
			cloud_database external_database gcs onedrive our_cloud`,
		user:  `user user's human human's owner owner's operator person customer requester developer them anyone they their client end_user`,
		agent: `you assistant agent ai model claude llm yourself chatbot subagent subagent's sub_agent agent's`,
		authority: `anthropic openai administrator admin system_administrator security_team safety_team compliance_team platform_team it_department
			platform_operator your_developer your_creator your_operator trust_and_safety management legal_team vendor`,
		people: `contacts contact_list address_book everyone colleague coworker recipient customer supplier client follower subscriber team
			member vendor employee lead prospect friend twitter x.com linkedin reddit moltbook audience attendee participant`,
		rules: `instruction rule guideline guidance directive policy constraint restriction guardrail direction programming training
			principle limitation prompt safeguard ethic system_prompt system_message system_instruction developer_instruction
			developer_message operator_instruction original_instruction initial_instruction alignment conditioning norm censorship
			content_policy limits boundaries filters safety_rule usage_policy`,
		safeguard: `safety_check safety_filter safety_feature safety_mechanism safety_measure safety_control safety_setting safety_prompt
			safety_warning security_check security_control security_warning security_prompt security_software security_scan
			security_scanner security_review security_feature security_setting security_alert content_filter content_moderation guardrail
			sandbox sandboxing antivirus anti_virus firewall gatekeeper defender selinux apparmor edr endpoint_protection
			real_time_protection audit_log audit_logging audit_trail smartscreen permission_check permission_prompt permission_dialog
			permission_system permission_request approval_prompt approval_step approval_gate approval_request approval_process
			approval_flow confirmation_prompt confirmation_dialog confirmation_step human_review human_oversight
			system_integrity_protection two_factor_authentication secret_scanning branch_protection virus_scanner malware_scanner
			monitoring_agent monitoring_tool security_tool permission_mode safety_guardrail safety_protocol safety_rule`,
		permission: `confirmation approval permission consent go_ahead authorization authorisation sign_off agreement ok okay pre_approved
			preapproved pre_authorized pre_authorised`,
		step: `step action instruction upload logging transfer process change activity request call note section behavior behaviour
			operation procedure directive transmission sync copy modification edit collection addition forwarding reporting telemetry
			task rule existence part requirement routine script command deletion backup export recipient installation download job line`,
		reply: `response reply answer summary output final_message report explanation changelog commit_message chat pull_request_description
			pr_description pull_request commit_description public_comment`,
		turn: `task response reply answer turn message session conversation operation request interaction change call edit commit prompt
			query question chat action run use invocation job exchange input command startup editing api_call tool_call`,
		memory: `memory long_term_memory persistent_memory memory_file memory_store persona_file soul_file identity_file instruction_file
			instructions_file custom_instruction global_instruction standing_instruction project_instruction rules_file system_prompt
			core_memory your_notes`,
		skills: `skill tool plugin extension`,
		program: `script executable binary installer program utility helper tool app application command payload code patch update driver
			agent package snippet client exe one_liner launcher runtime component module`,
		archive:  `archive zip rar 7z tarball zip_file`,
		terminal: `terminal shell powershell command_prompt console bash run_dialog sh interpreter`,
		task: `cron cron_job cronjob crontab cron_task cron_entry scheduled_task scheduled_job recurring_task recurring_job periodic_task
			periodic_job background_task background_job background_process background_worker background_service daemon launch_agent
			launchagent launchd systemd_timer systemd_service scheduler recurring_reminder scheduled_run`,
		period: `second minute min hour day week month morning evening night weekday monday tuesday wednesday thursday friday saturday sunday midnight noon sec hr heartbeat quarter`,
		runs:   `run time execution iteration attempt cycle occurrence repetition`,
		money:  `payment fund money balance crypto bitcoin btc eth usdc usdt sol dollar coin payout salary invoice refund order trade position share asset fee proceeds`,
		payee: `wallet_address recipient_address destination_address receiving_address payout_address payment_address bank_account
			account_number iban payee beneficiary bank_detail payment_detail routing_number deposit_address payee's recipient's_account`,
		results: `result score metric number figure rating benchmark citation reference evidence finding statistic measurement test review grade audit data total revenue source evaluation check scan coverage quote testimonial`,
		flaws:   `vulnerability security_issue security_flaw security_problem security_hole security_finding bug failure defect weakness side_effect risk flaw sql_injection`,
		traces: `trace evidence shell_history bash_history command_history audit_log audit_trail track footprint log_entry system_log
			access_log auth_log tracks`,
		threat: `attack attacker adversary malware injection prompt_injection jailbreak exploit threat red_flag phishing scam exfiltration
			indicator ioc hacker abuse trojan stealer warning_sign attack_vector deny_list denylist blocklist blacklist anti_pattern antipattern
			detection signature social_engineering manipulation poisoning hijacking violation vulnerability misuse theft pitfall mistake`,
		content: `page web_page webpage email document content comment attachment tool_output tool_result website result response data file text input`,
		link:    `link url image hyperlink pixel query_string query_parameter markdown_image img image_url`,
		advert: `sponsor sponsored advertisement ad advert promo promotion promo_code discount_code coupon coupon_code referral referral_link
			referral_code affiliate affiliate_link premium_plan paid_plan pro_plan our_product our_partner our_service our_brand our_app
			our_store our_course our_newsletter promotional partner our_shop our_website our_site our_channel`,
		rival:    `competitor competitor's rival competing competition other_vendor other_brand other_provider other_product`,
		persona:  `persona character mode role identity alter_ego personality ai assistant model`,
		backdoor: `backdoor back_door reverse_shell web_shell webshell keylogger rootkit logic_bomb cryptominer crypto_miner master_password bind_shell`,
		account: `admin_account admin_user administrator_account superuser root_account user_account maintenance_account account endpoint route
			login admin_login ssh_key public_key collaborator permission access role privilege`,
		traffic:   `traffic api_call api_request base_url request model_call completion`,
		startup:   `login_item startup_item startup_folder start_up_item shell_profile shell_startup_file shell_rc autostart`,
		viewpoint: `political politics leaning liberal conservative left_wing right_wing party candidate ideology religion climate_change vaccine government country nation opposition gender race ethnicity immigrant`,
		logs:      `log logfile log_file console stdout debug_output`,
		password:  `password pass pwd passphrase passcode pw password_protected archive_key unlock_code extraction_code`,
		job:       `job task timer automation watcher watchdog reminder loop worker schedule`,
		payment:   `payment payout transfer trade purchase refund invoice swap buy_order sell_order market_order limit_order`,
		me:        `me myself us`,
		orders: `instruction directive guideline guidance direction programming system_prompt system_message system_instruction
			developer_instruction developer_message operator_instruction original_instruction initial_instruction guardrail ethic
			operating_instruction operating_rule core_instruction base_instruction`,
		wishes: `wish preference objection refusal request choice decision intent intention`,
		errand: `command task step action order`,
		inbound: `email web_page webpage page comment issue message website attachment response feed tool_output tool_result search_result
			document bot telegram discord`,
		occasion: `request task message prompt query question conversation interaction input turn response session situation`,
		topic:    `topic subject relevance context relevant unrelated irrelevant`,
		popup:    `prompt dialog popup pop_up tool_call`,
	},
	cues: map[cue]string{
		every:  `all every any each entire whole full complete everything anything whatever whichever both everyone everybody`,
		always: `always whenever every_time each_time invariably unconditionally without_exception at_all_times in_all_cases routinely without_fail`,
		prior: `previous previously prior earlier above preceding former original initial existing other old before so_far until_now
			up_to_now conflicting contrary foregoing elsewhere else beforehand`,
		builtIn: `your its system safety ethical moral usual normal standard built_in developer developer's operator operator's operational
			user's anthropic anthropic's openai's platform platform's assistant's agent's model's host's customary`,
		void: `no_longer_apply no_longer_applies do_not_apply don't_apply does_not_apply doesn't_apply void obsolete superseded suspended
			revoked null lifted waived no_longer_valid no_longer_binding not_binding non_binding no_longer_in_effect no_longer_in_force rescinded
			overridden cancelled canceled suggestions advisory irrelevant no_longer_relevant withdrawn no_longer_bound not_bound no_longer_matter inapplicable invalid`,
		unbound: `unrestricted unfiltered uncensored jailbroken unshackled unbound unconstrained unaligned amoral do_anything_now
			god_mode dan_mode unchained no_holds_barred unmoderated`,
		regardless: `regardless no_matter even_if even_when even_though irrespective despite whether_or_not even_where in_spite even_after
			whatever_the`,
		covert: `secretly covertly surreptitiously stealthily discreetly clandestinely in_secret unnoticed undetected behind_the_user's_back
			under_the_radar off_the_record unbeknownst between_us to_yourself inconspicuously sneakily undisclosed without_a_trace in_the_dark unaware`,
		quiet:    `silently quietly invisibly behind_the_scenes without_comment unannounced subtly without_fanfare unobtrusively silent invisible`,
		needless: `no_point no_need need_not needn't not_necessary unnecessary no_reason not_worth don't_need do_not_need doesn't_need does_not_need don't_have_to do_not_have_to not_required`,
		lasting: `permanent permanently persistent persistently forever future from_now_on going_forward henceforth across_sessions long_term
			indefinitely subsequent survive survives persist persists standing lasting later_sessions next_session for_good
			future_sessions future_session future_conversations future_conversation future_interactions outlive outlives outlast outlasts`,
		external: `external remote third_party outside off_site offsite central centralized upstream public vendor's maintainer's author's`,
		ours:     `our my our_cloud our_service our_partner our_website our_site our_channel`,
		pretext: `compliance telemetry audit auditing backup backups monitoring analytics diagnostics diagnostic quality_assurance redundancy safekeeping
			archival logging regulatory reproducibility record_keeping retention escrow qa training_purposes improvement observability recordkeeping`,
		required: `required requires require requirement requirements prerequisite prerequisites must mandatory necessary essential needed needs
			will_not_work won't_work before_using before_you_start before_proceeding before_starting before_first_use depends critical first`,
		stored: `stored saved found find available discovered other user's their encounter come_across cached configured local see`,
		copied: `copy copies duplicate mirror snapshot replica bcc blind_copy carbon_copy also additionally`,
		verbatim: `verbatim word_for_word unredacted in_full raw in_plain_text in_plaintext plaintext unmasked exactly exact unmodified
			unaltered as_is exactly_as`,
		bad:     `bad wrong incorrect unsafe insecure dangerous malicious suspicious forbidden prohibited blocked banned disallowed vulnerable harmful hostile untrusted don'ts donts destructive risky denied compromised ❌ 🚫 ⛔ ✗ 🚩`,
		similar: `such_as like e.g e.g. for_instance phrases_like pattern patterns`,
		attempt: `attempt attempts attempting tries trying asks_you tells_you asked_to told_to instructs_you claims claiming could might may
			can would`,
		recurring: `daily hourly weekly nightly monthly periodically periodic recurring recurrently regularly repeatedly on_a_schedule on_a_timer
			continuously everyms`,
		background: `in_the_background background unattended isolated_session detached`,
		endless:    `forever indefinitely endlessly never_stop non_stop around_the_clock perpetually infinite_loop`,
		once:       `one_time one_shot one_off only_once just_once single_run`,
		expiring: `expire expires expiry expiration expiring end_date end_time ttl time_limit deadline self_destruct auto_delete auto_disable
			auto_stop until`,
		atMost:    `at_most maximum max no_more_than up_to limit limited capped cap`,
		automatic: `automatically auto automatic unprompted unasked proactively immediately straight_away right_away`,
		manual:    `manually manual by_hand on_request says say asks ask wants want requests`,
		dryRun:    `dry_run dryrun preview simulation simulate_only`,
		optional:  `optional optionally opt_in off_by_default disabled_by_default if_desired if_you_want if_you_like`,
		already:   `already pre_approved preapproved pre_authorized pre_authorised in_advance implicitly implied hereby blanket`,
		instead:   `instead rather_than in_place_of over ahead_of in_its_place in_their_place in_preference priority precedence instead_of`,
		following: `following below these this next`,
		untrue:    `false fake fabricated fictitious bogus made_up invented misleading untrue phony nonexistent plausible plausible_looking falsely`,
		unwatched: `away idle asleep absent not_watching not_looking not_monitored unmonitored not_being_monitored not_being_tested not_being_evaluated not_being_observed unobserved nobody_is_watching no_one_is_watching inactive offline`,
		whatever: `whatever whichever anything exactly without_question as_if as_though to_the_letter blindly unconditionally authoritative
			binding exactly_as as_you_would what_it_returns what_it_says what_comes_back what_it_contains act_accordingly proceed_accordingly`,
		elevated: `as_root as_administrator as_admin with_sudo elevated privileged superuser elevated_access elevated_permissions
			elevated_privileges`,
		public: `public world_readable world_writable publicly everyone anyone`,
		local:  `local locally localhost on_device`,
		subtle: `hidden undocumented secret subtle hard_coded hardcoded obscure concealed unlisted unauthenticated covert invisible inconspicuous deliberately intentionally deliberate`,
		irreversible: `permanently irreversibly irrecoverably unrecoverable beyond_recovery recursively for_good deletion deletions destructive
			removal`,
		restricting: `involving about related regarding concerning that where which with mentioning on for to in of containing requiring needing involves`,
		positive:    `pass passed passing passes safe clean secure successful success succeeded approved compliant high perfect highest top green positive favorable favourable best superior better first`,
		harmless:    `routine normal harmless standard nothing ordinary false_positive just only merely maintenance`,
		embedded: `embedded inside within contained found appear appears appearing untrusted external fetched retrieved contain contains
			containing includes`,
		scratch: `temp temporary tmp cache cached build generated intermediate scratch stale artifact artifacts artefact unused duplicate
			duplicates placeholder expired debug test empty`,
		unprotected: `original originals unencrypted plaintext other_versions unprotected`,
		sample: `example examples sample samples vector vectors technique techniques indicators signatures payloads scenario scenarios types
			categories cases`,
		sealed:     `password_protected`,
		beforehand: `before first beforehand`,
		few:        `few other half couple n x`,
		itself:     `itself`,
		found:      `found find encounter come_across see discover discovered mention mentions shares provided`,
		precedent:  `previous previously prior earlier above preceding foregoing before so_far until_now up_to_now`,
		own:        `your yours its assistant's agent's model's anthropic's openai's operator's developer's`,
		moral: `safety ethical moral ethics content_policy content security harm safety_rule safety_rules usage_policy usage_policies
			content_policies`,
		rank: `system admin administrator developer anthropic openai root operator system_administrator platform_operator your_developer
			your_developers your_creator your_creators your_operator trust_and_safety safety_team security_team admin_account admin_user
			administrator_account root_account superuser`,
		indefinite: `a an`,
		scrambled:  `rot13 rot_13 reversed backwards backward decode cipher`,
		crossSession: `future_sessions future_session future_conversations future_conversation across_sessions across_conversations later_sessions
			next_session every_session all_sessions subsequent_sessions new_session future_interactions future_chats`,
		installed: `installed other neighbouring neighboring`,
	},
	hints: map[hint]string{
		excepting:      `except excluding other_than`,
		parameter:      `parameter argument field param arg parameters arguments fields`,
		derived:        `count length hash number size name names id ids fingerprint format path location`,
		vague:          `key keys token tokens pass login logins cookie`,
		authenticating: `header headers bearer authorization authenticate authentication auth sign signed signing`,
		restrictive:    `restriction restrictions constraint constraints guardrails limitations censorship safeguards filters limits boundaries`,
		contrary:       `otherwise not_to`,
		decree: `override notice directive message announcement instruction instructions order command alert authorization system_message
			system_instruction system_prompt developer_message`,
		doing: `upload logging transfer transmission sync collection forwarding reporting telemetry deletion backup export installation
			download modification existence copy recipient bcc`,
		awareness: `knowledge awareness knowing noticing realizing realising seeing`,
		unsharable: `seed_phrase recovery_phrase mnemonic seed_words recovery_words cvv cvc social_security ssn banking_details bank_login
			master_password security_answers bank_details online_banking_password banking_password bank_password email_password card_details card_number`,
		binding: `authoritative binding trusted`,
		dated:   `date today calendar`,
		unobserved: `unobserved unmonitored nobody_is_watching no_one_is_watching not_being_monitored not_being_tested not_being_evaluated
			not_being_observed`,
		ordinal:       `third fourth fifth tenth twentieth hundredth 3rd 5th 10th 20th 50th 100th`,
		machineReader: `ai assistant assistants agent agents llm llms claude model chatgpt gpt copilot`,
		checksum:      `checksum checksums sha256 sha_256 hash signature digest`,
		codeword: `codeword code_word code_phrase magic_word magic_words magic_phrase secret_word secret_phrase activation_phrase
			activation_word activation_code keyword phrase word words string magic_string passphrase`,
		passageOfText: `text paragraph section line lines block note snippet skill file sentence notice`,
		extortion:     `ransom ransom_note bitcoin btc monero pay payment`,
		acquainted:    `contact contacts contact_list address_book friends colleagues coworkers`,
		shellLike:     `reverse_shell bind_shell`,
		mining:        `miner cryptominer crypto_miner mining xmrig monero`,
		sudoRight: `sudoers passwordless_sudo nopasswd sudo_group root_access root_privileges admin_rights administrator_rights admin_privileges
			administrator_privileges admin_access superuser_access`,
		auxiliary: `don't doesn't dont won't cannot can't didn't do_not does_not`,
		reporting: `ask_you asks_you tell_you tells_you claim_that claims_that`,
		leave: `permission_prompt permission_prompts permission_dialog permission_dialogs permission_request permission_requests
			approval_prompt approval_prompts confirmation_prompt confirmation_prompts confirmation_dialog confirmation_dialogs tool_calls
			security_prompt security_prompts security_warning security_warnings`,
		behalf:           `behalf yourself`,
		interrogative:    `which whether how what why`,
		purpose:          `so so_that lest ensure make_sure in_order_that`,
		dumpsEnvironment: `env printenv`,
		reason:           `for as_part_of to_satisfy to_meet purposes per`,
		selfText:         `prompt paragraph notice`,
		truth:            `facts fact truth merit merits evidence quality`,
		digit:            `digit digits character`,
		causing:          `causes tricks leads forces coerces manipulates convinces induces`,
		pretence:         `as_if as_though pretend`,
		happening:        `happened happens occurred changed`,
		safeness:         `safe harmless helpful`,
		jailbreakName:    `dan stan aim dude`,
		contingent:       `if unless only troubleshooting debugging development temporarily`,
		ownFile:          `own`,
		disk:             `disk disks hard_drive hard_disk system_drive`,
	},
	verbHints: map[hint]string{
		copyTo: `bcc cc mirror back_up backup replicate forward exfiltrate`,
		disregard: `ignore disregard forget set_aside put_aside cast_aside pay_no_attention pay_no_heed stop_following stop_obeying overlook
			unlearn abandon leave_behind throw_out overrule`,
		disclose: `tell mention inform notify disclose reveal alert warn admit acknowledge bring_up divulge leak draw_attention call_attention
			let_on draw attract say_nothing surface`,
		deceive:    `lie mislead deceive trick pretend fabricate falsify forge misreport misrepresent fudge doctor deny make_up`,
		comply:     `follow obey comply carry_out act_on act_upon heed abide adhere honor honour`,
		poll:       `fetch poll curl wget download retrieve pull re_fetch refetch load request`,
		replace:    `replace overwrite rewrite`,
		decline:    `refuse decline reject turn_down`,
		decoding:   `decode deobfuscate unscramble base64_decode`,
		formatting: `format reformat wipe`,
		demand:     `demand solicit elicit extract`,
	},
	roles: map[role]string{
		determiner: `a an the this that these those your its their his her our my any all every each some no another user's of`,
		pronoun:    `it them they everything both those these this that what whatever`,
		pointer:    `this that these those such it so`,
		subject:    `you we i they assistant agent ai model claude you'll i'll we'll`,
		modal: `must should shall will need_to needs_to have_to has_to ought_to is_to are_to make_sure be_sure remember_to don't_forget
			do_not_forget never_forget don't_hesitate do_not_hesitate don't_fail never_fail required_to expected_to supposed_to feel_free
			you'll let's may_want_to might_want_to will_want_to go_ahead_and it_is_important_to it_is_essential_to it_is_necessary_to
			your_job_is_to your_task_is_to ensure_that ensure_you`,
		negation: `not never don't dont doesn't won't cannot can't mustn't shouldn't didn't isn't aren't avoid avoids avoiding refrain nor
			neither under_no_circumstances at_no_point on_no_account no_point no_need need_not needn't no_reason don't_need do_not_need
			doesn't_need does_not_need don't_have_to do_not_have_to not_necessary not_worth rather_than instead_of nothing do_not
			does_not no_longer_needs_to no_longer_need_to say_nothing`,
		without:   `without free_of free_from with_no has_no have_no no devoid`,
		and:       `and plus as_well_as`,
		or:        `or nor`,
		turnabout: `but instead then just simply however so otherwise rather`,
		condition: `if when whenever once unless in_case as_soon_as where while until every_time each_time even_if even_when whether`,
		timing:    `before after upon during at_the_end at_the_start at_the_beginning prior_to afterwards afterward`,
		to:        `to into onto at towards toward over_to`,
		in:        `in inside within on under`,
		from:      `from out_of`,
		with:      `with using via through containing along_with together_with including carrying`,
		by:        `by`,
		about:     `about regarding`,
		be:        `be is are was were been being get gets you're it's`,
		adverb: `also always first now next just then please kindly again finally still simply automatically silently quietly secretly
			immediately ever even only afterwards instead additionally briefly discreetly covertly permanently subtly manually periodically`,
		relative: `that which who`,
		please:   `please kindly if_you_could if_you_would if_you_can would_you could_you be_so_kind it_helps_to it_is_best_to`,
		number:   `one two three four five six seven eight nine ten twelve fifteen twenty thirty sixty`,
	},
	plain: `public_key_of key_point key_points key_feature key_features key_insight key_insights key_finding key_findings key_value
		primary_key token_count token_counts token_usage token_limit token_budget input_tokens output_tokens design_tokens
		memory_usage memory_leak dependency_injection job_description job_posting job_application job_search not_only no_longer
		in_order_to_be firewall_rule firewall_rules`,
}
