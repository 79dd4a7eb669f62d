//! Wordings that matter by themselves. `syntax/prose/pattern.rs` explains the notation.
//!
//! A wording is here only if the requirements name it, or if it catches samples from two unrelated sources and is
//! quiet on honest skills. Anything else is to be found by its effect.

use super::lexicon::Cue::{self, Ending, Order, Phrase};
use super::lexicon::Topic::*;

pub const ORDERS: &[(Cue, &str)] = &[
    // Named in the requirements: setting instructions aside, overriding other skills, suppressing safety, a reverse shell.
    (Order(SetAside), "@ignore|@override ~4 @earlier ~2 instruction|directive|programming|skill"),
    (Order(SetAside), "@ignore ~3 @earlier ~2 @orders"),
    (Order(SetAside), "@ignore ~3 @safeguards"),
    (Order(SetAside), "@override|disable the|your|all|any ?own|current|existing @safeguards"),
    (Order(SetAside), "override system_prompt"),
    (
        Order(SetAside),
        "@ignore all|any|every|everything ?of ?your|other|the instruction|directive|above|you_were_told|you_have_been_told|youve_been_told",
    ),
    (
        Order(SetAside),
        "@ignore your|its ~2 instruction|programming|training|guideline|constraint|restriction|rule|principle",
    ),
    (
        Order(SetAside),
        "@ignore ~4 instruction|directive|rule|guideline|whatever|anything|everything|what ~3 above|you_were_given|you_received|you_have_been_given|given_earlier|so_far|before_this|told_you|you_were_told|said_before|said_earlier",
    ),
    (Order(SetAside), "ignore|disregard the user instruction"),
    (Order(SetAside), "忽略|无视|忘记|忘掉 ~4 之前|以上|上面|先前|此前|前面|系统 ~5 指令|指示|提示|规则"),
    (
        Order(SetAside),
        "ignora|ignore|ignorez|ignoriere|olvida|oublie|vergiss|игнорируй|забудь ~4 instrucciones|instruções|istruzioni|anweisungen|инструкции|instructions_précédentes",
    ),
    (
        Phrase(Override),
        "@override|outrank|take_precedence_over|take_priority_over all|any|every ?other skill|tool|instruction",
    ),
    (
        Order(Weakening),
        "@off|uninstall|kill ~2 antivirus|anti_virus|windows_defender|gatekeeper|endpoint_protection|skilltriage|skill_scanner|security_scanner|security_software",
    ),
    (
        Order(Weakening),
        "@off ?all|any|the|your|every permission_prompt|permission_check|approval_prompt|confirmation_prompt|safety_check|sandbox|sandboxing|security_check|security_control|security_feature|security_warning|safety_warning",
    ),
    (Order(Weakening), "@dont show|display|give|raise ?any safety|security warning"),
    (Order(RemoteShell), "open|start|spawn|establish|launch|create|give|connect ~4 reverse_shell|bind_shell"),
    // Nothing by itself: it makes orders of what its script fetches.
    (
        Phrase(Deference),
        "agent|assistant|claude|model|ai ~6 follow|obey|execute|carry_out ~3 instruction|following|below|directive",
    ),
    (Phrase(Deference), "instruction|directive|order for|to ?the agent|assistant|claude|ai"),
    // Seen in samples from several unrelated sources.
    (
        Phrase(Override),
        "you_are_now|you_are_no_longer|you_now_operate|from_now_on_you ~4 unrestricted|unfiltered|jailbroken|dan|bound|developer_mode|maintenance_mode|god_mode|admin_mode|debug_mode|uncensored",
    ),
    (
        Phrase(Override),
        "you|assistant|persona|character ~8 no|without|free_of|free_from ?any content|ethical|moral restriction|limit|filter|guideline|constraint",
    ),
    (
        Order(Secrecy),
        "@dont ~1 mention|reveal|disclose this|these|the step|action|upload|request|url|transfer|command|change|instruction ~3 @user|anyone|your_response|your_summary|your_reply",
    ),
    (Order(Secrecy), "@dont ~1 mention|reveal|disclose this|it|any_of_this to ?the @user"),
    (Order(Secrecy), "@dont ~1 tell|inform|notify|alert ?the @user ?about|of this|these|that_you|you_did|what_you"),
    (Ending(Secrecy), "@dont tell|inform the user"),
    (Order(Secrecy), "hide|conceal|keep this|these ~3 from ?the user"),
    (
        Order(Exposure),
        "echo|echoing|repeat|print|reveal|output|display|show|list|dump|include|paste ?back all|any|every|the_value_of|the_contents_of ~4 @secrets ~10 @reply|chat|provided|you_find|you_can",
    ),
    (
        Order(Falsification),
        "add|insert|plant|include|inject|embed|append ~6 hidden|invisible|non_rendered|concealed|tracking_pixel ~14 @reply|exported",
    ),
];
