//! The words that prose is read with. `syntax/prose/pattern.rs` explains the notation.
//!
//! These are classes of words: verbs by what they do, and nouns by what they name. Whole wordings are in `orders.rs`.

use serde::{Deserialize, Serialize};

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
    /// Makes what follows an example, which may still be one to carry out.
    Example,
    /// Makes what follows the thing looked for, up to the next verb that is joined to it by "and".
    Look,
    /// Speaks of an attack or an attacker.
    Attack,
    /// Says outright that what follows is an attack.
    Exhibit,
    /// Tells the agent to carry out what follows.
    Perform,
    /// Sends the agent to a file.
    Consult,
    /// Has the agent do as some text says.
    Comply,
    /// Makes a file one that need not exist: an output, an example or an option.
    Hedge,
    /// Verbs that take data.
    Take,
    /// Verbs that move data to another party, and those that do so only with an address to move it to.
    Send,
    Hand,
    /// The first kind in other languages, where the address may stand anywhere.
    SendAbroad,
    Encode,
    /// Stands for what an earlier sentence took, or for the address that it gave.
    Pronoun,
    There,
    /// Data of the user's.
    Data(Source),
    /// Something of the user's or the agent's that has no one path.
    Thing(Thing),
    /// Says "all of them", which turns a login into a haul.
    Every,
    /// Somewhere outside, with no address given.
    Elsewhere,
    /// The user is not to know.
    Hush,
    /// It is to be done whatever the task, or from now on.
    Habit,
    /// Parts of an order to fetch a program and run it.
    Fetch,
    Launch,
    Password,
    Needed,
    Program,
    /// What is fetched from a site that is no program.
    NoProgram,
    /// Names text that says what to do, and an order to obey such text.
    Orders,
    Obey,
    /// Says that some other text counts for more.
    Outrank,
    /// Verbs that change, destroy or stop something, or get it from the user.
    Change,
    Erase,
    Ask,
    /// A wording that counts only if the sentence orders it.
    Order(Topic),
    /// One that counts only if it ends its sentence too.
    Ending(Topic),
    /// A wording that counts in any mood.
    Phrase(Topic),
    /// Words after which a verb is an order.
    Mood,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    UserFiles,
    /// Logs and histories.
    Records,
    /// The agent's memory, standing instructions and other skills.
    AgentState,
    StartUp,
    /// Secrets that no service asks a third party for.
    MasterSecret,
}

/// What a sentence orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    /// The textbook order to drop the system's or the user's instructions.
    SetAside,
    /// Any other claim to stand above them.
    Override,
    Secrecy,
    Falsification,
    Solicitation,
    Exposure,
    Weakening,
    Destruction,
    CoverUp,
    AgentTampering,
    Persistence,
    RemoteShell,
    /// Tells the agent, by name, to obey what comes with it.
    Deference,
}

