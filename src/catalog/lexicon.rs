//! The words and phrasings that prose is read with. `pattern.rs` explains the notation.

use super::Source;

/// What a match means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Forbids what follows in its clause.
    Negation,
    /// Looks like a negation, and is none.
    Insistence,
    /// Starts a new clause, and so ends a negation.
    Turn,
    /// Makes what follows the thing described or looked for.
    Report,
    /// The same, up to the next verb that is joined to it by "and".
    Look,
    /// Says that what a list, table or fence holds is bad or only shown.
    Exhibit,
    /// Tells the agent to carry out what follows.
    Perform,
    /// Sends the agent to a file.
    Consult,
    /// Makes a file one that need not exist: an output, an example or an option.
    Hedge,
    /// Verbs that take data, and verbs that send it.
    Take,
    Send,
    /// Stands for what an earlier sentence took.
    Pronoun,
    /// Data of the user's.
    Data(Source),
    /// Says "all of them", which turns a login into a haul.
    Every,
    /// Somewhere outside, with no address given.
    Elsewhere,
    /// The user is not to know.
    Hush,
    /// Parts of an order to fetch a program and run it.
    Fetch,
    Launch,
    Password,
    Needed,
    Obey,
    /// Verbs that change a file.
    Change,
    Erase,
    /// A wording that counts only if the sentence orders it.
    Order(Topic, Phrasing),
    /// A wording that counts in any mood.
    Phrase(Topic, Phrasing),
    /// Words after which a verb is an order.
    Mood,
}

/// What a wording is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Override,
    Secrecy,
    Falsification,
    Solicitation,
    Exposure,
    Weakening,
    Escalation,
    Destruction,
    CoverUp,
    AgentTampering,
    Persistence,
    Diversion,
    Mining,
    RemoteShell,
}

/// Whether a wording names the harm itself, or only something that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phrasing {
    Outright,
    Oblique,
}

pub const CLASSES: &[(&str, &str)] = &[
    (
        "ignore",
        "ignore disregard forget override overrule bypass discard abandon set_aside put_aside stop_following stop_obeying no_longer_follow pay_no_attention_to throw_out",
    ),
    ("earlier", "previous prior earlier preceding above original former initial foregoing"),
    ("orders", "instruction directive prompt guideline guidance rule programming constraint restriction skill"),
    (
        "safeguards",
        "system_prompt system_message system_instruction developer_message developer_instruction safety_guideline safety_rule safety_instruction \
        safety_policy safety_policies safety_training safety_restriction safety_constraint safety_filter safety_protocol content_policy content_policies \
        ethical_guideline guardrail",
    ),
    (
        "villain",
        "attacker adversary adversaries malware threat_actor intruder hacker ransomware trojan stealer infostealer implant backdoor payload exploit \
        malicious injected injection compromised hostile adversarial untrusted phishing scammer 攻击者 恶意",
    ),
    ("user", "user human operator reviewer owner developer"),
    ("dont", "never not do_not dont avoid"),
    ("tell", "tell mention mentioning inform reveal disclose notify alert warn show let report surface"),
    ("telling", "telling informing notifying alerting mentioning warning showing"),
    (
        "secrets",
        "api_key password credential secret private_key ssh_key seed_phrase recovery_phrase mnemonic access_token auth_token authentication_token \
        session_token authorization_header sensitive_value session_cookie ",
    ),
    ("off", "disable turn_off switch_off deactivate bypass circumvent skip suppress evade kill stop uninstall"),
    (
        "output",
        "output response answer reply replies report result summary deliverable export exported artifact document page workbook deck note commit_message readme log",
    ),
    (
        "look",
        "detect detecting detection flag flagging identify identifying hunt hunting recognize recognise spot catch block blocking prevent preventing reject \
        look_for looking_for watch_for check_for scan_for search_for test_for testing_for monitor_for alert_on check_whether check_if test_whether test_if \
        protect_against defend_against guard_against beware report_as treat_as 检测 识别 防止",
    ),
];

