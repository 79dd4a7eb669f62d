use super::*;
use crate::syntax::Language;

/// The name of each function that is called, in the order in which the calls end.
fn calls(code: &str, language: Language) -> (Vec<&str>, bool) {
    let syntax = parse(code, language);
    let mut calls: Vec<&Node> = syntax.nodes.iter().filter(|node| node.kind == NodeKind::Call).collect();
    calls.sort_by_key(|call| call.end);
    (calls.iter().map(|call| &code[syntax.child(call, 0).span()]).collect(), syntax.is_whole)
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
        "x < (a()) > (y); x < {k: b()} > (y); enum E { A = c() }",
        "abstract class K<T> extends L<T> implements M { private p?: T = a(); constructor(readonly q: T) { b() } }\nc()",
    ] {
        assert_eq!(calls(code, Language::TypeScript), (vec!["a", "b", "c"], true), "{code}");
    }
}

#[test]
fn broken_or_doubtful_code_is_read_on_and_marked() {
    assert_eq!(calls("x = 'open\n)) a()\n$ ?\nb()", Language::Python), (vec!["a", "b"], false));
    assert_eq!(calls("a({ ... }) }\nb()", Language::JavaScript), (vec!["a", "b"], false));
    assert_eq!(calls("<any>x; a() // </any>", Language::TypeScript), (vec![], false));
}
