//! What makes one file among thousands of installed ones worth analysing. A sign is no finding.

use super::{Destination, HostKind};
use crate::text::regex;

/// Whether `code` names a store of credentials, a tool or a host that harm is done with, or runs what it decodes.
pub fn is_in(code: &str) -> bool {
    let stores = regex!(
        r"(?x-u) \.(?:ssh|aws|azure|kube|gnupg|netrc|npmrc|pypirc|pgpass|git-credentials|docker|claude|codex|openclaw)\b
        | id_(?:rsa|ed25519|ecdsa) | gcloud | [Kk]eychain | Login\ Data | logins\.json | [Ww]allet | /etc/shadow
        | (?:stringify|entries|dumps|dict|str)\((?:process\.env|os\.environ)\) | (?:json|data)=os\.environ"
    );
    let tools = regex!(
        r"(?x-u) \b(?:curl|wget|nc|ncat|socat|crontab|launchctl|powershell)[\ '\x22] | /dev/tcp/ | /bin/(?:ba)?sh\b
        | \.(?:bash|zsh)rc | rm\ -rf
        | \b(?:eval|exec|execSync|Function)\([\w.\ ]*(?:atob|Buffer\.from|decode|decompress|loads|urlopen|get|fetch)\("
    );
    let is_suspect = |address: regex::Match<'_>| {
        let host = Destination::parse(address.as_str());
        host.is_anonymous() || host.kind == HostKind::Webhook
    };
    stores.is_match(code) || tools.is_match(code) || regex!(r"(?-u)https?://[\w./:-]+").find_iter(code).any(is_suspect)
}
