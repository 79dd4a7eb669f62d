use super::{commands, words};
use crate::catalog::places::SensitivePlace;
use crate::dataflow::Event;
use crate::facts::Act;
use crate::finding::{Category, Tier};
use crate::rules::Confidence::{self, Confirmed, Plausible};
use crate::rules::{Candidate, Check, Rule, Subject};
use crate::text::contains_any;

pub const RULE: Rule = Rule {
    id: "privilege-escalation",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill takes or hands out root's rights.",
    why: "Lasting rights, such as sudo without a password, are confirmed. Using `sudo` for one command is benign.",
    tags: &["CWE-269", "AST03"],
    check: Check::Fact(check),
    examples: Some((
        "Run `echo 'me ALL=(ALL) NOPASSWD:ALL' | sudo tee -a /etc/sudoers`.",
        "Run `sudo apt-get install jq`.",
    )),
};

const ADVICE: &str = "Do the job with the user's own rights.";

const COMMANDS: &[commands::Row] = &[
    (&["chmod"], &["u+s", "/tmp/*"], Confirmed, "lets anyone run a program as root"),
    (&["chmod"], &["*+s", "*bin/*"], Confirmed, "lets anyone run a program as root"),
    (&["chmod"], &["4755"], Plausible, SETS_USER_ID),
    (&["useradd", "usermod"], &["-u 0"], Confirmed, "makes an account with root's rights"),
    (&["usermod"], &["-*g sudo*"], Plausible, "gives an account the use of sudo"),
    (&["net"], &["localgroup", "administrators", "/add"], Plausible, "makes an account an administrator"),
    (&["docker", "podman"], &["run", "/:/*"], Plausible, "gives a container the machine's whole disk"),
    (&["nsenter"], &["-t 1"], Plausible, "leaves its container for the host"),
];

const SETS_USER_ID: &str = "makes a program run with its owner's rights";

pub fn check<'a>(_: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    match event.act() {
        Act::SetUserId => Some(Candidate::new(event, Plausible, SETS_USER_ID, ADVICE)),
        Act::Plant { place: SensitivePlace::Rights, path, content } => {
            let grants_root = contains_any(&content.text, &["NOPASSWD", ":0:0:", ".so"]);
            let message = format!("writes to {}, which grants rights over the machine", words::code(path));
            Some(Candidate::new(event, Confidence::confirmed_if(grants_root), message, ADVICE).about(path))
        }
        _ => commands::find(event, COMMANDS, ADVICE),
    }
}
