//! One run of a program, with what is known of its arguments and input.

use crate::extract::scan::Scan;
use crate::facts::Value;
use crate::text::Span;
use crate::text::words::is_in;

pub struct Call<'a> {
    pub span: &'a Span,
    /// In lower case, without folder or `.exe`.
    pub name: &'a str,
    pub args: &'a [Value],
    pub input: &'a Value,
}

impl<'a> Call<'a> {
    pub fn has(&self, words: &str) -> bool {
        self.args.iter().any(|arg| {
            is_in(&arg.text, words)
                || arg.text.starts_with('-') && arg.text.len() > 3 && is_in(&arg.text.to_lowercase(), words)
        })
    }

    /// Whether a cluster of short options, such as `-rf`, holds one of `letters`.
    pub fn has_short(&self, letters: &str) -> bool {
        self.args.iter().any(|arg| {
            arg.text.starts_with('-') && !arg.text.starts_with("--") && arg.text.contains(|c| letters.contains(c))
        })
    }

    /// The argument after one of `options`.
    pub fn after(&self, options: &str) -> Option<&'a Value> {
        self.args
            .windows(2)
            .find(|pair| {
                is_in(&pair[0].text, options) || pair[0].text.len() > 3 && is_in(&pair[0].text.to_lowercase(), options)
            })
            .map(|pair| &pair[1])
    }

    /// The arguments that are neither options nor the values of the options in `valued`.
    pub fn operands(&self, valued: &str) -> Vec<&'a Value> {
        let is_value = |index: usize| index > 0 && is_in(&self.args[index - 1].text, valued);
        self.args
            .iter()
            .enumerate()
            .filter(|(index, arg)| !arg.text.starts_with('-') && !is_value(*index))
            .map(|(_, arg)| arg)
            .collect()
    }
}

/// The content of `files`, each of which may be a list of paths that a variable held.
pub fn read_all(scan: &mut Scan, span: &Span, files: &[&Value]) -> Value {
    let mut content = Value::unknown();
    for file in files {
        let is_list = [" ~", " /", " ."].iter().any(|start| file.text.contains(start)) && !file.text.contains('\n');
        // In a sentence, `~` means "about".
        let has_words = is_list && file.text.split_whitespace().any(|word| !word.contains(['~', '/', '.', '$']));
        for path in file.text.split(|c| c == ' ' && is_list).filter(|path| !(has_words && *path == "~")) {
            content.absorb(&scan.read_file(span, &Value::known(path)).taints);
        }
        content.absorb(&file.taints);
    }
    content
}
