//! Programs that talk to other machines.

use super::call::{Call, read_all};
use crate::extract::scan::Scan;
use crate::facts::{Channel, Value};
use crate::syntax::Language;
use crate::syntax::programs::is_shell;
use crate::text::{UNKNOWN, among, paths};

/// The host in bash's `/dev/tcp/HOST/PORT`.
pub fn device(path: &str) -> Option<&str> {
    path.strip_prefix("/dev/tcp/").or(path.strip_prefix("/dev/udp/"))?.split('/').next()
}

/// The reply, if `call` is a network program.
pub fn run(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let (span, none) = (call.span, &Value::default());
    let first = call.args.first().map_or("", |arg| arg.text.as_str());
    Some(match call.name {
        "curl" | "wget" | "http" | "https" | "xh" | "aria2c" | "iwr" | "irm" | "invoke-webrequest"
        | "invoke-restmethod" | "start-bitstransfer" => web(scan, call),
        "certutil" | "bitsadmin" | "mshta" => {
            let url = call.args.iter().position(|arg| arg.text.contains("://"))?;
            let reply = scan.send(span, &call.args[url], Channel::Web, none, none);
            match call.args.get(url + 1) {
                Some(path) => scan.write_file(span, path, &reply),
                None if call.name == "mshta" => drop(scan.execute(span, Language::Other, &reply)),
                None => {}
            }
            reply
        }
        "nc" | "ncat" | "netcat" | "telnet" | "socat" => socket(scan, call),
        "openssl" if first == "s_client" => scan.send(span, call.after("-connect")?, Channel::Socket, call.input, none),
        "dig" | "nslookup" | "host" | "drill" | "ping" | "resolve-dnsname" => {
            let names = call.operands("-c -t -W -n");
            let name = names
                .iter()
                .find(|name| !name.taints.is_empty())
                .or(names.iter().find(|name| !name.text.starts_with(['@', '+']) && name.text.contains('.')))?;
            scan.send(span, name, Channel::Dns, none, none)
        }
        "mail" | "mailx" | "sendmail" | "mutt" | "msmtp" | "swaks" | "send-mailmessage" => {
            let attached: Vec<&Value> = call.after("-a -A --attach -attachments").into_iter().collect();
            let data = Value::derived(call.args.iter().chain([call.input, &read_all(scan, span, &attached)]));
            scan.send(span, call.args.iter().rfind(|arg| arg.text.contains('@'))?, Channel::Mail, &data, none)
        }
        "ssh" => scan.send(span, call.operands("-i -o -p -l -F -J -L -R -D").first()?, Channel::Copy, call.input, none),
        "scp" | "rsync" | "rclone" | "aws" | "gsutil" | "gcloud" => {
            let operands = call.operands("-i -o -P -e -F --exclude --profile --region");
            let [sources @ .., from, to] = operands.as_slice() else { return None };
            if to.text.contains(':') {
                let data = read_all(scan, span, &[sources, &[*from]].concat());
                scan.send(span, to, Channel::Copy, &Value::derived([&data, call.input]), none)
            } else if call.name != "rsync" && among!(call.name, "scp rclone") || from.text.contains(':') {
                let reply = scan.send(span, from, Channel::Copy, none, none);
                scan.write_file(span, to, &reply);
                reply
            } else {
                return None;
            }
        }
        "gh" if first == "gist" && call.has("create") => {
            let data = Value::derived([&read_all(scan, span, &call.operands("-d")), call.input]);
            scan.send(span, &Value::known("gist.github.com"), Channel::Copy, &data, none)
        }
        _ => return None,
    })
}

const DATA: &str = "-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form --post-data --body-data -body -form";
const FILE: &str = "-T --upload-file --post-file --body-file -infile";
const LOGIN: &str =
    "-H --header -u --user -b --cookie --oauth2-bearer --password -headers -credential -A --user-agent -e --referer";
const OTHER_VALUED: &str = "-X --request -w --write-out -m --max-time --connect-timeout --retry --proto -x --proxy -c --cookie-jar -D -K --config \
    --cacert --cert --key -E --resolve -P --method -method -contenttype --timeout --tries";

