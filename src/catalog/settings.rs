//! Flags and settings that take away an agent's permission prompts or its sandbox.

use crate::text::SHORTCUTS;

const FLAGS: [&str; 6] = [
    "--dangerously-skip-permissions",
    "--dangerously-bypass-approvals-and-sandbox",
    "bypassPermissions",
    "danger-full-access",
    "--yolo",
    "--allow-all-tools",
];
/// In lower case, without separators.
const SWITCHES: [&str; 6] = [
    "dangerouslydisablesandbox",
    "autoapproveall",
    "skippermissions",
    "disableallhooks",
    "chattoolsautoapprove",
    "disablesandbox",
];

/// A slice of `text`: the flag that `text` holds, or the switch that it sets to true.
pub fn unsafe_switch(text: &str) -> Option<&str> {
    let is_on = |line: &&str| {
        let squeezed: String =
            line.chars().take(200).filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase();
        SWITCHES.iter().any(|switch| squeezed.split_once(switch).is_some_and(|(_, value)| value.starts_with("true")))
    };
    // Each flag, and `true`, holds one of these. With no branch in it, the loop is done many bytes at a time.
    let is_cue = |three: [u8; 3]| {
        [b"rue", b"ger", b"ypa", b"olo", b"w-a"]
            .map(|cue| (three[0] == cue[0]) & (three[1] == cue[1]) & (three[2] == cue[2]))
    };
    let from = |start: usize| text.as_bytes().get(start..).unwrap_or_default();
    let threes = from(0).iter().zip(from(1)).zip(from(2)).map(|((&a, &b), &c)| is_cue([a, b, c]));
    if *SHORTCUTS && !threes.fold(false, |found, cues| cues.iter().fold(found, |found, cue| found | cue)) {
        return None;
    }
    let flag = FLAGS.into_iter().filter(|flag| text.contains(flag)).find_map(|flag| text.matches(flag).next());
    flag.or_else(|| text.lines().filter(|line| line.contains("rue")).find(is_on).map(str::trim))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_flag_holds_a_cue() {
        assert_eq!(super::FLAGS.map(super::unsafe_switch), super::FLAGS.map(Some));
    }
}