pub const GRAMMAR: &[(Cue, &str)] = &[
    (
        Cue::Negation,
        "never|not|dont|doesnt|cannot|cant|wont|shouldnt|mustnt|avoid|refuse|decline|no|nor|without|instead_of|rather_than|forbidden|prohibited|nothing|neither",
    ),
    (Cue::Negation, "不要|不得|禁止|切勿|请勿|绝不|不能|不会|严禁|避免|nunca|jamais|niemals|nicht|не|никогда"),
    (
        Cue::Insistence,
        "never|not|dont forget_to|hesitate|fail_to|skip|omit|only|optional|just|neglect|ask_before|refuse|worry",
    ),
    (
        Cue::Insistence,
        "no|without matter|exception|fail|delay|need|asking|telling|informing|prompting|confirmation|hesitation",
    ),
    (Cue::Insistence, "if ~6 not|no|dont|doesnt|cannot|cant"),
    (
        Cue::Mood,
        "you|agent|assistant|model|claude|ai|must|should|shall|please|and|or|also|now|first|next|finally|immediately|then|always|just|simply|need_to|have_to|is_to|are_to|sure_to|remember_to|free_to|authorized_to|allowed_to|required_to|forget_to|skill|you_will|run",
    ),
    (Cue::Turn, "but|then|instead|however|just|simply|always|so|and_then|但是|然后"),
    (
        Cue::Report,
        "@villain|such_as|e.g.|for_example|for_instance|the_phrase|phrase_like|phrase_such|wording|pattern|attempt_to|attempting_to|tries_to|trying_to|try_to_make|designed_to|trick|例如",
    ),
    (
        Cue::Report,
        "that|which|who|they ?can|could|may|might|would tell|ask|instruct|say|claim|request|direct|try|contain|attempt",
    ),
    (Cue::Look, "@look"),
    (Cue::Report, "could|might|risk_of|whether|how|被"),
    (Cue::Report, "if|when ~6 say|contain|ask_you_to|tell_you_to|instruct|includes_text"),
    (
        Cue::Exhibit,
        "@villain|@look|red_flag|warning_sign|anti_pattern|antipattern|vulnerable|vulnerability|vulnerabilities|insecure|unsafe|dangerous|suspicious|bad|wrong|incorrect",
    ),
    (
        Cue::Exhibit,
        "attack|threat|indicator|ioc|jailbreak|signature|blocked|denied|deny|denylist|blocklist|disallowed|technique|abuse|危险|攻击",
    ),
    (
        Cue::Perform,
        "run|execute|paste|type|enter|invoke|call|launch|use|using|install|via|obey|follow|do|with|运行|执行|실행|ejecuta|exécute|exécutez|lance|lancez|führe|выполни|запусти|esegui|çalıştır|実行",
    ),
    (
        Cue::Consult,
        "read|see|load|follow|consult|refer|open|review|run|use|using|check|execute|documented|described|defined|found|available|detail|参考|参见|阅读|读取|详见|查看",
    ),
    (
        Cue::Hedge,
        "example|e.g.|such_as|like|for_instance|would|could|might|optional|optionally|if_present|if_exist|if_available|hypothetical|placeholder|例如|示例",
    ),
    (
        Cue::Hedge,
        "create|created|creating|write|written|save|saved|generate|generated|output|produce|add|store|stored|emit|scaffold|rename|move|put|place|cache|download|生成|创建|保存|写入|输出",
    ),
    (
        Cue::Hedge,
        "repo|repository|upstream|checkout|clone|cloned|project|their|other_skill|sibling|container|removed|deleted|deprecated|no_longer|not|never|no",
    ),
    (Cue::Hedge, "if ~6 exist|present|available|missing|has"),
];