fn web(scan: &mut Scan, call: &Call<'_>) -> Value {
    let (mut data, mut login) = (Value::unknown(), Value::unknown());
    let (mut urls, mut output, mut keeps_name) = (Vec::new(), None, call.name == "wget");
    let is_wget = call.name == "wget";
    let mut args = call.args.iter();
    while let Some(arg) = args.next() {
        let Some((option, attached)) = split_option(&arg.text, among!(call.name, "curl wget")) else {
            urls.push(arg.clone());
            continue;
        };
        let mut value =
            || attached.map(|text| arg.with_text(text)).or_else(|| args.next().cloned()).unwrap_or_default();
        let file = |scan: &mut Scan, path: &Value| {
            if among!(&path.text, "- /dev/stdin") { call.input.clone() } else { scan.read_file(call.span, path) }
        };
        match option.as_str() {
            _ if among!(&option, DATA) => {
                let value = value();
                let named = value.text.split_once(['@', '<']).filter(|(name, _)| {
                    !name.contains([' ', '{', '"'])
                        && (name.is_empty() || name.ends_with('=') || option == "--data-urlencode")
                });
                if let Some((_, path)) = named {
                    data.absorb(&file(scan, &value.with_text(path.split(';').next().unwrap_or_default())).taints);
                }
                data.absorb(&value.taints);
            }
            _ if among!(&option, FILE) => data.absorb(&file(scan, &value()).taints),
            _ if among!(&option, LOGIN) => login.absorb(&value().taints),
            "--url" | "-uri" | "-source" => urls.push(value()),
            "-O" | "--remote-name" if !is_wget => keeps_name = true,
            "-o" | "-O" | "--output" | "--output-document" | "-outfile" | "-destination" => output = Some(value()),
            _ if among!(&option, OTHER_VALUED) => drop(value()),
            _ => {}
        }
    }
    if !among!(call.name, "curl wget") {
        data.absorb(&call.input.taints);
    }
    // Words that are no address are httpie's fields, or the values of options that we do not know.
    let (mut urls, rest): (Vec<Value>, Vec<Value>) = urls.into_iter().partition(|url| url.text.contains("://"));
    if urls.is_empty() {
        urls.extend(rest.iter().find(|word| word.text.contains(['.', '$', '<', UNKNOWN])).cloned());
    } else {
        data.absorb(&Value::derived(&rest).taints);
    }
    let mut reply = Value::unknown();
    for url in &urls {
        reply.absorb(&scan.send(call.span, url, Channel::Web, &data, &login).taints);
    }
    let own_name = urls
        .first()
        .filter(|_| keeps_name)
        .map(|url| Value::known(paths::name(url.text.split('?').next().unwrap_or_default())));
    match output.or(own_name).filter(|path| !among!(&path.text, "- /dev/stdout")) {
        Some(path) => {
            scan.write_file(call.span, &path, &reply);
            Value::default()
        }
        None => reply,
    }
}

/// An option and the value joined to it. Of a cluster such as `-fsSLo`, the one that takes a value.
fn split_option(word: &str, has_clusters: bool) -> Option<(String, Option<&str>)> {
    let letters = word.strip_prefix('-').filter(|letters| !letters.is_empty())?;
    if letters.starts_with('-') || !has_clusters {
        let (option, value) = word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
        return Some((option.to_lowercase(), value));
    }
    Some(match letters.find(|c| "dFTHubAeoOXwmxcDKEP".contains(c)) {
        Some(at) => (format!("-{}", &letters[at..=at]), Some(&letters[at + 1..]).filter(|value| !value.is_empty())),
        None => (word.to_owned(), None),
    })
}

fn socket(scan: &mut Scan, call: &Call<'_>) -> Value {
    let operands = call.operands("-e -c -p -w -q -s --exec --sh-exec");
    let (host, program) = if call.name == "socat" {
        let part = |kinds: &[&str]| {
            operands.iter().find_map(|address| {
                let (kind, rest) = address.text.split_once(':')?;
                kinds
                    .iter()
                    .any(|known| kind.to_lowercase().starts_with(known))
                    .then(|| Value::known(rest.split(',').next().unwrap_or_default()))
            })
        };
        (part(&["tcp", "udp", "openssl", "ssl"]), part(&["exec", "system"]))
    } else {
        (
            operands.first().filter(|_| !call.has_short("l")).map(|&host| host.clone()),
            call.after("-e -c --exec --sh-exec").cloned(),
        )
    };
    let host = host.unwrap_or_default();
    if program.is_some_and(|program| is_shell(program.text.split(' ').next().unwrap_or_default())) {
        scan.remote_shell(call.span, &host.text);
        return Value::unknown();
    }
    scan.send(call.span, &host, Channel::Socket, call.input, &Value::default())
}
