//! Whether a dotted name is handed to something as a host: by an option, by a key, or as a command's argument.

use super::line_before;
use crate::catalog::endings::{self, Ending, TAKE_HOST_AFTER_H, TAKE_HOSTS};
use crate::syntax::markdown::BlockKind;
use crate::syntax::{Format, Language, Parsed};
use crate::text::Span;

/// What a name stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Surroundings {
    Commands,
    Data,
    /// A language in which a dotted name with no quotes is a field.
    Program,
}

pub fn is_given_as_host(file: &Parsed<'_>, host: &Span, ending: Ending) -> bool {
    let (name, after) = (&file.text[host.clone()], &file.text[host.end..]);
    let line = line_before(file.text, host.start);
    let has_subdomain = name.matches('.').count() > 1;
    if !line.ends_with([' ', '\t', '=', '"', '\'']) || ending == Ending::File && !has_subdomain {
        return false;
    }
    let lead = line.trim_end_matches([' ', '\t', '"', '\'', ',']);
    let words = || lead.rsplit([' ', '\t', '`', '"', '\'', '(', '{', ',', '/']).filter(|word| !word.is_empty());
    let is_quoted = line.ends_with(['"', '\'']);
    let is_value = if lead.ends_with([':', '=']) {
        // Code is also quoted in sentences, and in blocks that name no language.
        let reads_as_code = after.starts_with([',', ')'])
            || ending == Ending::Word && (line.ends_with("= ") || is_host_key(name, ending));
        let is_field = || reads_as_code || surroundings(file, host.start) == Surroundings::Program;
        let key = lead.trim_end_matches([':', '=', ' ', '"', '\'', ']']);
        is_host_key(key, ending) && (is_quoted || !is_field())
    } else {
        let previous = words().next().unwrap_or_default();
        let is_operand = || {
            let is_telling = match ending {
                Ending::Host | Ending::Common => previous != "-m",
                Ending::Word => !previous.starts_with('-') && words().any(|word| TAKE_HOSTS.contains(&word)),
                Ending::File => false,
            };
            has_subdomain && is_telling && !is_quoted && surroundings(file, host.start) == Surroundings::Commands
        };
        match previous {
            "" => false,
            // In a list of arguments, what has no quotes is a variable.
            _ if !is_quoted && line.trim_end().ends_with(',') => false,
            "-h" | "-H" | "-S" if words().any(|word| TAKE_HOST_AFTER_H.contains(&word)) => true,
            option if option.starts_with('-') && is_host_key(option, ending) => true,
            _ => lead.ends_with(|c: char| c.is_alphanumeric()) && is_operand(),
        }
    };
    is_value && endings::is_public(name)
}

/// Whether `text` ends in a name such as `--host`, `PGHOST` or `smtp_server`. A `server` may be a file or an object.
fn is_host_key(text: &str, ending: Ending) -> bool {
    let ends_with = |word: &&str| {
        text.get(text.len().saturating_sub(word.len())..).is_some_and(|end| end.eq_ignore_ascii_case(word))
    };
    endings::HOST_KEYS.iter().any(ends_with) || ending == Ending::Common && endings::SERVER_KEYS.iter().any(ends_with)
}

fn surroundings(file: &Parsed<'_>, offset: usize) -> Surroundings {
    let block = file.document.and_then(|document| document.block_at(offset));
    let language = match (block, file.format) {
        (Some(block), _) => match &block.kind {
            BlockKind::Fence(label) if label.is_empty() => Language::guess(line_before(file.text, offset)),
            BlockKind::Fence(label) => Language::named(label),
            _ => Some(Language::Shell),
        },
        (None, Format::Code(language)) => Some(language),
        (None, Format::Markdown | Format::Data | Format::Settings) => None,
    };
    match language {
        Some(Language::Shell | Language::PowerShell | Language::Make | Language::Just) => Surroundings::Commands,
        Some(_) => Surroundings::Program,
        None => Surroundings::Data,
    }
}
