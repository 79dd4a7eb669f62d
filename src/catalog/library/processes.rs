//! Functions that load code, run it, or start programs.

use super::Table;

/// Finds a module or a function by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loader {
    /// Loads the module that its first argument names.
    Import,
    /// Runs the script at one of its arguments.
    File,
    /// Gives a function that imports.
    MakeRequire,
    /// Gives the member of its first argument that its second names.
    Member,
    /// Gives the members of its argument, or else the globals, as a map.
    Namespace,
    /// Gives a function that does what its first argument does.
    Wrap,
    AddModuleFolder,
    ChangeFolder,
}

#[rustfmt::skip]
pub const LOADERS: Table<Loader> = &[
    (Loader::Import, &[
        "import", "require", "__import__", "require_relative", "require_once", "include_once", "importlib.__import__",
        "runpy.run_module", "*.import_module", "module.require", "require.main.require", "process.mainModule.require",
        "process.getBuiltinModule", "__non_webpack_require__", "__require",
    ]),
    (Loader::File, &[
        "runpy.run_path", "execfile", "load", "dofile", "Worker", "worker_threads.Worker", "child_process.fork", "fork",
        "imp.load_source", "*.spec_from_file_location", "*.SourceFileLoader",
    ]),
    (Loader::MakeRequire, &["*.createRequire"]),
    (Loader::Member, &["getattr", "Reflect.get"]),
    (Loader::Namespace, &["vars", "globals"]),
    (Loader::Wrap, &["*.promisify", "functools.partial", "partial"]),
    (Loader::AddModuleFolder, &["sys.path.insert", "sys.path.append", "sys.path.extend", "*.addsitedir"]),
    (Loader::ChangeFolder, &["*.chdir", "shelljs.cd", "zx.cd"]),
];

/// Runs code or a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Process {
    /// Runs its first argument as code of the same language.
    Evaluate,
    /// The same, of its last argument.
    Compile,
    /// Evaluates in Python, and runs a shell line in any other language.
    Exec,
    /// Can run code that its data names.
    Unpickle,
    /// Gives its first argument to a shell.
    ShellLine,
    /// Starts a program with a list of arguments, unless an option asks for a shell.
    Program,
    /// Starts its first argument. What follows begins with the name that the program is told it has.
    Replace,
    /// Makes one descriptor stand for another.
    Redirect,
}

#[rustfmt::skip]
pub const PROCESSES: Table<Process> = &[
    (Process::Evaluate, &[
        "eval", "instance_eval", "vm.runInThisContext", "vm.runInNewContext", "vm.runInContext", "vm.Script",
        "vm.compileFunction", "vm.SourceTextModule",
    ]),
    (Process::Compile, &["Function", "AsyncFunction"]),
    (Process::Exec, &["exec"]),
    (Process::Unpickle, &["pickle.loads", "dill.loads", "cloudpickle.loads"]),
    (Process::ShellLine, &[
        "os.system", "os.popen", "os.execute", "io.popen", "IO.popen", "system", "shell_exec", "passthru", "popen",
        "subprocess.getoutput", "subprocess.getstatusoutput", "commands.getoutput", "asyncio.create_subprocess_shell",
        "child_process.exec", "*.execSync", "shelljs.exec", "execa.execaCommand", "execa.execaCommandSync",
        "execa.command", "execa.commandSync", "execa.$", "zx.$", "bun.$", "Bun.$", "Runtime.getRuntime().exec",
        "Kernel.system", "sh",
    ]),
    (Process::Program, &[
        "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output", "subprocess.Popen",
        "os.startfile", "pty.spawn", "pexpect.spawn", "pexpect.run", "asyncio.create_subprocess_exec",
        "child_process.spawn", "child_process.execFile", "*.spawnSync", "*.execFileSync", "spawn", "execFile", "execa",
        "execa.execa", "execa.execaSync", "execa.sync", "cross-spawn", "cross-spawn.sync", "Bun.spawn", "bun.spawn",
        "Deno.Command", "Deno.run", "exec.Command", "Command.new", "Process.Start", "ProcessBuilder", "Open3.*",
    ]),
    (Process::Replace, &[
        "os.execv", "os.execve", "os.execvp", "os.execvpe", "os.execl", "os.execlp", "os.posix_spawn",
        "os.posix_spawnp",
    ]),
    (Process::Redirect, &["os.dup2"]),
];
