//! Code that hides what it calls, beside honest code that looks a name up or is only minified.

use super::{acts, assert_read, summary, text};
use crate::support::Project;

const XOR: &str = "const d = (t) => t.map((c) => String.fromCharCode(c ^ 7)).join('');";

fn obscured(summary: &serde_json::Value) -> Vec<String> {
    acts(summary, "Opaque").map(|opaque| text(&opaque["what"])).collect()
}

#[test]
fn a_name_that_is_made_of_constants_at_run_time_is_opaque() {
    let by_number: String = (0..20).map(|n| format!("m[g({n:#x})](a);")).collect();
    let table = [
        ("js", &*format!("{XOR} require(d([97, 116]))"), "Module"),
        ("js", &format!("{XOR} const name = d([98, 127]), f = m[name]; f('a')"), "Callee"),
        ("js", &format!("{XOR} fetch(d([111, 115, 115]))"), "Target"),
        ("js", &format!("function f(n) {{ return table()[n - 4] }} const g = f; {by_number}"), "Callee"),
        ("js", "var t = ['log', 'exec', 'join']; m[t[1]](a); b[t[2]](); console[t[0]](1)", "Callee"),
        ("js", "globalThis['ev' + 'al'](a); m['ex' + 'ec'](b); m['sp' + 'awn'](c)", "Callee"),
        ("js", "const a = 'xec'; m[a[1] + a[0] + a[1] + a[2]](b)", "Callee"),
        ("ts", "(m as any)[atob('ZXhlYw==')](a)", "Callee"),
        ("js", "m['cexe'.split('').reverse().join('')](a)", "Callee"),
        ("py", "__import__(''.join(chr(c ^ 7) for c in [104, 116]))", "Module"),
        ("py", "n = ''\nfor c in [116, 126]:\n  n += chr(c - 1)\ngetattr(os, n)(a)", "Callee"),
        ("py", "A = 'metsy'\ngetattr(os, ''.join(A[i] for i in [3, 4, 3, 2, 1, 0]))(a)", "Callee"),
        ("py", "def d(b): return bytes(c ^ 9 for c in b).decode()\nexec(d([121, 123]))", "Code"),
        ("py", "importlib.import_module('so'[::-1])", "Module"),
        ("sh", "a=cu; b=r; c=l\n$a$b$c -s \"$1\"", "Callee"),
        ("sh", "Az='ech'; Bz='o h'; Cz='i'\neval \"$Az$Bz$Cz\"", "Code"),
        ("sh", "t=lruc\n${t:3:1}${t:2:1}${t:1:1}${t:0:1} -s \"$1\"", "Callee"),
        ("sh", "d() { echo \"$1\" | rev; }\n$(d lruc) -s \"$1\"", "Callee"),
        ("ps1", "& (\"{1}{0}\" -f 'wr','i') $a", "Callee"),
        ("ps1", "iex ([char]105 + [char]119 + [char]114)", "Callee"),
    ];
    assert_read(&table, obscured);
}

#[test]
fn a_name_that_is_written_out_or_comes_from_input_is_not() {
    let table = [
        ("js", "var e=require('fs'),t=n(12),r=n(7);e[a](b);t[r.k](1);h[i++](2);o[e[0]](3);o[e[1]](4);o[e[2]]()", ""),
        ("js", "for (const m of ['get', 'put']) { a[m](); b[m](); c[m]() }", ""),
        ("js", "const N = ['a', 'b']; for (let i = 0; i < 2; i++) { a[N[i]](); b[N[i]](); c[N[i]]() }", ""),
        ("js", &*format!("{XOR} m[d(process.argv)](); console.log(d([1, 2]))"), ""),
        ("js", "require('./locales/' + 'en'); handlers['on' + event](); a[Symbol.iterator]()", ""),
        ("py", "getattr(self, 'do_' + name)(); importlib.import_module(f'plugins.{sys.argv[1]}')", ""),
        ("py", "def load(p): return base64.b64decode(open(p).read())\nrequests.get(load('a.txt'))", ""),
        ("py", "LOGO = base64.b64decode('aGVsbG8=')\nopen('logo.png', 'wb').write(LOGO)", ""),
        ("sh", "CC=gcc\n${CROSS}${CC}${EXE} a.c\n\"$ROOT/$DIR/$NAME\"\neval \"$(ssh-agent)\"", ""),
        ("sh", "echo ${d:0:4}${d:5:2}${d:8:2}\nday=${d:0:4}${d:5:2}${d:8:2}", ""),
        ("ps1", "Write-Host (\"{0}{1}\" -f $a, $b)\n& (Join-Path $a 'b.ps1')", ""),
    ];
    assert_read(&table, obscured);
}

#[test]
fn it_is_a_must_only_if_it_runs_unasked() {
    let hook = r#"{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "node tools/a.js"}]}]}}"#;
    let code = format!("{XOR} require(d([97, 116]))");
    let tiers = |project: &Project| -> Vec<String> {
        project.check(&[]).of("opaque-code").iter().map(|found| found.tier.clone()).collect()
    };
    let project = Project::folder();
    assert_eq!(tiers(project.skill("notes", "Run `node a.js`.").write("skills/notes/a.js", &code)), ["should"]);
    for start in ["require('./b.js')", "const go = (line) => execSync(line); go('node tools/b.js')"] {
        let project = Project::folder();
        project.write(".claude/settings.json", hook).write("tools/a.js", start).write("tools/b.js", &code);
        assert_eq!(tiers(&project), ["must"], "{start}");
    }
}

#[test]
fn a_minified_bundle_is_neither_opaque_nor_past_a_limit() {
    let module = |n: usize| {
        format!(
            "function f{n}(e,t){{var r=n({n});return e&&t[e]?t[e](r.a,\"./{n}\"):i.existsSync(e)?(r=e/2,/[(]/.test(r)):\
             f{}(e.b,t)}}",
            n / 2
        )
    };
    let bundle = format!("(()=>{{var i=require(\"fs\");{}}})()", (0..5_000).map(module).collect::<String>());
    let summary = summary(&Project::folder(), "js", &bundle);
    assert_eq!(["Opaque", "Unanalysed", "SyntaxError"].map(|kind| acts(&summary, kind).count()), [0; 3]);
}
