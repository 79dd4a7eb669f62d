use super::*;
use crate::syntax::Language;

/// The name of each function that is called, in the order in which the calls end.
fn calls(code: &str, language: Language) -> (Vec<&str>, bool) {
    let script = parse(code, language);
    let Some(tree) = script.tree else { return (Vec::new(), false) };
    let mut calls: Vec<&Node> = tree.nodes().iter().filter(|node| node.kind == NodeKind::Call).collect();
    calls.sort_by_key(|call| call.end);
    (calls.iter().map(|call| &code[tree.child(call, 0).span()]).collect(), script.unparsed.is_empty())
}

#[test]
fn python_calls_are_found_wherever_they_stand() {
    for code in [
        "@a()\nasync def f(x: int = b(), *, y) -> list[int]:\n    return [c(z) for z in y if z]\n",
        "for x, y in a():\n    pass\nelse:\n\tb()\nc()",
        "x = f\"{a()!r:>{b()}} {{no()}}\" 'no()'; y: c() = 1",
        "'''no()\n\\''' no()'''\na(r'\\'', k=b) # no()\rb(*x, **y)[::-1]; c()",
        "match a():\n    case {'k': [x, *_]} if b(): pass\n    case _:\n        c()",
        "with (a() as x, b() as y):\n    z = lambda p, q=1: \\\n c() if p is not q else ...",
        "try:\n    from .m import (p as q,)\n    a()\nexcept (E, F) as e:\n    raise b() from c()",
    ] {
        assert_eq!(calls(code, Language::Python), (vec!["a", "b", "c"], true), "{code}");
    }
}

#[test]
fn javascript_calls_are_found_wherever_they_stand() {
    for code in [
        "#!/usr/bin/env node\nx = y / a() / 2; if (x) /no()'[/]/.source; b() // no()\u{2028}c()",
        "const {p, q: [r] = a()} = `no() ${b(`${c}`)} \\${no()}`; /* no() */ c?.()",
        "class K extends a() { static { b() } get #p() { return new c() } }",
        "label: for (const x of a()) switch (x) { case b(): break label; default: c() }",
        "x = <p k='{no()}' on={() => a()}>it's no() <br/>{b()}</p>\nc()",
        "import d, { e as f } from 'm'\nexport default async function* () { yield a(), { [b()]: 1, m() { c() } } }",
        "do x++\nwhile (a())\ntry { y = x ? (b()) : z => c() } catch { }",
    ] {
        assert_eq!(calls(code, Language::JavaScript), (vec!["a", "b", "c"], true), "{code}");
    }
}

#[test]
fn types_are_passed_over_and_hide_no_call() {
    for code in [
        "interface I<T> extends J { no(): void }\ntype U = T extends V ? 'x' : () => W[]\na<Map<K, V>>(); b(); c()",
        "const f = async <T,>(p?: T, q: {r: 1} = a()): Promise<T | null> => b() as unknown as T; c()!.d",
        "x < (a()) > (y); x < [b()] > (y); enum E { A = c() }",
        "abstract class K<T> extends L<T> implements M { p?: T = a(); constructor(readonly q: T) { b() } }\nc()",
    ] {
        assert_eq!(calls(code, Language::TypeScript), (vec!["a", "b", "c"], true), "{code}");
    }
}

#[test]
fn a_slash_or_an_angle_is_read_as_the_language_does() {
    for code in [
        "x = i++ / a() / 2; for (y of /'/.exec) b(); z = x.in / c() / 2",
        "function f() {} /\"/.source; a(); x = {}; x = y[0] / b() / 2; x /= c()",
        "x = i < a() ? i << b() : i <= c()",
        "x = <><p a=<b/> {...a()}>1 / 2 (\"{/* no() */ b()}</p ></>; c()",
        "class E { m() { return new.target ?? a() } }\nawait b()\nreturn c()",
    ] {
        assert_eq!(calls(code, Language::JavaScript), (vec!["a", "b", "c"], true), "{code}");
    }
    for code in [
        "x = y! / a() / 2; z = <any>b(); c()",
        "const f = <T extends U>(p: T) => <List<T> item={a<T>()}>{b()}</List>; const g = <T,>(p: T) => c()",
    ] {
        assert_eq!(calls(code, Language::TypeScript), (vec!["a", "b", "c"], true), "{code}");
    }
}

#[test]
fn a_wrong_guess_hides_no_code() {
    for code in ["x = {} \n/a()/ g", "x = {} <p> a() </p>/", "x <!--y; a()"] {
        let script = parse(code, Language::JavaScript);
        let is_left_to_the_loose_pass = script.tree.is_none() && script.error.is_none();
        assert!(is_left_to_the_loose_pass || calls(code, Language::JavaScript).0 == ["a"], "{code}");
    }
}

#[test]
fn broken_python_is_read_on() {
    let code = "x = 'open\na()\n$ ?\nb()";
    assert_eq!(calls(code, Language::Python), (vec!["a", "b"], false));
    let lines: Vec<&str> = parse(code, Language::Python).unparsed.into_iter().map(|line| code[line].trim()).collect();
    assert!(lines.concat().contains("$ ?") && !lines.concat().contains("a()"), "{lines:?}");
}
