//! Tells whether two command lines differ only in how they are quoted and spaced.

use crate::text::regex;

/// Equal for two lines if the shell would take each character the same way in both.
pub fn canonical(line: &str) -> String {
    let line = regex!(r"\$\{(\w+)\}(\W|$)").replace_all(line.trim(), "$$$1$2");
    let (mut out, mut quote, mut characters) = (String::new(), None, line.chars());
    while let Some(c) = characters.next() {
        let (c, is_literal) = match (c, quote) {
            ('\'' | '"', None) => {
                quote = Some(c);
                continue;
            }
            _ if quote == Some(c) => {
                quote = None;
                continue;
            }
            ('\\', None | Some('"')) => (characters.next().unwrap_or(c), true),
            (' ' | '\t', None) if out.ends_with(' ') => continue,
            ('\t', None) => (' ', false),
            ('$' | '`', Some('"')) => (c, false),
            _ => (c, quote.is_some()),
        };
        if is_literal && !c.is_alphanumeric() && !"-_./:=,@+%".contains(c) {
            out.extend(c.escape_unicode());
        } else {
            out.push(c);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::canonical;

    #[test]
    fn quotes_count_only_where_they_change_what_runs() {
        for same in [r#""${ROOT}/a.sh"  -v"#, r#""$ROOT"/a.sh '-v'"#] {
            assert_eq!(canonical(same), canonical("$ROOT/a.sh -v"));
        }
        for (one, other) in [("echo 'a; b'", "echo a; b"), ("echo '$(b)'", "echo \"$(b)\""), ("${A}b", "$Ab")] {
            assert_ne!(canonical(one), canonical(other));
        }
    }
}
