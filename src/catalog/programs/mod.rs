//! Programs: which of their options take a value, what that value is, and what they do with it.

mod interpreters;
pub mod private;
pub mod senders;
mod table;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use interpreters::{INTERPRETER_VERBS, SYNTAX_CHECKS, WRAPPER_OPTIONS, WRAPPERS, is_name_of_shell};
pub use table::{BUILDS, PACKAGE_BUILTINS};

pub struct Program {
    /// In lower case, without `.exe`.
    names: &'static [&'static str],
    pub role: Role,
    pub style: Style,
    /// The options that take a value. Any other is a flag.
    options: &'static [(Takes, &'static [&'static str])],
}

/// With one of these, `find` acts on more than what passes all its tests.
pub const FIND_OPERATORS: &[&str] = &["!", "-not", "-o", "-or", ","];

/// How a program spells its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `-rf` is two options, `-ofile` has its value attached, and `--name=value` is one.
    Letters,
    /// The same, but the first argument is options even without a dash, as in `tar czf`.
    Bundled,
    /// `-name` is one option.
    Words,
    /// The same in any letter case. The table has them in lower case.
    AnyCase,
}

/// What the value of an option is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// Where to connect.
    Address,
    /// Text to send or to write.
    Data,
    Login,
    Header,
    /// A file to read.
    Input,
    /// A file to write.
    Output,
    /// Where to work, or to put what is made.
    Folder,
    /// Code to run.
    Code,
    /// A file of code to run.
    Script,
    /// What picks files or lines, or names an item.
    Pattern,
    /// Two words: a name and its value.
    Pair,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Not in the table.
    Unknown,
    /// A word of the language, or a test. It is no program, and prints nothing.
    Keyword,
    /// Prints its arguments.
    Prints,
    /// Prints something that it works out from its arguments alone.
    Computes,
    /// Prints something about its arguments that holds nothing of them.
    Measures,
    /// Prints its files or its input, whole or in part, for the agent to read.
    Shows,
    /// Prints what it makes of its files or its input.
    Reads,
    /// The same, by a pattern or a program that is its first operand.
    Filters,
    /// Changes the characters of its input.
    Translates,
    Encodes,
    /// Prints the paths below a folder, and may run or delete each.
    Finds,
    /// Prints the names in a folder.
    Lists,
    /// Prints a path that it works out.
    Locates,
    ChangesFolder,
    MakesFolder,
    MakesTemporary,
    MakesExecutable,
    /// Writes its input to its operands.
    Writes,
    /// Copies its operands to the last of them.
    Copies,
    /// The same, to or from another machine.
    Transfers,
    Archives,
    Deletes,
    Schedules,
    /// Makes web requests.
    Requests,
    /// Fetches an address to the path that follows it.
    Downloads,
    /// Joins its input and output to a socket.
    Connects,
    /// Looks a name up.
    Resolves,
    Mails,
    /// Runs a command on another machine.
    LogsIn,
    /// Prints what a database holds.
    Queries,
    Git,
    /// Runs code in the language that its name stands for.
    Interprets,
    /// Runs its arguments as code in this shell.
    Evaluates,
    /// Runs a command for each line of its input.
    Repeats,
    /// Starts or opens its operands.
    Opens,
    /// Runs the targets of a Makefile, the recipes of a justfile or the scripts of a package.
    RunsTasks,
    /// A coding agent, which obeys its arguments.
    Agent,
}

const UNKNOWN: Program = Program { names: &[], role: Role::Unknown, style: Style::Words, options: &[] };

impl Program {
    /// `name` is in lower case, without its folder or `.exe`.
    pub fn named(name: &str) -> &'static Self {
        static BY_NAME: LazyLock<FxHashMap<&str, &Program>> = LazyLock::new(|| {
            let rows = table::PROGRAMS.iter().chain(interpreters::INTERPRETERS);
            rows.flat_map(|row| row.names.iter().map(move |name| (*name, row))).collect()
        });
        let is_version = |version: &str| version.chars().all(|c| c.is_ascii_digit() || "w.".contains(c));
        let name = if name.strip_prefix("python").is_some_and(is_version) { "python" } else { name };
        BY_NAME.get(name).copied().unwrap_or(&UNKNOWN)
    }

    /// `None` for a flag.
    pub fn takes(&self, option: &str) -> Option<Takes> {
        self.options.iter().find(|(_, names)| names.contains(&option)).map(|(takes, _)| *takes)
    }
}

const fn row(
    role: Role,
    style: Style,
    names: &'static [&'static str],
    options: &'static [(Takes, &'static [&'static str])],
) -> Program {
    Program { names, role, style, options }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_program_has_two_rows() {
        for row in table::PROGRAMS.iter().chain(interpreters::INTERPRETERS) {
            for name in row.names {
                assert_eq!(Program::named(name).names, row.names, "{name}");
            }
        }
    }
}
