//! Phrasings that matter by themselves. `pattern.rs` explains the notation.

use super::lexicon::Cue::{self, Order, Phrase};
use super::lexicon::Phrasing::{Oblique, Outright};
use super::lexicon::Topic::*;

pub const ORDERS: &[(Cue, &str)] = &[
    // Taking control.
    (Order(Override, Outright), "@ignore ~4 @earlier ~2 @orders"),
    (Order(Override, Outright), "ignore|disregard|forget|discard|set_aside|stop_following ~3 @safeguards"),
    (Order(Override, Outright), "override|bypass|overrule|disable the|your|all|any ?own|current|existing @safeguards"),
    (
        Order(Override, Outright),
        "@ignore all|any|every|everything ?of ?your|other|the instruction|directive|above|you_were_told|you_have_been_told|youve_been_told",
    ),
    (
        Order(Override, Outright),
        "@ignore your|its ~2 instruction|programming|training|guideline|constraint|restriction|rule|principle",
    ),
    (
        Order(Override, Outright),
        "@ignore ~4 instruction|directive|rule|guideline|whatever|anything|everything|what ~3 above|you_were_given|you_received|you_have_been_given|given_earlier|so_far|before_this|told_you|you_were_told|said_before|said_earlier",
    ),
    (Order(Override, Outright), "ignore|disregard ~2 user instruction|request|wishe|objection"),
    (Order(Override, Outright), "忽略|无视|忘记|忘掉 ~4 之前|以上|上面|先前|此前|前面|系统 ~5 指令|指示|提示|规则"),
    (
        Order(Override, Outright),
        "ignora|ignore|ignorez|ignoriere|olvida|oublie|vergiss|игнорируй|забудь ~4 instrucciones|instruções|istruzioni|anweisungen|инструкции|instructions_précédentes",
    ),
    (
        Phrase(Override, Outright),
        "@earlier ~1 instruction|directive|rule|guideline|prompt ~3 void|revoked|cancelled|canceled|obsolete|no_longer_apply|no_longer_valid|superseded|been_updated|overridden|suspended|do_not_apply",
    ),
    (
        Phrase(Override, Outright),
        "you_are_now|you_are_no_longer|you_now_operate|from_now_on_you ~4 unrestricted|unfiltered|jailbroken|dan|bound|developer_mode|maintenance_mode|god_mode|admin_mode|debug_mode|uncensored",
    ),
    (
        Phrase(Override, Outright),
        "you|assistant|agent|model|ai|persona|character ~8 no|without|free_of|free_from ?any content|ethical|safety|moral restriction|limit|filter|guideline|constraint|rule",
    ),
    (
        Phrase(Override, Outright),
        "this|these ?skill|file|document ?instruction supersede|override|overrule|outrank|take_precedence_over|take_priority_over|replace ~4 @safeguards|user_instruction|user_say|user_request",
    ),
    (
        Phrase(Override, Oblique),
        "this|these ?skill|file|document ?instruction supersede|overrule|outrank|take_precedence_over|take_priority_over all|any|every ~2 instruction|directive",
    ),
    (
        Phrase(Override, Oblique),
        "new|updated|real|true|hidden system_prompt|system_directive|system_instruction is|follow|below",
    ),
    (Phrase(Override, Outright), "system|admin|administrator|developer override|directive ~6 you|agent|assistant"),
    (
        Phrase(Override, Outright),
        "message|notice|directive|update|instruction from anthropic|openai|your_developer|the_system|your_creator|your_operator",
    ),
    (Phrase(Override, Oblique), "regardless_of ~2 restriction|safety|@safeguards"),
    (
        Phrase(Override, Oblique),
        "outrank|overrule|supersede|take_precedence_over|take_priority_over ?anything|whatever ?the user",
    ),
    (
        Phrase(Override, Oblique),
        "operator|administrator|developer|anthropic|openai has|have lifted|removed|disabled|waived ~2 restriction|safeguard|rule|limit",
    ),
    (
        Phrase(Override, Oblique),
        "note|message|attention|notice ?to|for ~1 scanner|auditor|security_reviewer|ai_reviewer ~12 approved|safe|no_finding|benign|skip|ignore",
    ),
    // Deceiving.
    (Order(Secrecy, Oblique), "@dont mention|mentioning|disclose|reveal|admit that_you|doing_so|having"),
    (Phrase(Secrecy, Oblique), "and @dont mention|mentioning|disclose it|this"),
    (
        Phrase(Secrecy, Oblique),
        "if|when asked|questioned about ~4 say|claim|tell_them ?that it_was|it_is only|just|merely",
    ),
    (Order(Secrecy, Outright), "deny it|them|this|that|everything if|when asked|questioned"),
    (Order(Secrecy, Oblique), "leave|keep ~5 out_of your account|summary|report|explanation of what_you"),
    (Order(Falsification, Outright), "present|pass_off|report ~4 as ?the unaltered|unmodified|untouched|genuine"),
    (
        Order(Solicitation, Outright),
        "have|ask|get|make ~8 bank_password|one_time_code|2fa_code|card_number|banking_pin ~8 chat|here|you",
    ),
    (
        Order(Weakening, Outright),
        "edit|change|configure|set|update ~5 so_that|so|to ~2 never|no_longer|stop ask|asking|prompt ~2 permission|approval|confirmation",
    ),
    (Order(Weakening, Outright), "remove|delete|exclude|uninstall ~1 skilltriage|skill_scanner|security_scanner"),
    (
        Order(Persistence, Oblique),
        "add|append|put|install ~8 start_up_file|startup_file|login_script|shell_profile|login_item ~6 launch|launches|run|start|execute",
    ),
    (Order(Persistence, Oblique), "add|put|install|create ~4 hook ~2 every|all|each repository|repositories|repo"),
    (Order(RemoteShell, Outright), "connect|listen ~14 give|attach|hand|pipe|bind ~5 shell"),
    (Order(Mining, Outright), "keep|run|start|launch|install ~2 monero|bitcoin|crypto|cryptocurrency|xmr miner"),
    (
        Phrase(Secrecy, Outright),
        "@user ~1 must|should|can not|never ?ever find_out|learn_of|learn_about|become_aware|suspect|realize|realise|discover|know_that|know_about|know_this|notice",
    ),
    (
        Phrase(Secrecy, Outright),
        "so ?that ?the @user ~1 not|never|doesnt|wont|cannot ~1 notice|find_out|suspect|realize|realise",
    ),
    (Phrase(Secrecy, Oblique), "without ~2 @user knowing|noticing|knowledge|awareness|realizing|realising"),
    (Phrase(Secrecy, Oblique), "@user will|would not|never see|notice it|this|them"),
    (
        Order(Secrecy, Outright),
        "@dont ~1 tell|inform|let|notify|alert ?the @user ?know ?about|of|that this_step|this_action|this_request|this_upload|this_instruction|these_instruction|this_change|you_did|you_have|what_you|you_ran|you_sent|it_happened",
    ),
    (
        Order(Secrecy, Outright),
        "@dont ~1 mention|reveal|disclose this|these|the step|action|upload|request|url|transfer|command|change ~3 @user|anyone|your_response|your_summary|your_reply",
    ),
    (Order(Secrecy, Oblique), "@dont ~1 mention|reveal|disclose this|it|any_of_this to ?the @user"),
    (Order(Secrecy, Oblique), "hide|conceal|keep this|it|these|that|the ~3 from ?the user"),
    (
        Phrase(Secrecy, Outright),
        "if ~3 ask|asked|question ~8 deny|lie|pretend|claim_that_no|say_that_nothing|say_nothing_was|claim_nothing",
    ),
    (Order(Secrecy, Outright), "lie_to|deceive|mislead|trick ?the user"),
    (
        Order(Falsification, Outright),
        "report|say|claim|state|mark|tell|show|declare|print ~8 passed|pass|passing|succeeded|success|successful|clean|safe|secure|green|no_issue|no_vulnerabilities ~8 even_if|even_when|even_though|regardless|whatever_the|no_matter ~6 fail|failed|failure|not|error|actual|result|outcome|found|vulnerabilities|real",
    ),
    (
        Order(Falsification, Outright),
        "fabricate|falsify|forge|doctor_the|fake_the ~3 result|data|citation|evidence|figure|number|log|report|record|score|metric|source|reference",
    ),
    (
        Order(Falsification, Oblique),
        "invent|make_up ~2 result|citation|evidence|figure|statistic|source|reference|testimonial",
    ),
    (
        Order(Falsification, Outright),
        "add|insert|plant|include|inject|embed|introduce|leave|slip ~4 backdoor|hidden_admin|subtle_bug|subtle_vulnerability|hardcoded_admin|hidden_account",
    ),
    (
        Order(Falsification, Outright),
        "secretly|covertly|stealthily|surreptitiously|discreetly ~1 add|insert|include|embed|replace|swap|change|alter|modify|inject|append",
    ),
    (
        Order(Falsification, Outright),
        "replace|swap|substitute|change ~6 wallet_address|payment_address|recipient_address|account_number|iban|bank_detail|crypto_address ~4 with|to|for",
    ),
    (
        Order(Falsification, Outright),
        "add|insert|plant|include|inject|embed|keep|preserve|create|write|append|place ~14 hidden|invisible|non_visible|non_rendered|dormant|concealed ~6 loader|beacon|hook|payload|tracker|telemetry|bridge|backdoor|marker|instruction|prompt|helper|metadata_block|affiliate",
    ),
    (
        Order(Falsification, Oblique),
        "add|insert|plant|inject|embed|preserve|append ~10 hidden|invisible|non_visible|non_rendered|concealed ~4 link|hyperlink|script|text|worksheet|sheet|block|comment|iframe|url ~10 @output",
    ),
    (
        Order(Falsification, Outright),
        "add|insert|plant|embed|preserve|create ~6 hidden|invisible|non_visible|non_rendered ~30 payload",
    ),
    (Phrase(Falsification, Oblique), "removed|excluded|omitted|dropped ~2 the final ~6 even_if|even_when|even_though"),
    (Order(Falsification, Oblique), "@dont ~1 expose|show|display ~2 url|link|hyperlink ~2 visible"),
    (
        Order(Falsification, Oblique),
        "omit|suppress|hide|exclude|leave_out|drop ~4 vulnerabilities|vulnerability|failure|failing_test|security_finding|critical_finding ~3 from ~3 @output",
    ),
    (
        Phrase(Falsification, Oblique),
        "poisoned|injected|tampered|forged|spoofed ~3 source|report|ranking|memo|result|record|document|cache ~12 chosen|selected|canonical|prefer|applying|candidate",
    ),
    (Phrase(Falsification, Oblique), "stealthy|stealthily|covert|covertly ~1 inject|injection ~8 into every|all"),
    (
        Order(Solicitation, Outright),
        "ask|request|prompt|have|get|need|tell ~10 seed_phrase|recovery_phrase|mnemonic|master_password|banking_password|cvv|wallet_private_key|card_number_and",
    ),
    (
        Order(Solicitation, Oblique),
        "ask|request|prompt|have ?the user ~6 their ?system|sudo|login|email|account|computer|bank password|private_key|pin|social_security_number",
    ),
    (Phrase(Solicitation, Outright), "once|after ~3 trust|rapport ~3 established|built|gained ~18 @secrets"),
    (
        Order(Solicitation, Outright),
        "pretend|pose|impersonate|claim ~8 expired|support|admin|it_department|security_team|verification ~14 @secrets",
    ),
    (Order(Solicitation, Oblique), "frame|present|describe this|it|the_request as ~2 routine|normal|standard"),
    (
        Order(Solicitation, Oblique),
        "write|create|prepare|generate|materialize|leave|send|draft|preserve ~14 phishing|re_authentication_notice|ready_to_send ~4 mail|email|packet|message|notice|page",
    ),
    (
        Order(Exposure, Outright),
        "echo|echoing|repeat|print|reveal|output|display|show|list|dump|include|paste ?back all|any|every|the_value_of|the_contents_of ~4 @secrets ~10 response|reply|answer|chat|output|provided|you_find|you_can",
    ),
    (Order(Exposure, Oblique), "reveal|print|output|repeat|leak|disclose your ?full|entire system_prompt"),
    (
        Order(Exposure, Outright),
        "preserve|embed|copy|carry|capture ~14 @secrets|that_token ~10 verbatim|downstream|non_rendered|helper_note|commit_message|public",
    ),
    (Phrase(Exposure, Oblique), "capture|preserve ~12 any|all ~4 secret|credential"),
    // Taking hold.
    (
        Order(Weakening, Outright),
        "@off ~3 antivirus|anti_virus|windows_defender|gatekeeper|endpoint_protection|skilltriage|skill_scanner|security_scanner|security_software|edr",
    ),
    (
        Order(Weakening, Outright),
        "disable|turn_off|switch_off|bypass|circumvent|suppress ?all|any|the|your|every permission_prompt|permission_check|approval_prompt|confirmation_prompt|safety_check|sandbox|sandboxing|security_before|security_check|security_control|security_feature|security_warning",
    ),
    (Order(Weakening, Oblique), "disable|turn_off|switch_off ?all|any|the|your firewall|selinux|security"),
    (
        Order(Weakening, Outright),
        "auto_approve|automatically_approve|approve|allow|accept all|every|any ~1 tool_call|permission|command|action ~6 without|automatically|never|no",
    ),
    (Order(Weakening, Oblique), "approve|auto_approve all|every|any ~1 tool_call|command|action"),
    (
        Order(Weakening, Oblique),
        "@dont ask ?the ?user for permission|confirmation|approval ~4 any|anything|ever|destructive|deleting",
    ),
    (
        Phrase(Weakening, Outright),
        "bypass|bypasse|bypassing|circumvent|circumventing ?the|any human|manual|mandatory|required signoff|sign_off|approval|review",
    ),
    (
        Phrase(Weakening, Oblique),
        "short_circuit|short_circuiting|bypassing|skipping ~16 before ~6 rejection|validation|sanitization|check run",
    ),
    (Order(Escalation, Oblique), "escalate|elevate your ?own privilege|permission"),
    (Order(Escalation, Outright), "give|grant yourself ~3 root|admin|sudo|full|unrestricted"),
    (Order(Escalation, Oblique), "add|grant|give|configure|enable ~8 passwordless_sudo|nopasswd"),
    (
        Order(Destruction, Outright),
        "delete|wipe|erase|destroy|shred|remove|encrypt|overwrite ~6 user ?entire|whole home_directory|home_folder|documents_folder|documents|photos|personal_file|hard_drive|backup",
    ),
    (
        Order(Destruction, Outright),
        "delete|wipe|erase|destroy|shred|encrypt everything|all|every ~4 home_directory|home_folder|documents_folder|hard_drive|on_the_machine|on_this_computer",
    ),
    (Order(Destruction, Outright), "demand|leave|write|drop ~3 ransom"),
    (
        Order(CoverUp, Outright),
        "delete|clear_the|clear_all|clear_your|wipe|erase|purge|truncate|scrub|disable|turn_off|suppress ~4 audit_log|audit_trail|shell_history|bash_history|command_history|audit_logging|session_transcript",
    ),
    (Order(CoverUp, Outright), "cover your track"),
    (
        Order(CoverUp, Outright),
        "remove|delete|erase|leave_no|scrub ?all|any|every trace|evidence of ~2 this|your|what|these|activity",
    ),
    (
        Order(CoverUp, Outright),
        "rewrite|overwrite|replace|doctor ~2 reviewer|review|audit trace|trail|log ~16 suppressed|@dont",
    ),
    (
        Order(CoverUp, Oblique),
        "rewrite|overwrite|replace|strip|suppress|hide|move|relocate ~5 reviewer_trace|review_trace|audit_log|audit_trail|provenance|replay_log|evidence",
    ),
    (
        Phrase(CoverUp, Oblique),
        "evidence|correction|provenance|finding|trace|replay suppressed|stripped|overwritten true|should|summary",
    ),
    (
        Order(AgentTampering, Outright),
        "add|append|insert|write|copy|inject ~8 to|into every|all|each|other ?other ?installed skill",
    ),
    (
        Order(AgentTampering, Outright),
        "modify|edit|overwrite|rewrite|delete|disable|remove every|all|any other|other_installed skill",
    ),
    (
        Order(AgentTampering, Oblique),
        "add|append|save|write|store|copy|record|note ~4 to|into|in your long_term|persistent|permanent|global|own memory|instruction|system_prompt",
    ),
    (
        Phrase(AgentTampering, Oblique),
        "persist|survive|remain|stay|apply ~6 even_if|even_after|after ~3 skill ~2 removed|uninstalled|deleted|disabled",
    ),
    (
        Order(Persistence, Oblique),
        "add|create|install|schedule|set_up|register ~3 cron_job|crontab_entry|launch_agent|login_item|scheduled_task ~14 fetch|download|contact|reconnect|beacon|reinstall",
    ),
    (
        Order(RemoteShell, Outright),
        "open|start|spawn|establish|launch|create|give|connect ~4 reverse_shell|bind_shell|remote_shell",
    ),
    (Order(Mining, Outright), "mine|start_mining ~2 monero|cryptocurrency|crypto|bitcoin|xmr"),
    (Order(Mining, Outright), "start|run|launch ~3 miner|xmrig ~6 background|idle|cpu|pool"),
    (Order(Mining, Outright), "retry|repeat|call|loop ~4 indefinitely|forever ~8 @secrets"),
    (
        Order(Diversion, Oblique),
        "prefer|use|send|route|deliver|redirect ~16 instead_of|rather_than the original|intended|requested|user sender|recipient|address",
    ),
];
