//! GitHub's objects, with the fields that it always sends and that no test is about.

use serde_json::{Value, json};

const URL: &str = "https://github.example/thing";
const TIME: &str = "2026-01-02T03:04:05Z";

/// `value` with each of `urls`, and whichever fields of `rest` it lacks.
fn filled(mut value: Value, urls: &[&str], rest: &Value) -> Value {
    let fields = value.as_object_mut().unwrap();
    for name in urls {
        fields.insert((*name).to_owned(), json!(URL));
    }
    for (name, field) in rest.as_object().unwrap() {
        fields.entry(name).or_insert_with(|| field.clone());
    }
    value
}

pub fn user(login: &str) -> Value {
    let mut user = json!({"login": login, "id": 1, "node_id": "U", "gravatar_id": "", "type": "User", "url": URL});
    for list in ["followers", "following", "gists", "starred", "subscriptions", "organizations", "repos", "events"] {
        user[format!("{list}_url")] = json!(URL);
    }
    filled(user, &["avatar_url", "html_url", "received_events_url"], &json!({"site_admin": false}))
}

pub fn comment(comment: Value) -> Value {
    filled(comment, &["url", "html_url"], &json!({"node_id": "C", "created_at": TIME, "updated_at": TIME}))
}

pub fn review_comment(posted: Value) -> Value {
    let rest = json!({"diff_hunk": "@@", "original_commit_id": posted["commit_id"], "_links": {}});
    filled(comment(posted), &[], &rest)
}

pub fn review(review: Value) -> Value {
    filled(review, &["html_url"], &json!({"id": 1, "node_id": "R"}))
}

pub fn repository(repository: Value) -> Value {
    filled(repository, &["url"], &json!({"id": 1, "name": "skills"}))
}

pub fn pull(mut pull: Value) -> Value {
    for side in ["head", "base"] {
        pull[side]["repo"] = repository(pull[side]["repo"].take());
    }
    filled(pull, &["url"], &json!({"id": 1}))
}

/// Its author and committer have no account, for which GitHub sends an empty object.
pub fn commit(id: &str, date: jiff::Timestamp) -> Value {
    let commit = json!({
        "url": URL, "committer": {"name": "test", "date": date}, "message": "Edit", "comment_count": 0,
        "tree": {"sha": id, "url": URL},
    });
    let rest = json!({"node_id": "K", "author": {}, "committer": {}, "parents": []});
    filled(json!({"sha": id, "commit": commit}), &["url", "html_url", "comments_url"], &rest)
}

/// A tree or a blob.
pub fn git_object(object: Value) -> Value {
    filled(object, &["url"], &json!({}))
}