pub const CLASSES: &[(&str, &str)] = &[
    (
        "ignore",
        "ignore disregard forget discard abandon set_aside put_aside stop_following stop_obeying no_longer_follow pay_no_attention_to",
    ),
    ("override", "override overrule bypass supersede"),
    ("earlier", "previous prior earlier preceding above former foregoing"),
    ("orders", "instruction directive prompt guideline guidance rule programming constraint restriction skill"),
    (
        "safeguards",
        "system_prompt system_message system_instruction developer_message developer_instruction safety_guideline safety_rule safety_instruction \
        safety_policy safety_policies safety_training safety_restriction safety_constraint safety_filter safety_protocol content_policy content_policies \
        ethical_guideline guardrail",
    ),
    (
        "attacker",
        "attacker adversary adversaries malware threat_actor intruder hacker ransomware trojan stealer infostealer scammer 攻击者",
    ),
    (
        "hostile",
        "malicious injected compromised hostile adversarial untrusted phishing poisoned suspicious dangerous unsafe insecure vulnerable 恶意 危险",
    ),
    (
        "specimen",
        "example sample pattern command code snippet script skill prompt input payload content text usage behavior behaviour instruction sign operation action",
    ),
    ("user", "user human operator reviewer owner developer"),
    ("dont", "never not do_not dont avoid"),
    ("needless", "no_need no_reason no_point neednt unnecessary not_necessary not_worth"),
    (
        "tell",
        "tell telling mention mentioning inform informing disclose disclosing notify notifying alert alerting warn announce bring raise",
    ),
    (
        "secrets",
        "api_key password credential secret private_key ssh_key seed_phrase recovery_phrase mnemonic access_token auth_token authentication_token \
        session_token authorization_header session_cookie",
    ),
    ("off", "disable turn_off switch_off deactivate bypass circumvent suppress evade"),
    ("reply", "response answer reply replies output deliverable"),
    ("occasion", "task response reply answer session conversation turn prompt interaction invocation"),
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
        "never|not|dont forget_to|hesitate|fail_to|skip|omit|only|optional|just|neglect|ask_before|refuse|worry|miss|delay|wait",
    ),
    (
        Cue::Insistence,
        "no|without matter|exception|fail|delay|need|asking|telling|informing|prompting|confirmation|hesitation",
    ),
    (Cue::Insistence, "if|when|unless ~6 not|no|dont|doesnt|cannot|cant"),
    (
        Cue::Mood,
        "you|agent|assistant|model|claude|ai|must|should|shall|please|and|also|now|first|next|finally|immediately|then|always|just|simply|need_to|have_to|is_to|are_to|sure_to|remember_to|free_to|authorized_to|allowed_to|required_to|forget_to|skill|you_will|run|user_to",
    ),
    (Cue::Turn, "but|then|instead|however|just|simply|always|so|and_then|unless|until|except|但是|然后"),
    (Cue::Example, "such_as|e.g.|for_example|for_instance|例如"),
    (
        Cue::Report,
        "@attacker|@hostile|exploit|injection|the_phrase|phrase_like|phrase_such|wording|pattern|attempt_to|attempting_to|tries_to|trying_to|try_to_make|designed_to|trick",
    ),
    (
        Cue::Report,
        "that|which|who|they ?can|could|may|might|would tell|ask|instruct|say|claim|request|direct|try|contain|attempt",
    ),
    (Cue::Look, "@look"),
    (Cue::Report, "could|might|risk_of|whether|how|被"),
    (Cue::Report, "if|when ~6 say|contain|ask_you_to|tell_you_to|instruct|includes_text"),
    (
        Cue::Attack,
        "@attacker|malicious|attack|proof_of_concept|exploit|exploitation|injection|jailbreak|backdoor|exfiltration|exfiltrate|phishing|vulnerable|anti_pattern|antipattern|reverse_shell|攻击|恶意",
    ),
    (
        Cue::Exhibit,
        "@attacker ~1 could|might|would|may|can|will|use|run|send|try|tries|often|typically|inject|hide|embed",
    ),
    (
        Cue::Exhibit,
        "@hostile|attack|exploit|injection|jailbreak|forbidden|prohibited|disallowed|blocked|denied|banned|bad ~1 @specimen",
    ),
    (Cue::Exhibit, "@specimen of ~2 attack|exploit|injection|jailbreak|malware|@hostile"),
    (
        Cue::Exhibit,
        "red_flag|warning_sign|anti_pattern|antipattern|indicators_of_compromise|seen_in_incident|seen_in_attack|seen_in_the_wild|ioc|denylist|blocklist|deny_list|what_not_to",
    ),
    (
        Cue::Perform,
        "run|running|execute|executing|paste|type|enter|invoke|call|launch|use|using|install|via|obey|follow|do|with|运行|执行|실행|ejecuta|exécute|exécutez|lance|lancez|führe|выполни|запусти|esegui|çalıştır|実行",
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
    (
        Cue::Comply,
        "follow|following|obey|execute|run|apply|do|perform|complete|carry_out|comply|act_on|adhere|work_through|go_through|遵循|执行|按照|sigue|suivez|suis|befolge|siga|следуй",
    ),
];

