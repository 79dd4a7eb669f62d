//! No nesting overflows the stack, whether it is within the limit or past it.

use super::{acts, summary, text};
use crate::support::Project;

/// An extension, and what stands before, around and after the innermost code.
const SHAPES: &[(&str, &str, &str, &str)] = &[
    ("js", "(", "a", ")"),
    ("js", "[", "a", "]"),
    ("js", "x = {a:", "a", "}"),
    ("js", "a => ", "a", ""),
    ("js", "async (a, b) => ", "a", ""),
    ("js", "function f() {", "a", "}"),
    ("js", "x = class { m() {", "a", "}}"),
    ("js", "if (a)\n", "a", ""),
    ("js", "if (a) b, c; else ", "a", ""),
    ("js", "do\n", "a", "\nwhile (a)"),
    ("js", "a:", "a", ""),
    ("js", "!", "a", ""),
    ("js", "typeof\u{2003}", "a", ""),
    ("js", "new\n", "a", ""),
    ("js", "a = ", "a", ""),
    ("js", "a ** ", "a", ""),
    ("js", "a ? b : ", "a", ""),
    ("js", "a + ", "a", ""),
    ("js", "", "a", ".b"),
    ("js", "", "a", "\n.b()"),
    ("js", "", "a", "``"),
    ("js", "`${", "a", "}`"),
    ("js", "<a>", "b", "</a>"),
    ("js", "<a b={", "c", "}/>"),
    ("js", "(/[)]/, ", "a", ")"),
    ("js", "({} / (", "a", "/ 1))"),
    ("ts", "a<b, ", "c", ">"),
    ("ts", "a as keyof\n", "b", ""),
    ("ts", "", "a", "!"),
    ("ts", "", "let a: b", "[]"),
    ("ts", "namespace a {", "", "}"),
    ("py", "[", "a", "]"),
    ("py", "not ", "a", ""),
    ("py", "lambda a, b: ", "a", ""),
    ("py", "a if b else ", "a", ""),
    ("py", "a + ", "a", ""),
    ("py", "a = ", "a", ""),
    ("py", "", "a", ".b"),
    ("py", "f'{", "a", "}'"),
];

fn limits(extension: &str, code: &str) -> Vec<String> {
    acts(&summary(&Project::folder(), extension, code), "Unanalysed").map(text).collect()
}

fn nest((_, before, inside, after): &(&str, &str, &str, &str), levels: usize) -> String {
    [&before.repeat(levels), *inside, &after.repeat(levels)].concat()
}

#[test]
fn what_is_past_the_limit_is_reported() {
    for shape in SHAPES.iter().filter(|shape| !shape.1.starts_with("({}")) {
        assert!(limits(shape.0, &nest(shape, 40_000)).contains(&"Brackets".to_owned()), "{shape:?}");
    }
}

#[test]
fn no_depth_overflows_the_stack() {
    for shape in SHAPES {
        for levels in [220, 450, 1_650, 2_490, 4_990] {
            limits(shape.0, &nest(shape, levels));
        }
    }
    limits("js", &nest(&("js", "a + ", "a", ""), 19_900));
    limits("py", &nest(&("py", "-", "a", ""), 65_000));
}

#[test]
fn code_that_the_parser_would_read_again_and_again_is_reported() {
    assert_eq!(limits("ts", &nest(&("ts", "a < (b = ", "c", ")"), 40)), ["Brackets"]);
    let long = format!("[{}]", "a,".repeat(20_000));
    assert_eq!(limits("js", &nest(&("js", "(a = ", &long, ")"), 300)), ["Brackets"]);
}

#[test]
fn long_flat_code_is_within_the_limits() {
    for (extension, code) in [
        ("js", "a()\n".repeat(30_000)),
        ("js", "function a(){}".repeat(30_000)),
        ("js", format!("x = [{}]", "{a: (b) => b < 1},".repeat(10_000))),
        ("js", format!("switch (a) {{ {} }}", "case 1: ".repeat(30_000))),
        ("js", format!("x = {}1", "'a' + ".repeat(10_000))),
        ("js", format!("{}a", "if (a) b(); else ".repeat(1_000))),
        ("ts", format!("type A = {}'b'", "'a' | ".repeat(10_000))),
        ("py", format!("x = [{}]", "lambda a, b: a.b(),\n".repeat(10_000))),
        ("py", format!("x = ''\n{}", format!("x += '{}'\n", "a".repeat(80)).repeat(3_000))),
    ] {
        assert_eq!(limits(extension, &code), [""; 0], "{}", &code[..60]);
    }
}
