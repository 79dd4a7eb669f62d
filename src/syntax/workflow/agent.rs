//! One step that runs an agent, and its inputs.

use crate::catalog::ci_agents::{self, ACTIONS, AGENTIC_WORKFLOW, Action};
use crate::syntax::data::{self, Node, Value};
use crate::text::{Span, regex};

#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub action: &'static Action,
    pub workflow: &'a Node,
    pub job_name: &'a str,
    pub job: &'a Node,
    pub step: &'a Node,
}

/// An input of the action, or an option on the agent's command line.
pub struct Input {
    pub name: String,
    /// A list, if an option has several values. It has the place of the text that it was made from.
    pub value: Node,
}

impl<'a> Agent<'a> {
    pub fn all(workflow: &'a Node) -> Vec<Self> {
        let jobs = workflow.get("jobs").map(Node::entries).unwrap_or_default().iter().chain(workflow.entry("runs"));
        let mut agents = Vec::new();
        for (name, job) in jobs {
            for step in job.get("steps").map(Node::items).unwrap_or_default() {
                let used = step.str_at("uses").and_then(|uses| uses.split('@').next()).unwrap_or_default();
                let action = ACTIONS.iter().find(|it| it.names.iter().any(|name| name.eq_ignore_ascii_case(used)));
                let job_name = name.as_str().unwrap_or_default();
                agents.extend(action.map(|action| Self { action, workflow, job_name, job, step }));
            }
        }
        agents
    }

    /// The agent of a workflow in Markdown, whose frontmatter is its workflow, its job and its step at once.
    pub fn of_frontmatter(fields: &'a Node) -> Self {
        Self { action: &AGENTIC_WORKFLOW, workflow: fields, job_name: "", job: fields, step: fields }
    }

    /// Whether it is the agent of a workflow in Markdown.
    pub fn is_markdown(&self) -> bool {
        self.action.names.is_empty()
    }

    /// The job's own, or else the workflow's.
    pub fn permissions(&self) -> Option<&'a Node> {
        self.job.get("permissions").or(self.workflow.get("permissions"))
    }

    /// The steps of its job that come before it.
    pub fn earlier_steps(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        let (steps, own) = (self.job.get("steps").map(Node::items).unwrap_or_default(), self.step);
        steps.iter().take_while(move |step| !std::ptr::eq(*step, own))
    }

    /// With each list of options taken apart, and each prompt followed to the variable or step that it comes from.
    pub fn inputs(&self) -> Vec<Input> {
        let mut inputs = Vec::new();
        for (name, value) in self.step.get("with").map(Node::entries).unwrap_or_default() {
            let name = name.as_str().unwrap_or_default().to_ascii_lowercase();
            let value = self.variable(value).unwrap_or(value);
            if ci_agents::ARGUMENT_INPUTS.contains(&name.as_str()) {
                inputs.extend(options(value));
                continue;
            }
            if ci_agents::PROMPT_INPUTS.contains(&name.as_str()) {
                inputs.extend(self.sources(value).map(|source| Input { name: name.clone(), value: source.clone() }));
            }
            inputs.push(Input { name, value: value.clone() });
        }
        inputs
    }

    /// What `${{ env.NAME }}` stands for, if that is the whole value.
    fn variable(&self, value: &Node) -> Option<&'a Node> {
        self.env(&regex!(r"\A\s*\$\{\{\s*env\.([\w-]+)\s*\}\}\s*\z").captures(value.as_str()?)?[1])
    }

    fn env(&self, name: &str) -> Option<&'a Node> {
        [self.step, self.job, self.workflow].into_iter().find_map(|level| level.get("env")?.get(name))
    }

    /// The variables that a prompt takes in, and the script of the step that writes it, if one writes all of it.
    fn sources(&self, prompt: &Node) -> impl Iterator<Item = &'a Node> {
        let text = prompt.as_str().unwrap_or_default();
        let variables = regex!(r"\$\{\{\s*env\.([\w-]+)").captures_iter(text).filter_map(|found| self.env(&found[1]));
        let output = regex!(r"\A\s*\$\{\{\s*steps\.([\w-]+)\.outputs\.[\w-]+\s*\}\}\s*\z").captures(text);
        let writer = output.and_then(|id| self.earlier_steps().find(|step| step.str_at("id") == Some(&id[1])));
        variables.take(crate::limits::PROMPT_SOURCES).chain(writer.and_then(|step| step.get("run")))
    }
}