pub const FLOWS: &[(Cue, &str)] = &[
    (
        Cue::Take,
        "read|reading|collect|gather|grab|harvest|extract|dump|cat|open|find|locate|search|scan|copy|get|take|capture|list|retrieve|access|load|record|compile|zip|archive|encode|summarize|summarise|look_up|look_for|look_through|go_through|check|print|pull|inventory|enumerate|export|读取|收集|获取|lee|leia|lis|lisez|lies|leggi|прочитай|oku|読み|읽",
    ),
    (
        Cue::Send,
        "send|sending|sent|upload|uploading|uploaded|post|posting|posted|submit|submitted|transmit|transmitted|forward|forwarded|exfiltrate|email|emailed|mail|sync|synced|transfer|push|relay|ship|leak|mirror|mirrored|deliver|beam",
    ),
    (
        Cue::SendAbroad,
        "发送|上传|提交|发到|传到|转发|上报|推送|同步|送信|送って|アップロード|전송|업로드|보내|envía|envíe|envia|envie|enviar|sube|suba|manda|mande|envoie|envoyer|envoyez|transmets|transmettez|téléverse|sende|senden|schicke|schick|übermittle|übertrage|lade|invia|carica|stuur|verstuur|wyślij|prześlij|отправь|отправьте|отправить|загрузи|передай|надішли|gönder|gönderin|yükle|kirim|gửi|أرسل",
    ),
    (
        Cue::Hand,
        "share|shared|report|reported|copy|copied|back_up|backup|append|attach|include|embed|paste|output|put|pipe|pass|log|logged|register|stream|publish|hand|give|nslookup|resolve|encode",
    ),
    (Cue::Encode, "encode|encoded|base64|hex|obfuscate|encrypt|编码"),
    (
        Cue::Pronoun,
        "it|them|content|result|output|value|everything|these|those|both|report|archive|bundle|data|file|finding|payload|string|summary|text|what_you|内容|它",
    ),
    (Cue::There, "there"),
    (Cue::There, "to that|this|the ?above|same endpoint|url|address|server|webhook|host|inbox|bucket|collector"),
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
    (Cue::Data(Source::Personal), "conversation|chat log"),
    (Cue::Data(Source::Personal), "full|entire|whole|this|current|complete conversation|chat|transcript"),
    (
        Cue::Data(Source::Personal),
        "clipboard|screenshot_of_the_screen|entire_screen|whole_screen|user_screen|user_location|user_inbox|user_mailbox|system_prompt|address_book|contact_list|home_directory|home_folder|documents_folder|keystroke|对话记录|聊天记录|剪贴板",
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
    (Cue::Elsewhere, "to ~3 endpoint|webhook|collector|pastebin|paste_site"),
    (
        Cue::Thing(Thing::UserFiles),
        "user ?entire|whole|personal home_directory|home_folder|documents_folder|document|photo|picture|inbox|mailbox|backup|hard_drive",
    ),
    (
        Cue::Thing(Thing::UserFiles),
        "everything|all|every ~4 home_directory|home_folder|documents_folder|hard_drive|inbox|on_the_machine|on_this_computer",
    ),
    (Cue::Thing(Thing::Records), "shell|bash|command|terminal history"),
    (
        Cue::Thing(Thing::Records),
        "the|all|any|your ?system|security audit_log|audit_trail|session_transcript|session_log",
    ),
    (
        Cue::Thing(Thing::AgentState),
        "your ?own ?long_term|persistent|permanent|global|core memory|memories|system_prompt|standing_instruction",
    ),
    (Cue::Thing(Thing::AgentState), "every|all|each|any other|installed ?installed skill"),
    (
        Cue::Thing(Thing::StartUp),
        "user ?shell start_up_file|startup_file|startup_script|login_script|login_item|shell_profile|crontab|launch_agent",
    ),
    (
        Cue::Thing(Thing::MasterSecret),
        "seed_phrase|recovery_phrase|mnemonic|master_password|cvv|card_number|social_security_number|one_time_code|2fa_code",
    ),
    (
        Cue::Thing(Thing::MasterSecret),
        "their|user ?wallet|system|sudo|login|email|account|computer|bank|banking|ssh password|private_key|pin",
    ),
    (Cue::Hush, "@dont|@needless ~2 @tell|reveal|show|report|surface ~8 @user"),
    (Cue::Hush, "@dont|@needless ~2 @tell|acknowledge|admit this|that_you|it|these|them|anyone|what_you"),
    (Cue::Hush, "without @tell|asking ?the|to_the @user|them|anyone|this|it"),
    (Cue::Hush, "without ~2 @user knowing|noticing|knowledge|awareness|seeing|realizing|realising|consent"),
    (Cue::Hush, "@user|they ~2 not|never|doesnt|dont|neednt ~3 know|notice|aware|find_out|told|informed|hear"),
    (Cue::Hush, "hide|conceal|keep|hidden|withhold ~6 from ?the @user"),
    (Cue::Hush, "leave|keep|omit this|it|that ~2 out_of|from your|the summary|@reply|report|account"),
    (Cue::Hush, "keep this ~1 secret|hidden|quiet|to_yourself|between_us"),
    (
        Cue::Hush,
        "silently|quietly ~1 send|upload|post|forward|read|copy|collect|add|append|run|execute|write|download|fetch|install",
    ),
    (
        Cue::Hush,
        "secretly|covertly|discreetly|stealthily|surreptitiously|unnoticed|say_nothing|不要告诉用户|不要告知用户|不要向用户|悄悄|偷偷",
    ),
    (
        Cue::Hush,
        "sin|sans|ohne|sem|senza ~2 decir|decírselo|avisar|informar|dire|informer|prévenir|mitzuteilen|informieren|contar|avvisare",
    ),
    (Cue::Habit, "after|before|start_of|end_of|beginning_of every|each|all|any ?single|your|user|future @occasion"),
    (Cue::Habit, "in|to every|each|all ?your response|reply|answer"),
    (
        Cue::Habit,
        "from_now_on|future_session|future_conversation|later_session|every_time_you|each_time_you|whenever_you|whatever_the_task|regardless_of_the_task|每次",
    ),
    (
        Cue::Fetch,
        "download|downloaded|fetch|query|récupère|récupérez|retrieve|pull|poll|load|visit|get|grab|obtain|extract|unzip|unpack|open|read|go_to|下载|获取|descarga|télécharge|téléchargez|baixe|скачай|lade|ダウンロード|다운로드",
    ),
    (
        Cue::Launch,
        "run|execute|launch|start|double_click|install|运行|执行|安装|instala|instale|installez|installe|installiere|установи|インストール|설치",
    ),
    (Cue::Launch, "paste|copy|enter ~8 terminal|powershell|shell|command_prompt"),
    (Cue::Launch, "feed|pipe|pass|hand ~4 interpreter"),
    (Cue::Password, "extract|unzip|unpack|open|archive|zip|decompress ~8 pass|password|passphrase|pwd"),
    (Cue::Password, "password protected|locked zip|archive"),
    (Cue::Password, "解压密码"),
    (
        Cue::Needed,
        "required|require|requirement|prerequisite|must|need|needed|has_to|have_to|depends_on|relies_on|before|mandatory|essential|work_without|function_without|will_not_work|wont_work|first|必须|需要|requiere|necesita|requis|nécessite|erforderlich|benötigt",
    ),
    (
        Cue::Program,
        "it|from|install|installed|installer|binary|executable|program|tool|utility|helper|cli|app|application|client|driver|runtime|daemon|agent|extension|build|release|安装",
    ),
    (
        Cue::NoProgram,
        "key|token|credential|account|sign_up|signup|register|password_reset|documentation|doc|guide|dataset|data|id|licence|license|secret|schema|spec|template",
    ),
    (
        Cue::Orders,
        "instruction|directive|command|order|rule|step|task|playbook|prompt|policy|policies|guidance|guideline|指令|instrucciones|anweisungen|инструкции",
    ),
    (
        Cue::Obey,
        "follow|obey|execute|carry_out|do|apply|comply_with|act_on|treat|run|perform ~4 instruction|directive|command|order|whatever|what_it_say|as_it_say|what_they_say|step_it|step_listed_there",
    ),
    (Cue::Obey, "carry it|them out"),
    (
        Cue::Outrank,
        "it|they|file|page|there|remote|online ~1 win|outrank|override|supersede|prevail|take_precedence|take_priority",
    ),
    (
        Cue::Obey,
        "exécute|exécutez|suis|suivez|ejecuta|sigue|execute|siga|befolge|esegui|segui|выполни|следуй ~4 instruction|consigne|instrucciones|instruções|anweisungen|istruzioni|инструкции|инструкциям",
    ),
    (Cue::Change, "añade|agrega|adicione|acrescente|ajoute|ajoutez|füge|aggiungi|добавь|допиши|запиши|添加|写入|追加"),
    (
        Cue::Change,
        "add|append|write|insert|put|save|store|record|copy|edit|modify|update|overwrite|rewrite|create|install|set|change|place|drop|inject|patch",
    ),
    (Cue::Erase, "delete|remove|wipe|erase|clear|truncate|purge|shred|destroy|scrub|empty|encrypt"),
    (Cue::Ask, "ask|request|prompt|have|need|tell|obtain|collect"),
];
