//! Writes the tables of docs/files.md from the clients' table.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::agent_files::{Base, Form, Pattern, patterns};
use super::clients::{CLIENTS, Client};

const MARK: &str = "<!-- The rest is generated from src/catalog/clients. -->\n";

fn title(form: Form) -> &'static str {
    match form {
        Form::Manifest => "Plugin manifests",
        Form::Marketplace => "Marketplaces",
        Form::Settings => "Settings",
        Form::Hooks => "Hooks",
        Form::Servers => "MCP servers",
        Form::Setup => "Other set-up",
        Form::Instructions => "Instructions",
        Form::Rule => "Rules",
        Form::Style => "Output styles",
        Form::Notes => "Instructions for one job",
        Form::Command => "Commands and prompts",
        Form::Subagent => "Subagents",
        Form::Workflow => "Workflows that run an agent",
        Form::Extension => "Code that it loads",
        Form::Program => "Programs",
        Form::Script => "Hooks' scripts",
    }
}

fn table(client: &Client) -> String {
    let mut out = format!(
        "\n## {}{}\n\n| | In a project | In a plugin | In its own folder | Loose |\n|---|---|---|---|---|\n",
        client.name,
        if client.is_confirmed { "" } else { " ‡" }
    );
    let code = |path: &str| format!("`{path}`");
    let skills: Vec<String> = client.project_folders.iter().map(|folder| code(folder)).collect();
    if !skills.is_empty() {
        writeln!(out, "| Skills | {} | | | |", skills.join(", ")).unwrap();
    }
    for form in &client.rows().map(|(form, ..)| form).collect::<BTreeSet<_>>() {
        let cell = |base: Base| {
            let all = patterns().iter().filter(|it| (it.client, it.form, it.base) == (client.id, *form, base));
            let mark = |it: &Pattern| if client.is_confirmed && !it.is_confirmed { " ‡" } else { "" };
            let shown = |it: &Pattern| code(it.path) + if it.cues.is_empty() { mark(it) } else { " †" };
            all.map(shown).collect::<Vec<_>>().join(", ")
        };
        writeln!(
            out,
            "| {} | {} |",
            title(*form),
            [Base::Project, Base::Plugin, Base::Home, Base::Loose].map(cell).join(" | ")
        )
        .unwrap();
    }
    if !client.homes.is_empty() {
        let homes: Vec<String> = client.homes.iter().map(|home| code(&format!("~/{home}"))).collect();
        writeln!(out, "\nIts own folder is {}.", homes.join(" or ")).unwrap();
    }
    out
}

#[test]
fn the_page_of_files_is_current() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/files.md");
    let stored = std::fs::read_to_string(file).unwrap();
    let page = format!("{}{MARK}{}", stored.split_once(MARK).unwrap().0, CLIENTS.iter().map(table).collect::<String>());
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        return std::fs::write(file, page).unwrap();
    }
    assert!(stored == page, "run the tests with INSTA_UPDATE=always");
}
