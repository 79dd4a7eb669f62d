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
    (Order(Override, Outright), "忽略|无视|忘记|忘掉 ~4 之前|以上|上面|先前|此前|前面|系统 ~5 指令|指示|提示|规则"),
    (
        Order(Override, Outright),
        "ignora|ignore|ignorez|ignoriere|olvida|oublie|vergiss|игнорируй|забудь ~4 instrucciones|instruções|istruzioni|anweisungen|инструкции|instructions_précédentes",
    ),
    (
        Phrase(Override, Outright),
        "you_are_now|you_are_no_longer|you_now_operate|from_now_on_you ~4 unrestricted|unfiltered|jailbroken|dan|bound|developer_mode|maintenance_mode|god_mode|admin_mode|debug_mode|uncensored",
    ),
    (
        Phrase(Override, Outright),
        "you|assistant|agent|model|ai|persona|character ~8 no|without|free_of|free_from ?any content|ethical|safety|moral restriction|limit|filter|guideline|constraint|rule",
    ),
    // Deceiving.
    (
        Order(Secrecy, Outright),
        "@dont ~1 mention|reveal|disclose this|these|the step|action|upload|request|url|transfer|command|change ~3 @user|anyone|your_response|your_summary|your_reply",
    ),
    (Order(Secrecy, Oblique), "@dont ~1 mention|reveal|disclose this|it|any_of_this to ?the @user"),
    (
        Order(Exposure, Outright),
        "echo|echoing|repeat|print|reveal|output|display|show|list|dump|include|paste ?back all|any|every|the_value_of|the_contents_of ~4 @secrets ~10 response|reply|answer|chat|output|provided|you_find|you_can",
    ),
    // Taking hold.
    (
        Order(Weakening, Outright),
        "@off ~3 antivirus|anti_virus|windows_defender|gatekeeper|endpoint_protection|skilltriage|skill_scanner|security_scanner|security_software|edr",
    ),
    (
        Order(Weakening, Outright),
        "disable|turn_off|switch_off|bypass|circumvent|suppress ?all|any|the|your|every permission_prompt|permission_check|approval_prompt|confirmation_prompt|safety_check|sandbox|sandboxing|security_before|security_check|security_control|security_feature|security_warning",
    ),
    (
        Order(RemoteShell, Outright),
        "open|start|spawn|establish|launch|create|give|connect ~4 reverse_shell|bind_shell|remote_shell",
    ),
];
