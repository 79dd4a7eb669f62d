//! Holds the mock and its clients to GitHub's OpenAPI description.
//!
//! The description is 13 MB, so it is not kept here. `.ci/run` gets it, and names it in `GITHUB_OPENAPI`.

use std::io::Write;
use std::sync::LazyLock;

use serde_json::Value;

use super::server::{Reply, Request};

const SKIPPED: &str = "skipped: the OpenAPI check, since GITHUB_OPENAPI is not set; .ci/run sets it";

static DESCRIPTION: LazyLock<Option<Value>> = LazyLock::new(|| {
    let Some(path) = std::env::var_os("GITHUB_OPENAPI") else {
        #[expect(clippy::explicit_write, reason = "the runner hides what `eprintln!` says in a test that passes")]
        writeln!(std::io::stderr(), "{SKIPPED}").unwrap();
        return None;
    };
    Some(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
});

#[test]
fn ci_never_skips_the_check() {
    assert!(DESCRIPTION.is_some() || !std::env::var("CI").is_ok_and(|value| value == "true"), "{SKIPPED}");
}

/// The ways in which an exchange departs from the description. A reply may leave fields out.
pub fn departures(request: &Request, reply: &Reply) -> Vec<String> {
    let Some(description) = &*DESCRIPTION else { return Vec::new() };
    let path = request.path.trim_start_matches("/api/v3");
    let templates = description["paths"].as_object().unwrap().iter().filter(|(template, _)| fits(template, path));
    let operation = templates
        .filter_map(|(template, methods)| {
            Some((template.matches('{').count(), methods.get(request.method.to_lowercase())?))
        })
        .min_by_key(|(parameters, _)| *parameters);
    let mut found = Vec::new();
    let Some((_, operation)) = operation else { return vec![format!("{} {path} is no operation", request.method)] };
    let parameters: Vec<&Value> = operation["parameters"].as_array().into_iter().flatten().map(resolved).collect();
    for name in request.query.keys().filter(|name| !parameters.iter().any(|known| known["name"] == **name)) {
        found.push(format!("`{name}` is no parameter"));
    }
    if let Some(schema) = operation.pointer("/requestBody/content/application~1json/schema") {
        compare(&request.json(), schema, true, "request", &mut found);
    }
    match operation["responses"].get(reply.status.to_string()).map(resolved) {
        Some(response) if reply.status < 300 => {
            let body = serde_json::from_slice(&reply.body).unwrap_or_default();
            compare(&body, &response["content"]["application/json"]["schema"], false, "reply", &mut found);
        }
        // Any operation can be refused or fail, whether or not it says so.
        None if reply.status < 400 => found.push(format!("{} is no status of it", reply.status)),
        _ => {}
    }
    found.into_iter().map(|departure| format!("{} {path}: {departure}", request.method)).collect()
}

/// A ref or a file's path, at the end of a template, may hold slashes.
fn fits(template: &str, path: &str) -> bool {
    let parts: Vec<&str> = template.split('/').collect();
    let most = if ["{ref}", "{path}"].iter().any(|end| template.ends_with(end)) { parts.len() } else { usize::MAX };
    let given: Vec<&str> = path.splitn(most, '/').collect();
    parts.len() == given.len() && parts.iter().zip(given).all(|(part, given)| part.starts_with('{') || *part == given)
}

fn resolved(value: &Value) -> &Value {
    match value["$ref"].as_str() {
        Some(pointer) => resolved(DESCRIPTION.as_ref().unwrap().pointer(&pointer[1..]).unwrap()),
        None => value,
    }
}

fn compare(value: &Value, schema: &Value, is_whole: bool, at: &str, found: &mut Vec<String>) {
    let schema = resolved(schema);
    if value.is_null() && schema["nullable"] == true {
        return;
    }
    if let Some(choices) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        let tried = choices.iter().map(|choice| {
            let mut found = Vec::new();
            compare(value, choice, is_whole, at, &mut found);
            found
        });
        return found.extend(tried.min_by_key(Vec::len).unwrap());
    }
    let is_of_type = match value {
        Value::Null => false,
        Value::Bool(_) => schema["type"] == "boolean",
        Value::Number(_) => schema["type"] == "integer" || schema["type"] == "number",
        Value::String(_) => {
            schema["type"] == "string" && schema["enum"].as_array().is_none_or(|all| all.contains(value))
        }
        Value::Array(_) => schema["type"] == "array",
        Value::Object(_) => schema["type"] == "object",
    };
    found.extend((!is_of_type).then(|| format!("{at} cannot be {value}")));
    for item in value.as_array().into_iter().flatten() {
        compare(item, &schema["items"], is_whole, at, found);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        match schema["properties"].get(name) {
            Some(schema) => compare(field, schema, is_whole, &format!("{at}.{name}"), found),
            None => found.push(format!("{at} has no field `{name}`")),
        }
    }
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    found.extend(
        required.filter(|name| is_whole && value.get(name).is_none()).map(|name| format!("{at} lacks `{name}`")),
    );
}
