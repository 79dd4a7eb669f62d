//! Functions that read, write, list and delete files.

use super::Table;

/// Takes a path as its first argument, unless its comment says that it is a method of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileCall {
    /// Opens it in the mode that it is given.
    Open,
    OpenArchive,
    /// Makes an archive that has no file yet.
    NewArchive,
    /// Makes a file in memory.
    Buffer,
    OpenToWrite,
    Read,
    /// Writes its second argument there.
    Write,
    /// A method of a file that is open for writing.
    WriteOpen,
    /// A method of an archive, which is given the path of a file or a folder.
    AddToArchive,
    /// Writes its first argument to the open file that is its second.
    Dump,
    /// A method of a stream, which is given an open file.
    Pipe,
    Copy,
    /// Takes a name, a format and a folder.
    MakeArchive,
    /// Takes options and a list of paths.
    Pack,
    TemporaryFile,
    TemporaryPath,
    MakeFolder,
    Delete,
    /// Lists a folder, or the matches of a pattern.
    List,
    SetMode,
    /// From here on, methods of a path.
    PathOpen,
    PathRead,
    PathWrite,
    PathMakeFolder,
    PathDelete,
    PathList,
    PathSetMode,
}

#[rustfmt::skip]
pub const FILES: Table<FileCall> = &[
    (FileCall::Open, &[
        "open", "fopen", "os.open", "io.open", "codecs.open", "gzip.open", "bz2.open", "lzma.open", "aiofiles.open",
        "File.open", "Deno.open", "fs.*.open", "fs.openSync", "os.Open", "File.new",
    ]),
    (FileCall::OpenArchive, &["tarfile.open", "tarfile.TarFile", "*.ZipFile"]),
    (FileCall::NewArchive, &["archiver", "adm-zip", "AdmZip", "jszip", "JSZip"]),
    (FileCall::Buffer, &["*.BytesIO"]),
    (FileCall::OpenToWrite, &["*.createWriteStream", "os.Create"]),
    (FileCall::Read, &[
        "*.readFile", "*.readFileSync", "*.readTextFile", "*.readTextFileSync", "*.createReadStream",
        "*.read_to_string", "*.ReadAllText", "*.ReadAllBytes", "*.dotenv_values", "*.readJson", "*.readJsonSync",
        "File.read", "File.binread", "File.readlines", "IO.read", "IO.binread", "IO.readlines", "Bun.file",
        "sqlite3.connect",
    ]),
    (FileCall::Write, &[
        "*.writeFile", "*.writeFileSync", "*.appendFile", "*.appendFileSync", "*.writeTextFile", "*.writeTextFileSync",
        "*.file_put_contents", "*.WriteAllText", "*.outputFile", "*.outputFileSync", "File.write", "IO.write",
        "Bun.write",
    ]),
    (FileCall::WriteOpen, &[
        "<writer>.write", "<writer>.writelines", "<writer>.end", "<archive>.writestr", "<archive>.addfile",
        "<archive>.addFile", "<archive>.append",
    ]),
    (FileCall::AddToArchive, &[
        "<archive>.add", "<archive>.write", "<archive>.directory", "<archive>.file", "<archive>.addLocalFolder",
        "<archive>.addLocalFile",
    ]),
    (FileCall::Dump, &["*.dump", "*.safe_dump", "*.copyfileobj"]),
    (FileCall::Pipe, &["*.pipe"]),
    (FileCall::Copy, &[
        "shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree", "shutil.move", "FileUtils.cp",
        "FileUtils.cp_r", "FileUtils.copy", "FileUtils.mv", "*.copyFile", "*.copyFileSync", "*.cpSync", "fs.*.cp",
        "fs-extra.copy", "fs-extra.copySync", "File.Copy",
    ]),
    (FileCall::MakeArchive, &["*.make_archive"]),
    (FileCall::Pack, &["tar.c", "tar.create"]),
    (FileCall::TemporaryFile, &["*.NamedTemporaryFile"]),
    (FileCall::TemporaryPath, &[
        "*.mktemp", "*.mkdtemp", "*.mkdtempSync", "*.mkstemp", "*.TemporaryDirectory", "*.makeTempDir",
        "*.makeTempDirSync", "*.mktmpdir", "*.MkdirTemp",
    ]),
    (FileCall::MakeFolder, &[
        "os.mkdir", "os.makedirs", "os.MkdirAll", "fs.*.mkdir", "mkdir", "makedirs", "FileUtils.mkdir_p", "Deno.mkdir",
        "*.mkdirSync", "*.ensureDir", "*.ensureDirSync", "*.mkdirp",
    ]),
    (FileCall::Delete, &[
        "os.remove", "os.unlink", "os.rmdir", "os.removedirs", "os.Remove", "os.RemoveAll", "fs.*.rm", "fs.*.rmdir",
        "fs.*.unlink", "fs.*.remove", "fs-extra.*.rm", "fs-extra.*.rmdir", "fs-extra.*.unlink", "fs-extra.*.remove",
        "Deno.remove", "File.delete", "FileUtils.rm", "FileUtils.remove_dir", "Directory.Delete", "del",
        "del.deleteAsync", "rimraf.sync", "del.sync", "unlink", "rm", "rmdir", "*.rmtree", "*.rmSync", "*.rmdirSync",
        "*.unlinkSync", "*.removeSync", "*.deleteSync", "*.rm_rf", "*.rm_r", "*.remove_dir_all", "*.rimraf",
        "*.rimrafSync", "*.send2trash", "*.emptyDir", "*.emptyDirSync",
    ]),
    (FileCall::List, &[
        "os.walk", "os.listdir", "os.scandir", "os.ReadDir", "glob.glob", "glob.iglob", "glob.sync", "glob",
        "fast-glob", "fast-glob.sync", "fg.sync", "globby", "globby.globby", "walk", "listdir", "Dir.glob",
        "Dir.children", "filepath.Walk", "Deno.readDir", "*.readdir", "*.readdirSync", "*.globSync",
    ]),
    (FileCall::SetMode, &["os.chmod", "os.Chmod", "chmod", "fs.*.chmod", "*.chmodSync", "File.chmod"]),
    (FileCall::PathOpen, &["*.open"]),
    (FileCall::PathRead, &["*.read_text", "*.read_bytes"]),
    (FileCall::PathWrite, &["*.write_text", "*.write_bytes"]),
    (FileCall::PathMakeFolder, &["*.mkdir"]),
    (FileCall::PathDelete, &["*.unlink"]),
    (FileCall::PathList, &["*.glob", "*.rglob", "*.iterdir", "<path>.walk"]),
    (FileCall::PathSetMode, &["*.chmod"]),
];
