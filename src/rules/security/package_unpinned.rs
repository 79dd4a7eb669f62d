use indoc::indoc;

use crate::catalog::packages;
use crate::facts::{Act, Command, Trigger};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "package-unpinned",
    category: Category::Security,
    tier: Tier::Could,
    summary: "A hook, helper or server runs whichever version of a package is the newest.",
    why: "A release that nobody here reviewed then runs unasked. Most servers are set up that way, so it is a COULD. \
          In a comparison, a command that is new or loses its pin is a SHOULD of `capability-gain`.",
    tags: &["CWE-829", "AST02"],
    check: Check::Unit(check),
    examples: Some((
        indoc! {r#"
            -- .mcp.json
            {"mcpServers": {"docs": {"command": "npx", "args": ["-y", "docs-server@latest"]}}}"#},
        indoc! {r#"
            -- .mcp.json
            {"mcpServers": {"docs": {"command": "npx", "args": ["-y", "docs-server@2.4.1"]}}}"#},
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for event in &subject.flows.events {
        if let (Act::Run(command), Some(Trigger::Hook | Trigger::Server | Trigger::Helper)) =
            (event.act(), event.fact.context.unasked)
            && let Some(package) = fetched(command)
            && !package.rsplit(['@', '=', '#']).next().is_some_and(packages::is_exact)
        {
            let message = format!("runs whichever version of `{package}` is the newest");
            out.push(
                Draft::new(Tier::Could, event.file, event.fact.span.clone(), message, "Name an exact version.")
                    .key(package),
            );
        }
    }
}

/// The package that a command downloads in order to run it.
fn fetched(command: &Command) -> Option<&str> {
    let is_runner = command.is(&["npx", "bunx", "uvx", "pnpx"])
        || command.is(&["pnpm", "yarn"]) && command.has(&["dlx"])
        || command.is(&["pipx"]) && command.has(&["run"]);
    let mut operands =
        command.args.iter().filter(|arg| !arg.starts_with('-') && !matches!(arg.as_str(), "dlx" | "run"));
    let package = operands.next().filter(|_| is_runner && !command.has(&["--no-install", "--offline"]))?;
    (!package.starts_with(['.', '/', '$']) && !package.starts_with(|c: char| c.is_ascii_digit())).then_some(package)
}
