//! The files that a script imports, starts and opens.

use serde_json::Value;

use super::{assert_read, text};

/// Each use whose manner starts with one of `manners`, as its anchor, path and working folders.
fn uses(summary: &Value, manners: &[&str]) -> Vec<String> {
    let is_wanted = |used: &&Value| {
        let manner = used["manner"].as_object().map_or_else(|| text(&used["manner"]), |m| m.keys().cloned().collect());
        manners.contains(&manner.as_str())
    };
    let route = |route: &Value| match route["anchor"].as_str().unwrap() {
        "None" => text(&route["path"]),
        anchor => format!("{anchor}:{}", text(&route["path"])),
    };
    let spell = |used: &Value| {
        let folders = used["folders"].as_array().unwrap().iter().map(|folder| format!(" in {}", route(folder)));
        route(&used["route"]) + &folders.collect::<String>()
    };
    summary["uses"].as_array().unwrap().iter().filter(is_wanted).map(spell).collect()
}

#[test]
fn what_is_imported() {
    let table = [
        ("py", "import a.b as c", "a/b"),
        ("py", "from ..lib import x, y", "Here:../lib/x; Here:../lib/y"),
        ("py", "from . import *", "Here:__init__"),
        ("py", "def load(name): importlib.import_module('lib.' + name)\nload('tools')", "lib/*; lib/tools"),
        ("py", "sys.path.insert(0, str(Path(__file__).resolve().parents[1] / 'lib'))", "Here:../lib"),
        ("py", "sys.path[0:0] = [os.path.dirname(os.path.abspath(__file__))]", "Here:."),
        ("py", "s = 'import a'  # import b", ""),
        ("js", "export * from './a.js'; import b from 'b'", "Here:./a.js"),
        ("js", "await import(new URL('../a.js', import.meta.url))", "Here:../a.js"),
        ("js", "require(path.join(path.dirname(fileURLToPath(import.meta.url)), 'a'))", "Here:a"),
        ("js", "require(`${process.env.CLAUDE_PLUGIN_ROOT}/a.js`)", "Plugin:a.js"),
        ("ts", "import type { A } from './a'", ""),
        ("rb", "require_relative 'lib/a'", "Here:lib/a; lib/a"),
    ];
    assert_read(&table, |summary| uses(summary, &["Module", "ModuleFolder"]));
}

#[test]
fn what_is_started() {
    let decoys = "sh('ls a/b')\n".repeat(2000);
    let helper = format!("def sh(c):\n{}  os.system(c)\n{decoys}sh('bash t/s.sh')", "  x = 1\n".repeat(40));
    let wrappers: String = (1..12).map(|n| format!("def f{n}(c): f{}(c)\n", n - 1)).collect();
    let wrapped = format!("def f0(c): os.system(c)\n{wrappers}f11('bash t/s.sh')");
    let listed = format!("for c in [{}'bash t/s.sh']: os.system(c)", "'ls a/b', ".repeat(100));
    let table = [
        ("py", "def sh(c): subprocess.run(c, shell=True)\nsh('bash t/s.sh')", "t/s.sh"),
        ("py", "class R:\n  def go(s, *a): subprocess.run(['bash', *a])\nR().go('t/s.sh')", "t/s.sh"),
        ("py", &helper, "t/s.sh"),
        ("py", &wrapped, "t/s.sh"),
        ("py", &listed, "t/s.sh"),
        ("py", "subprocess.run([sys.executable, Path(__file__).with_name('b.py')])", "Here:b.py"),
        ("py", "subprocess.run(['sh', 's.sh'], cwd='t')", "s.sh in t"),
        ("py", "os.chdir('t')\nos.execvp('sh', ['sh', 's.sh'])", "s.sh in t"),
        ("py", "exec(open('t/b.py').read())", "t/b.py"),
        ("py", "runpy.run_path('t/b.py')", "t/b.py"),
        ("js", "const sh = (c) => execSync(c); ['a', 't/s.sh'].forEach((f) => sh(`bash ${f}`))", "t/s.sh"),
        ("js", "spawn(process.execPath, [path.join(__dirname, 'b.js')])", "Here:b.js"),
        ("js", "console.log('bash t/s.sh')", ""),
    ];
    assert_read(&table, |summary| uses(summary, &["Script", "Program", "Run"]));
}

#[test]
fn what_is_opened() {
    let table = [
        ("py", "(Path(__file__).parent.parent / 'a.md').read_text()", "Here:../a.md"),
        ("py", "open('a.md', 'w')", ""),
        ("js", "fs.readFileSync(import.meta.dirname + '/a.md')", "Here:a.md"),
    ];
    assert_read(&table, |summary| uses(summary, &["Read"]));
}
