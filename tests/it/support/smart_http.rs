//! Git's smart HTTP protocol, answered by git itself.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use super::server::{Reply, Request};

pub fn serve(origin: &Path, request: &Request) -> Reply {
    let mut git = super::bare("git");
    git.env("PATH", std::env::var_os("PATH").unwrap()).current_dir(origin);
    git.args(["-c", "uploadpack.allowAnySHA1InWant=true", "upload-pack", "--stateless-rpc"]);
    let is_listing = request.method == "GET";
    git.args(is_listing.then_some("--advertise-refs")).arg(".");
    let mut child = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&request.body).unwrap();
    let output = child.wait_with_output().unwrap().stdout;
    let (start, kind) =
        if is_listing { ("001e# service=git-upload-pack\n0000", "advertisement") } else { ("", "result") };
    Reply::new(200, [start.as_bytes(), &output].concat())
        .header("content-type", &format!("application/x-git-upload-pack-{kind}"))
}
