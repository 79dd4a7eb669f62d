//! Stands in for the runner.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::github::{GitHub, REPOSITORY, TOKEN, basic_secret};
use super::{Project, Run, assert_lacks};

/// Pull request 7, from a fork's `topic` into `main`.
pub struct Pull {
    pub project: Project,
    pub github: GitHub,
}

pub struct Job {
    pub run: Run,
    /// The test merge that was checked out.
    pub merge: String,
    pub outputs: String,
    pub summary: String,
}

impl Pull {
    /// `main` holds the healthy skill `notes` and whatever `base` writes. The project is left on `topic`.
    pub fn open(base: impl FnOnce(&Project) -> &Project) -> Self {
        let project = Project::repo();
        fs::write(project.path(".git/info/exclude"), "*.sarif\n").unwrap();
        base(project.skill("notes", "List the changes.")).branch();
        Self { github: GitHub::start(project.root()), project }
    }

    /// Commits the work tree to `topic`, and makes its test merge. Gives the event's payload and the merge.
    pub fn publish(&self) -> (Value, String) {
        let project = &self.project;
        let (head, base) = (project.commit(), project.git(&["rev-parse", "main"]));
        let tree = project.git(&["merge-tree", "--write-tree", "main", "topic"]);
        let merge = project.git(&["commit-tree", "-p", "main", "-p", "topic", "-m", "Test merge", &tree]);
        project.git(&["update-ref", "refs/pull/7/merge", &merge]);
        self.github.state().head.clone_from(&head);
        let event = json!({"number": 7, "repository": {"full_name": REPOSITORY}, "pull_request": {
            "number": 7,
            "head": {"sha": head, "ref": "topic", "repo": {"full_name": "stranger/skills", "fork": true}},
            "base": {"sha": base, "ref": "main", "repo": {"full_name": REPOSITORY}},
        }});
        self.github.state().pulls = vec![event["pull_request"].clone()];
        (event, merge)
    }

    /// Commits to `main` what `change` writes, and gives that commit. `topic` must be committed.
    pub fn advance_main(&self, change: impl FnOnce(&Project) -> &Project) -> String {
        self.project.git(&["checkout", "--quiet", "main"]);
        let commit = change(&self.project).commit();
        self.project.git(&["checkout", "--quiet", "topic"]);
        commit
    }

    /// Publishes the work tree, and runs the Action in a whole checkout of the test merge.
    pub fn push(&self, inputs: &[(&str, &str)]) -> Job {
        let (event, merge) = self.publish();
        self.project.git(&["checkout", "--quiet", "--detach", &merge]);
        let names: Vec<String> = inputs.iter().map(|(name, _)| format!("INPUT_{}", name.to_uppercase())).collect();
        let variables: Vec<_> = names.iter().zip(inputs).map(|(name, (_, value))| (name.as_str(), *value)).collect();
        let job = self.job("pull_request", &event, &merge, &self.project.root(), &variables);
        self.project.git(&["checkout", "--quiet", "--force", "topic"]);
        job
    }

    /// Runs the Action on any event. `sha` is `GITHUB_SHA`.
    pub fn job(&self, name: &str, event: &Value, sha: &str, workspace: &Path, variables: &[(&str, &str)]) -> Job {
        let project = &self.project;
        let [event_path, outputs, summary, temp] =
            ["event.json", "outputs", "summary", "temp"].map(|name| project.outside(name));
        for (path, content) in [(&event_path, event.to_string().as_str()), (&outputs, ""), (&summary, "")] {
            fs::write(path, content).unwrap();
        }
        [workspace, &temp].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        let mut command = project.command(&["action"]);
        command
            .envs([("GITHUB_API_URL", &self.github.server.url), ("GITHUB_SERVER_URL", &self.github.server.url)])
            .envs([("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_NAME", name), ("GITHUB_SHA", sha)])
            .envs([
                ("GITHUB_REPOSITORY", REPOSITORY),
                ("GITHUB_REF", event["ref"].as_str().unwrap_or("refs/pull/7/merge")),
            ])
            .envs([
                ("GITHUB_EVENT_PATH", event_path.as_path()),
                ("GITHUB_WORKSPACE", workspace),
                ("RUNNER_TEMP", &temp),
            ])
            .envs([("GITHUB_OUTPUT", &outputs), ("GITHUB_STEP_SUMMARY", &summary)])
            .env("INPUT_GITHUB-TOKEN", TOKEN)
            .envs(variables.iter().copied());
        let run = Run::of(&mut command);
        let mut left = fs::read_dir(temp).unwrap().map(|entry| entry.unwrap().path());
        let scratch = left.find(|path| path.extension().is_none_or(|end| end != "sarif"));
        assert_eq!(scratch, None, "scratch was left behind");
        let [outputs, summary] = [outputs, summary].map(|path| fs::read_to_string(path).unwrap());
        for text in [&run.stdout, &run.stderr, &outputs, &summary] {
            [TOKEN, &basic_secret()].iter().for_each(|secret| assert_lacks(text, secret));
        }
        Job { run, merge: sha.to_owned(), outputs, summary }
    }

    /// Runs the Action with no checkout step.
    pub fn bare_job(&self, name: &str, event: &Value, sha: &str) -> Job {
        self.job(name, event, sha, &self.project.outside("empty"), &[])
    }
}

impl Job {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        Self { run: self.run.exits(code), ..self }
    }

    /// The workflow commands of one level.
    pub fn annotations(&self, level: &str) -> Vec<&str> {
        self.run.stdout.lines().filter(|line| line.starts_with(&format!("::{level} "))).collect()
    }
}
