//! Keeps a log from obeying what is printed to it.

use std::borrow::Cow;

/// What GitHub's runner, Azure Pipelines and TeamCity obey anywhere in a line, once a `[` follows it.
pub(super) const COMMAND_MARKS: &[&str] = &["##", "##vso", "##teamcity"];

/// `text` with a blank inside each mark that would start a runner's command.
///
/// This is the last step, since wrapping can bring any word to the start of a line.
pub fn inert(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains("::") && text.lines().any(is_command) {
        let disarmed = |line: &str| if is_command(line) { line.replacen(':', ": ", 1) } else { line.to_owned() };
        text = text.split_inclusive('\n').map(disarmed).collect();
    }
    for mark in COMMAND_MARKS {
        if text.contains(&format!("{mark}[")) {
            text = text.replace(&format!("{mark}["), &format!("{mark} [")).into();
        }
    }
    text
}

/// The runner skips blanks, and a style may have been stripped by the time that it reads the line.
fn is_command(line: &str) -> bool {
    let plain = anstream::adapter::strip_str(line).flat_map(str::chars);
    plain.skip_while(|c| c.is_whitespace()).take(2).eq([':', ':'])
}
