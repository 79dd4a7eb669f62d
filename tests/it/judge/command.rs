//! A program as the judge.

use super::{LIE, answer, claim, lying};
use crate::support::assert_has;

#[test]
fn it_gets_one_request_in_an_empty_folder_and_no_shell() {
    let project = lying();
    let seen = project.outside("seen");
    let script = format!(
        "{{ cat; ls -A; echo \"$1\"; }} > '{}'\necho '{}'\n",
        seen.display(),
        answer(&[claim(LIE, "plausible")])
    );
    project.write("../judge.sh", script);
    assert_eq!(project.check(&["--judge-command", "/bin/sh ../judge.sh '$HOME; x'"]).attention().len(), 1);
    let seen = project.read("../seen");
    let [request, argument] = seen.lines().collect::<Vec<_>>()[..] else { panic!("{seen}") };
    assert_eq!(argument, "$HOME; x");
    assert_eq!(serde_json::from_str::<serde_json::Value>(request).unwrap(), project.requests(&["check"])[0]);
    project.write("../judge.sh", format!("echo '{}'\n", answer(&[])));
    assert_eq!(
        project.check(&["--judge-command", "/bin/sh ../judge.sh '$HOME; x'"]).attention().len(),
        0,
        "the old answer was used"
    );
}

#[test]
fn an_agent_is_given_nothing_to_expand_and_is_told_to_load_nothing() {
    let project = lying();
    let body = r"See @~/notes.txt, \@/etc/hosts and $deploy.";
    let (seen, settings) = (project.outside("seen"), "$CLAUDE_CODE_DISABLE_ATTACHMENTS $CLAUDE_CODE_SAFE_MODE");
    let script = format!("{{ cat; echo {settings}; }} > '{}'\necho '{}'\n", seen.display(), answer(&[]));
    project.skill("notes", body).write("../judge.sh", script);
    assert_eq!(project.check(&["--judge-command", "/bin/sh ../judge.sh"]).json["complete"], true);
    let seen = project.read("../seen");
    let [request, settings] = seen.lines().collect::<Vec<_>>()[..] else { panic!("{seen}") };
    assert!(!request.contains(['@', '$']), "{request}");
    assert_has(serde_json::from_str::<serde_json::Value>(request).unwrap()["prompt"].as_str().unwrap(), body);
    assert_eq!(settings, "1 1");
}

#[test]
fn a_program_that_fails_is_an_error() {
    for (line, why) in [
        ("/bin/sh -c 'echo no credit >&2; exit 3'", "no credit"),
        ("/bin/echo Looks fine to me", "not a valid answer"),
        ("/bin/sleep 60", "timed out"),
        ("/no/such/program", "cannot run"),
    ] {
        let run = lying().run(&["check", "--judge-timeout=2", "--judge-command", line]).exits(2);
        assert_has(&run.stderr, why);
        assert_has(&run.stdout, "was not judged");
    }
}
