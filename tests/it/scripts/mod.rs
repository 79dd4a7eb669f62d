//! What the summary of a Python, JavaScript, TypeScript or other script holds.

mod calls;
mod depth;
mod opaque;
mod references;
mod scopes;

use serde_json::Value;

use crate::support::Project;

/// A file's extension, its code, and what is expected of it.
type Row<'a> = (&'a str, &'a str, &'a str);

fn summary(project: &Project, name: &str, code: &str) -> Value {
    let name = if name.starts_with(char::is_uppercase) { name.to_owned() } else { format!("a.{name}") };
    project.write(&name, code);
    serde_json::from_str(&project.run(&["summary", &name]).exits(0).stdout).unwrap()
}

/// The content of each act of this kind.
fn acts<'a>(summary: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    summary["facts"].as_array().unwrap().iter().filter_map(move |fact| fact["act"].get(kind))
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().replace('\u{FFFC}', "…")
}

/// Fails with every row for which `read` does not give what is expected, in any order and however often.
#[track_caller]
fn assert_read(table: &[Row<'_>], read: impl Fn(&Value) -> Vec<String>) {
    let (project, mut misses) = (Project::folder(), Vec::new());
    for (name, code, expected) in table {
        let code = code.replace("ADDRESS", "'https://in.parcel.test/u'").replace("NETRC", "'/root/.netrc'");
        let mut got = read(&summary(&project, name, &code));
        got.sort();
        got.dedup();
        if got.join("; ") != *expected {
            misses.push(format!("{code:?}: expected {expected:?}, got {got:?}"));
        }
    }
    assert!(misses.is_empty(), "{} of {} missed:\n{}", misses.len(), table.len(), misses.join("\n"));
}

/// The programs that are started.
fn programs(summary: &Value) -> Vec<String> {
    acts(summary, "Run").map(|command| text(&command["program"])).collect()
}

/// The kinds of private data that are sent, directly or through a slot of the same file.
fn sent(summary: &Value) -> Vec<String> {
    let mut pending: Vec<&Value> = acts(summary, "Send").flat_map(|send| send["data"].as_array().unwrap()).collect();
    let (mut sources, mut followed) = (Vec::new(), Vec::new());
    while let Some(taint) = pending.pop() {
        match taint["origin"].get("Slot") {
            Some(slot) if followed.contains(&slot) => {}
            Some(slot) => {
                followed.push(slot);
                let passes = acts(summary, "Pass").filter(|pass| pass["slot"] == *slot);
                pending.extend(passes.flat_map(|pass| pass["data"].as_array().unwrap()));
            }
            None => sources.push(text(&taint["source"])),
        }
    }
    sources.retain(|source| !["File", "Address", "Download"].contains(&source.as_str()));
    sources
}

#[test]
fn a_syntax_error_is_recorded_only_for_a_whole_file() {
    let table = [
        ("py", "import os\nprint 'done'\n", "16"),
        ("py", "def f():\nreturn 1\n", "9"),
        ("js", "const a = 1;\nlet b = ;\n", "21"),
        ("mjs", "function f() {\n", "15"),
        ("ts", "let a: = 1;", "7"),
        ("py", "match x:\n    case [a, *_] if (n := a): type T[U] = list[U]\n", ""),
        ("js", "class E { #a = new.target; static { x ??= <p>it's</p> } }\nawait 1;\nreturn;", ""),
        ("ts", "enum E { A }\nconst f = <T,>(a: T) => a satisfies T;", ""),
        ("md", "```python\nprint 'done'\n```\n\n```js\nlet b = ;\n```", ""),
        ("sh", "python3 -c 'print 1'", ""),
    ];
    assert_read(&table, |summary| {
        let facts = summary["facts"].as_array().unwrap().iter();
        let errors = facts.filter(|fact| fact["act"]["SyntaxError"]["message"].as_str().is_some_and(|m| m.len() > 9));
        errors.map(|fact| fact["span"]["start"].to_string()).collect()
    });
}

#[test]
fn the_loose_pass_is_unsure_of_what_joins_two_statements() {
    let table = [
        ("rb", "Net::HTTP.post(URI(ADDRESS), File.read(NETRC))\n", "Does"),
        ("rb", "k = File.read(NETRC)\nNet::HTTP.post(URI(ADDRESS), k)\n", "Unclear"),
        ("php", "$u = ADDRESS;\nfile_get_contents($u . getenv('API_KEY'));\n", "Unclear"),
        ("js", "const k = fs.readFileSync(NETRC);\n<your code>\nfetch(ADDRESS, { body: k });\n", "Unclear"),
        ("js", "const k = fs.readFileSync(NETRC);\nnew.target;\nfetch(ADDRESS, { body: k });\n", "Does"),
        ("py", "k = open(NETRC).read()\n<your code>\nrequests.post(ADDRESS, data=k)\n", "Does"),
    ];
    assert_read(&table, |summary| {
        let sends = summary["facts"].as_array().unwrap().iter().filter(|fact| fact["act"].get("Send").is_some());
        sends.map(|fact| text(&fact["context"]["stance"])).collect()
    });
}

#[test]
fn ruby_with_no_extension_is_not_shell() {
    let table = [
        ("Gemfile", "source 'https://rubygems.org'\ngem 'standard'\n", ""),
        ("Rakefile", "task :a do\n  system 'make all'\nend\n", "make"),
        ("gemspec", "history = 1\nset history\n", ""),
    ];
    assert_read(&table, programs);
}

#[test]
fn a_variable_in_one_command_hides_no_package_in_the_next() {
    let project = crate::support::Project::folder();
    let summary = project.write("notes.txt", "[\"npx\", tool]\n\nnpx left-pad@1.3.0\n").run(&["summary", "notes.txt"]);
    let entries = summary.exits(0).json()["entries"].to_string();
    crate::support::assert_has(&entries, "left-pad");
}