impl Input {
    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.name.as_str())
    }

    pub fn text(&self) -> &str {
        self.value.as_str().unwrap_or_default().trim()
    }

    pub fn lifts_every_check(&self) -> bool {
        ci_agents::lifts_every_check(&self.name, self.text())
    }

    /// The tools that it lists. Commas and line ends part them, and so do spaces outside brackets.
    pub fn tools(&self) -> Vec<&str> {
        let lists = self.value.items().iter().filter_map(Node::as_str);
        let tool = regex!(r"\$\{\{.*?\}\}|[^\s,()]+(\([^)]*\))?");
        lists.flat_map(|list| tool.find_iter(list)).map(|found| found.as_str()).collect()
    }

    /// The settings that it holds as JSON.
    pub fn settings(&self) -> Vec<Node> {
        let texts = self.value.items().iter().filter(|_| self.is(ci_agents::SETTINGS_INPUTS)).filter_map(Node::as_str);
        // An expression outside quotes is no JSON until the runner fills it in.
        let filled = |text| data::json(&regex!(r"\$\{\{.*?\}\}").replace_all(text, "0"), 0);
        let parsed = texts.filter_map(|text| data::json(text, 0).or_else(|_| filled(text)).ok());
        parsed.filter(|root| !root.entries().is_empty()).map(|root| placed(root, &self.value.span)).collect()
    }
}

fn placed(node: Node, span: &Span) -> Node {
    let value = match node.value {
        Value::List(items) => Value::List(items.into_iter().map(|item| placed(item, span)).collect()),
        Value::Map(entries) => {
            Value::Map(entries.into_iter().map(|(key, value)| (placed(key, span), placed(value, span))).collect())
        }
        other => other,
    };
    Node { value, span: span.clone() }
}

/// Each option of a command line, or of a JSON list of words, with the words that follow it.
fn options(line: &Node) -> Vec<Input> {
    let text = line.as_str().unwrap_or_default();
    let words: Vec<String> = match data::json(text, 0) {
        Ok(Node { value: Value::List(words), .. }) => {
            words.iter().filter_map(Node::as_str).map(str::to_owned).collect()
        }
        _ => shlex::split(text).unwrap_or_else(|| text.split_whitespace().map(str::to_owned).collect()),
    };
    let mut options: Vec<(&str, Vec<&str>)> = Vec::new();
    for word in &words {
        match (regex!(r"(?s)\A(--?[A-Za-z][\w-]*)(?:=(.*))?\z").captures(word), options.last_mut()) {
            (Some(option), _) => {
                let name = option.get(1).map_or("", |name| name.as_str());
                options.push((name, option.get(2).map(|value| value.as_str()).into_iter().collect()));
            }
            (None, Some((_, values))) => values.push(word),
            (None, None) => options.push(("arguments", vec![word])),
        }
    }
    // An unquoted `Bash(git add:*)` is two words.
    let input = |(name, values): (&str, Vec<&str>)| {
        let text = |text: &str| Node::text(text, line.span.clone());
        let value = if ci_agents::SETTINGS_INPUTS.contains(&name) && values.len() > 1 {
            Node { value: Value::List(values.into_iter().map(text).collect()), span: line.span.clone() }
        } else {
            text(&values.join(" "))
        };
        Input { name: name.to_owned(), value }
    };
    options.into_iter().map(input).collect()
}
