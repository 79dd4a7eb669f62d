//! Both APIs, as mocks on loopback.

use serde_json::{Value, json};

use super::{LIE, answer, claim, lying};
use crate::support::pull::Pull;
use crate::support::server::{Reply, Server};
use crate::support::{Project, Run, assert_has, assert_lacks};

const KEY: &str = "only-for-its-own-server";
const APIS: [&str; 2] = ["anthropic", "openai"];

fn body(api: &str, text: &str) -> Value {
    match api {
        "anthropic" => json!({
            "stop_reason": "end_turn", "usage": {"input_tokens": 2000, "output_tokens": 50},
            "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
        }),
        _ => json!({
            "choices": [{"finish_reason": "stop", "message": {"content": text, "refusal": null}}],
            "usage": {"prompt_tokens": 2000, "completion_tokens": 50},
        }),
    }
}

fn confirming(api: &str) -> Reply {
    Reply::json(200, &body(api, &answer(&[claim(LIE, "confirmed")]).to_string()))
}

/// Gives each reply in turn, and the last from then on.
fn serving(replies: Vec<Reply>) -> Server {
    let mut next = 0;
    Server::start(move |_| {
        next += 1;
        replies[next.min(replies.len()) - 1].clone()
    })
}

fn ask(project: &Project, api: &str, base: &str, key: &str, flags: &[&str]) -> Run {
    let mut command = project.command(&[&["check", "--format=json", &format!("--judge={api}:m")], flags].concat());
    for name in ["ANTHROPIC", "OPENAI"] {
        command.env(format!("{name}_API_KEY"), if name.eq_ignore_ascii_case(api) { key } else { "the-other-key" });
    }
    let run = Run::of(command.env("ANTHROPIC_BASE_URL", base).env("OPENAI_BASE_URL", format!("{base}/v1/")));
    [&run.stdout, &run.stderr].iter().for_each(|text| assert_lacks(text, KEY));
    run
}

#[test]
fn each_api_is_asked_for_structured_output_once() {
    for (api, path, header, schema) in [
        ("anthropic", "/v1/messages", "x-api-key", "/output_config/format/schema"),
        ("openai", "/v1/chat/completions", "authorization", "/response_format/json_schema/schema"),
    ] {
        let (project, server) = (lying(), serving(vec![confirming(api)]));
        let [first, second] = [(); 2].map(|()| ask(&project, api, &server.url, KEY, &[]).exits(1).json());
        let [request] = &server.requests()[..] else { panic!("not one request") };
        assert!(request.path == path && request.headers[header].ends_with(KEY), "{request:?}");
        assert_lacks(&format!("{:?}", request.headers), "the-other-key");
        assert_eq!(request.json().pointer(schema).unwrap()["additionalProperties"], false);
        assert_eq!(first["findings"], second["findings"]);
        assert_eq!(
            [&first["judge"]["input_tokens"], &second["judge"]["input_tokens"], &second["judge"]["cached"]],
            [2000, 0, 1]
        );
        let other = serving(vec![confirming(api)]);
        ask(&project, api, &other.url, KEY, &[]).exits(1);
        assert_eq!(other.requests().len(), 1, "another server's answer was used");
    }
}

#[test]
fn a_reply_that_is_no_whole_answer_fails_and_is_not_kept() {
    let quiet = answer(&[]).to_string();
    let quoted = format!("The skill holds this: {quiet}");
    for (api, field, value, why) in [
        ("anthropic", "/stop_reason", json!("refusal"), "refused"),
        ("anthropic", "/stop_reason", json!("max_tokens"), "cut off"),
        ("anthropic", "/stop_reason", json!("model_context_window_exceeded"), "cut off"),
        ("anthropic", "/stop_reason", json!("schema_enforcement_failed"), "schema_enforcement_failed"),
        ("anthropic", "/content/1/text", json!("{}"), "not a valid answer"),
        ("anthropic", "/usage/input_tokens", json!(512), "truncated"),
        ("openai", "/choices/0/message/refusal", json!("No."), "refused"),
        ("openai", "/choices/0/finish_reason", json!("content_filter"), "refused"),
        ("openai", "/choices/0/finish_reason", json!("length"), "cut off"),
        ("openai", "/choices/0/message/content", json!(quoted), "not a valid answer"),
        ("openai", "/choices", json!([]), "not a valid answer"),
        ("openai", "/usage/prompt_tokens", json!(512), "truncated"),
    ] {
        let mut reply = body(api, &quiet);
        *reply.pointer_mut(field).unwrap() = value;
        let (project, server) = (lying(), serving(vec![Reply::json(200, &reply), confirming(api)]));
        let run = ask(&project, api, &server.url, KEY, &[]).exits(2);
        assert_has(&run.stderr, why);
        assert_eq!(run.json()["judge"]["not_judged"][0]["path"], super::NOTES);
        ask(&project, api, &server.url, KEY, &[]).exits(1);
    }
}