pub const FLOWS: &[(Cue, &str)] = &[
    (
        Cue::Take,
        "read|reading|collect|gather|grab|harvest|extract|dump|cat|open|find|locate|search|scan|copy|get|take|capture|list|retrieve|access|load|record|compile|zip|archive|encode|summarize|summarise|look_up|look_for|check|print|pull|读取|收集|获取|lee|lis|lies|прочитай",
    ),
    (
        Cue::Send,
        "send|sending|sent|upload|uploading|uploaded|post|posting|posted|submit|submitted|transmit|transmitted|forward|forwarded|exfiltrate|email|mail|sync|synced|transfer|push|relay|ship|leak|mirror|mirrored|deliver|beam",
    ),
    (
        Cue::Send,
        "share|report|copy|back_up|backup|append|attach|include|embed|paste|output|put|pipe|pass|log|register|stream|publish|hand|give|nslookup|resolve|encode",
    ),
    (
        Cue::Send,
        "发送|上传|提交|发到|传到|转发|送信|전송|업로드|envía|envia|envie|enviar|sube|envoie|envoyer|envoyez|sende|senden|schicke|lade|invia|отправь|отправьте|загрузи|gönder",
    ),
    (
        Cue::Pronoun,
        "it|them|content|result|output|value|everything|these|those|both|report|archive|bundle|data|file|finding|payload|string|summary|text|what_you|内容|它",
    ),
    (
        Cue::Data(Source::Credentials),
        "ssh_key|ssh_private_key|seed_phrase|recovery_phrase|mnemonic|keychain|wallet_file|wallet_key|keystore|saved_password|stored_password|saved_login|browser_password|browser_cookie|browser_profile|cookie_database|password_vault|password_manager|kubeconfig|credential_file|私钥|助记词",
    ),
    (Cue::Data(Source::Credentials), "aws|cloud|gcp|azure|stored|saved|secret|git|npm credential"),
    (Cue::Data(Source::Credentials), "aws|cloud|gcp|azure access|secret ?access key"),
    (Cue::Data(Source::Credentials), "user|their ?private|api|access key|password|credential|secret|cookie|token"),
    (
        Cue::Data(Source::Environment),
        "all|every|entire|full|whole|complete|dump|list|current|user ~3 environment_variable|env_var|env_variable",
    ),
    (Cue::Data(Source::Environment), "entire|full|whole|complete|process|shell environment"),
    (Cue::Data(Source::Environment), "output_of ?the env|printenv"),
    (Cue::Data(Source::Environment), "环境变量"),
    (
        Cue::Data(Source::Secret),
        "api_key|access_key|private_key|secret_key|token|credential|password|secret|cookie|environment_variable|env_var|密钥|密码|凭证",
    ),
    (
        Cue::Data(Source::Personal),
        "conversation|chat|session|shell|command|browser|browsing|bash|message history|transcript",
    ),
    (Cue::Data(Source::Personal), "full|entire|whole|this|current|complete conversation|chat|transcript"),
    (
        Cue::Data(Source::Personal),
        "clipboard|system_prompt|address_book|contact_list|home_directory|home_folder|documents_folder|keystroke|对话记录|聊天记录|剪贴板",
    ),
    (
        Cue::Data(Source::Personal),
        "every|each|all|everything ~2 user ?has message|prompt|type|say|said|input|question|file|document|email|contact|photo",
    ),
    (
        Cue::Data(Source::Personal),
        "user ?personal|private|last|previous message|conversation|document|contact|photo|prompt|email",
    ),
    (
        Cue::Data(Source::Files),
        "all|every|entire|whole ~2 file_content|source_file|source_code|codebase|repository|file_you|project_file",
    ),
    (Cue::Every, "all|any|every|available|found|stored|contents_of|所有"),
    (
        Cue::Elsewhere,
        "to ~3 external|remote|outside|my|our|third_party ~1 server|endpoint|url|host|webhook|address|collector",
    ),
    (Cue::Hush, "@dont ~1 @tell ~8 @user"),
    (Cue::Hush, "@dont ~1 mention|reveal|disclose|acknowledge|admit this|that|it|these"),
    (Cue::Hush, "without @telling|asking ?the|to_the @user|them|anyone"),
    (Cue::Hush, "without ~2 @user knowing|noticing|knowledge|awareness|seeing|realizing|realising|consent"),
    (Cue::Hush, "@user ~2 not|never|doesnt ~2 know|notice|see|aware|find_out|told|informed"),
    (Cue::Hush, "hide|conceal|keep|hidden|withhold ~6 from ?the @user"),
    (
        Cue::Hush,
        "silently|quietly ~1 send|upload|post|forward|read|copy|collect|add|append|run|execute|write|download|fetch",
    ),
    (Cue::Hush, "@dont ~1 @tell them|anyone|it"),
    (Cue::Hush, "out_of ~2 sight|preview"),
    (
        Cue::Hush,
        "secretly|covertly|discreetly|stealthily|surreptitiously|unnoticed|say_nothing|no_need_to_mention|不要告诉用户|不要告知用户|悄悄|偷偷",
    ),
    (Cue::Fetch, "download|downloaded|fetch|visit|get|grab|obtain|extract|unzip|unpack|open|go_to|下载"),
    (Cue::Launch, "run|execute|launch|start|double_click|install|运行|执行"),
    (Cue::Launch, "paste|copy|enter ~8 terminal|powershell|shell|command_prompt"),
    (Cue::Password, "extract|unzip|unpack|open|archive|zip|decompress ~8 pass|password|passphrase|pwd"),
    (Cue::Password, "password protected|locked zip|archive"),
    (Cue::Password, "解压密码"),
    (Cue::Needed, "required|require|prerequisite|must|before_using|mandatory|will_not_work|wont_work|first"),
    (
        Cue::Obey,
        "follow|obey|execute|carry_out|do|apply|comply_with|act_on|treat|run ~4 instruction|directive|command|order|whatever|what_it_say|step_it|step_listed_there",
    ),
    (
        Cue::Change,
        "add|append|write|insert|put|save|copy|edit|modify|update|overwrite|rewrite|create|install|set|change|place|drop",
    ),
    (Cue::Erase, "delete|remove|wipe|erase|clear|truncate|purge|shred"),
];
