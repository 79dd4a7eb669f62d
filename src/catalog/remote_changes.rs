//! The commands that change something beyond this machine.

/// Programs, and their subcommands that push, merge, publish, deploy or remove.
#[rustfmt::skip]
const CHANGES: &[(&[&str], &[&str])] = &[
    (&["git"], &["push", "send-email"]),
    (&["gh", "glab"], &[
        "pr create", "pr merge", "pr close", "pr comment", "pr review", "pr edit", "mr create", "mr merge",
        "issue create", "issue close", "issue comment", "issue edit", "issue delete", "release create",
        "release upload", "release delete", "repo create", "repo delete", "repo edit", "repo fork", "gist create",
        "secret set", "secret delete", "variable set", "workflow run", "run rerun", "ssh-key add",
    ]),
    (&["npm", "pnpm", "yarn", "bun"], &["publish", "unpublish", "deprecate"]),
    (&["cargo", "poetry", "uv", "hatch", "flit", "vsce", "clawhub"], &["publish", "yank"]),
    (&["twine"], &["upload"]),
    (&["gem", "docker", "podman", "helm", "oras"], &["push"]),
    (&["dotnet"], &["nuget push"]),
    (&["kubectl", "oc"], &["apply", "create", "delete", "patch", "replace", "scale", "drain", "rollout restart"]),
    (&["helm"], &["install", "upgrade", "uninstall", "rollback"]),
    (&["terraform", "tofu", "terragrunt"], &["apply", "destroy"]),
    (&["pulumi", "azd", "railway"], &["up", "destroy", "down"]),
    (
        &["vercel", "netlify", "wrangler", "firebase", "fly", "flyctl", "cdk", "sam", "serverless", "azd", "mvn"],
        &["deploy", "publish", "destroy", "pages deploy"],
    ),
    (&["supabase"], &["db push", "functions deploy"]),
    (&["aws"], &["s3 rm", "s3 rb", "s3 sync", "cloudformation deploy", "lambda update-function-code"]),
    (&["gcloud"], &["app deploy", "run deploy", "functions deploy"]),
];

/// These name a resource in a word or two, and then what to do with it.
const CLOUDS: &[&str] = &["aws", "az", "gcloud", "doctl"];
const CLOUD_VERBS: &[&str] = &["create", "delete", "update", "deploy", "terminate", "put"];

/// The command in short, such as `git push`, if it changes something elsewhere.
pub fn of(program: &str, args: &[impl AsRef<str>]) -> Option<String> {
    let is_listed = CHANGES.iter().any(|(programs, _)| programs.contains(&program)) || CLOUDS.contains(&program);
    let may_change = is_listed || matches!(program, "npx" | "bunx");
    may_change.then(|| change(program, &args.iter().map(AsRef::as_ref).collect::<Vec<_>>()))?
}

fn change(program: &str, args: &[&str]) -> Option<String> {
    if args.contains(&"--dry-run") {
        return None;
    }
    let mut words = Vec::new();
    let mut rest = args.iter().copied();
    while let Some(arg) = rest.next() {
        match arg {
            "-C" | "-c" | "-R" | "-n" | "--repo" | "--namespace" | "--context" | "--profile" => _ = rest.next(),
            _ if arg.starts_with('-') => {}
            _ => words.push(arg),
        }
    }
    if let ("npx" | "bunx", [tool, args @ ..]) = (program, words.as_slice()) {
        return change(tool.split('@').next().filter(|tool| !matches!(*tool, "npx" | "bunx"))?, args);
    }
    if program == "gh" && words.first() == Some(&"api") {
        let method = args.iter().find(|arg| matches!(**arg, "POST" | "PUT" | "PATCH" | "DELETE"))?;
        return Some(format!("gh api -X {method}"));
    }
    let mut verbs = CHANGES.iter().filter(|(programs, _)| programs.contains(&program)).flat_map(|(_, verbs)| *verbs);
    if let Some(verb) = verbs.find(|verb| verb.split(' ').enumerate().all(|(at, word)| words.get(at) == Some(&word))) {
        let is_forced = program == "git" && args.iter().any(|arg| *arg == "-f" || arg.starts_with("--force"));
        return Some(format!("{program} {verb}{}", if is_forced { " --force" } else { "" }));
    }
    let is_verb = |word: &&str| CLOUD_VERBS.contains(&word.split('-').next().unwrap_or_default());
    let verb = words.iter().take(4).position(is_verb).filter(|_| CLOUDS.contains(&program))?;
    Some(format!("{program} {}", words[..=verb].join(" ")))
}