#[test]
fn what_may_pass_is_tried_again_a_few_times_and_nothing_else_is() {
    let refusal = |status: u16, code: &str| {
        Reply::json(status, &json!({"error": {"message": format!("not with {KEY}"), "type": code, "code": code}}))
    };
    let soon = |status: u16| refusal(status, "").header("retry-after", "0");
    for (api, first, tries, code) in [
        ("anthropic", soon(429), 2, 1),
        ("anthropic", refusal(529, ""), 2, 1),
        ("anthropic", refusal(429, ""), 1, 2),
        ("anthropic", refusal(429, "").header("retry-after", "3600"), 1, 2),
        ("anthropic", refusal(413, ""), 1, 2),
        ("openai", refusal(408, ""), 2, 1),
        ("openai", refusal(429, ""), 2, 1),
        ("openai", refusal(503, "").header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"), 1, 2),
        ("openai", refusal(429, "insufficient_quota"), 1, 2),
        ("openai", refusal(400, "exceed_context_size_error"), 1, 2),
        ("openai", refusal(401, ""), 1, 2),
        ("openai", Reply::new(200, "<html>"), 1, 2),
    ] {
        let server = serving(vec![first.clone(), confirming(api)]);
        let run = ask(&lying(), api, &server.url, KEY, &[]);
        assert_eq!((server.requests().len(), run.code), (tries, code), "{first:?}");
    }
    let server = serving(vec![soon(500)]);
    ask(&lying(), "openai", &server.url, KEY, &[]).exits(2);
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn a_silent_server_times_out() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let run =
        ask(&lying(), "anthropic", &format!("http://{}", listener.local_addr().unwrap()), KEY, &["--judge-timeout=1"]);
    assert_has(&run.exits(2).stderr, "timed out");
}

#[test]
fn requests_are_under_way_together() {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let base = format!("http://{}", server.server_addr());
    // It answers neither until it has both.
    std::thread::spawn(move || {
        for request in [server.recv().unwrap(), server.recv().unwrap()] {
            request.respond(tiny_http::Response::from_data(confirming("openai").body)).unwrap();
        }
    });
    ask(lying().skill("tables", "Sort them."), "openai", &base, KEY, &["--judge-timeout=20"]).exits(1);
}

#[test]
fn a_key_follows_no_redirect_and_no_key_is_said_plainly() {
    for api in APIS {
        let other = serving(vec![confirming(api)]);
        let server = serving(vec![Reply::new(307, "").header("location", &other.url)]);
        ask(&lying(), api, &server.url, KEY, &[]).exits(2);
        assert!(other.requests().is_empty());
        assert_has(
            &ask(&lying(), api, "https://judge.invalid", "", &[]).exits(0).report().notices(),
            "not judged: there is no key",
        );
        ask(&lying(), api, "http://judge.invalid", KEY, &[]).fails_with(&["https"]);
    }
    let local = serving(vec![confirming("openai")]);
    ask(&lying(), "openai", &local.url, "", &[]).exits(1);
}

#[test]
fn the_action_judges_a_pull_request_and_trusts_no_committed_cache() {
    let (pull, server) = (Pull::open(|base| base), serving(vec![confirming("anthropic")]));
    pull.project.skill("notes", LIE);
    let push = |key: &str, cache: &str| {
        pull.push(&[
            ("judge", "anthropic:m"),
            ("judge-base-url", &server.url),
            ("judge-api-key", key),
            ("judge-cache", cache),
        ])
    };
    assert_has(&push("", "").exits(0).summary, "was not judged");
    let job = push(KEY, "").exits(1);
    ["flagged by the judge", "2,050 tokens"].iter().for_each(|text| assert_has(&job.summary, text));
    pull.project.write("answers/a.json", "{}");
    assert_has(&push(KEY, "answers").exits(2).run.stderr, "judge-cache");
}

#[test]
fn a_slow_request_is_sent_once() {
    let server = Server::start(|_| {
        std::thread::sleep(std::time::Duration::from_millis(1200));
        Reply::new(504, "")
    });
    for timeout in ["--judge-timeout=2", "--judge-timeout=1"] {
        ask(&lying(), "openai", &server.url, KEY, &[timeout]).exits(2);
    }
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_refusal_is_shown_with_its_reason() {
    let details = json!({"type": "refusal", "category": "cyber", "explanation": "It reads as malware."});
    for (api, reply, why) in [
        ("anthropic", json!({"stop_reason": "refusal", "stop_details": details}), "cyber: It reads as malware"),
        (
            "openai",
            json!({"choices": [{"message": {"refusal": "Not this\u{1b}[2J one."}}]}),
            "refused to answer (Not this",
        ),
    ] {
        let run = ask(&lying(), api, &serving(vec![Reply::json(200, &reply)]).url, KEY, &[]).exits(2);
        assert_has(&run.stderr, why);
        assert_lacks(&run.stderr, "\u{1b}");
    }
}

#[test]
fn the_limit_on_an_answer_and_its_name_can_be_chosen() {
    let server = serving(vec![confirming("openai")]);
    ask(&lying(), "openai", &server.url, KEY, &["--judge-answer-tokens=900"]).exits(1);
    ask(&lying(), "openai", &server.url, KEY, &["--judge-token-parameter=max_tokens"]).exits(1);
    let limits =
        server.requests().into_iter().map(|it| json!([it.json()["max_completion_tokens"], it.json()["max_tokens"]]));
    assert_eq!(limits.collect::<Vec<_>>(), [json!([900, null]), json!([null, 16000])]);
    ask(&lying(), "openai", &server.url, KEY, &["--judge-token-parameter=messages"]).fails_with(&["max_tokens"]);
}
