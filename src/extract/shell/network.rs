//! Programs that talk to other machines.

use super::call::{Call, read_all};
use crate::extract::scan::Scan;
use crate::extract::transfer::Message;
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
        "openssl" if first == "s_client" => scan.upload(span, call.after("-connect")?, Channel::Socket, call.input),
        "dig" | "nslookup" | "host" | "drill" | "ping" | "resolve-dnsname" => {
            let names = call.operands("-c -t -W -n");
            let name = names
                .iter()
                .find(|name| !name.taints.is_empty())
                .or(names.iter().find(|name| !name.text.starts_with(['@', '+']) && name.text.contains('.')))?;
            scan.send(span, name, Channel::Dns, none, none)
        }
        "mail" | "mailx" | "sendmail" | "mutt" | "neomutt" | "msmtp" | "ssmtp" | "s-nail" | "swaks" | "sendemail"
        | "send-mailmessage" => return mail(scan, call),
        "ssh" => {
            let operands = call.operands("-i -o -p -l -F -J -L -R -D");
            let (host, command) = operands.split_first()?;
            let mut message = Message::default();
            message.body(call.input);
            command.iter().for_each(|word| message.query(word));
            scan.transmit(span, host, Channel::Copy, &message)
        }
        "scp" | "pscp" | "rsync" | "rclone" | "aws" | "gsutil" | "gcloud" | "s3cmd" | "s5cmd" | "azcopy"
        | "ossutil" => {
            let operands = call.operands("-i -o -P -e -F --exclude --include --profile --region --acl --endpoint-url --storage-class --content-type --cache-control");
            let [sources @ .., from, to] = operands.as_slice() else { return None };
            let copies = among!(call.name, "scp pscp rsync") || call.has("cp mv sync rsync copy copyto move put rcat");
            if !copies {
                return None;
            } else if to.text.contains(':') {
                let data = read_all(scan, span, &[sources, &[*from]].concat());
                scan.upload(span, to, Channel::Copy, &Value::derived([&data, call.input]))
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
            scan.upload(span, &Value::known("gist.github.com"), Channel::Copy, &data)
        }
        _ => return None,
    })
}

const DATA: &str = "-d --data --data-binary --data-raw --data-ascii --data-urlencode --url-query --form-string --json -F --form --post-data --body-data -body -form";
const FILE: &str = "-T --upload-file --post-file --body-file -infile";
const LOGIN: &str = "-u --user --oauth2-bearer --password -credential -token";
const HEADER: &str = "-H --header -headers -b --cookie -A --user-agent -useragent -e --referer";
const OTHER_VALUED: &str = "-X --request -w --write-out -m --max-time --connect-timeout --retry --proto -x --proxy -c --cookie-jar -D -K --config \
    --cacert --cert --key -E --resolve -P --method -method -contenttype --timeout --tries";

fn web(scan: &mut Scan, call: &Call<'_>) -> Value {
    let mut message = Message::default();
    // With `-G`, the fields go in the address.
    let is_query = call.name == "curl"
        && (call.has("--get") || call.args.iter().any(|arg| among!(&arg.text, "-G -sG -Gs -sSG -fsSG -fsSLG")));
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
            if among!(&path.text, "- /dev/stdin") {
                Value::derived([call.input])
            } else {
                scan.read_file(call.span, path)
            }
        };
        match option.as_str() {
            _ if among!(&option, DATA) => {
                let value = value();
                let named = value.text.split_once(['@', '<']).filter(|(name, _)| {
                    !name.contains([' ', '{', '"'])
                        && (name.is_empty() || name.ends_with('=') || option == "--data-urlencode")
                });
                if let Some((_, path)) = named {
                    message.body(&file(scan, &value.with_text(path.split(';').next().unwrap_or_default())));
                }
                if is_query || option == "--url-query" { message.query(&value) } else { message.body(&value) }
            }
            _ if among!(&option, FILE) => message.body(&file(scan, &value())),
            _ if among!(&option, LOGIN) => message.login.absorb(&value().taints),
            _ if among!(&option, HEADER) => {
                let header = value();
                // PowerShell gives all of its headers at once.
                let end = header.text.find(':').filter(|_| option != "-headers").unwrap_or(header.text.len());
                message.header(
                    if option.contains("header") || option == "-H" { &header.text[..end] } else { "" },
                    &header,
                );
            }
            "--url" | "-uri" | "-source" => urls.push(value()),
            "-O" | "--remote-name" if !is_wget => keeps_name = true,
            "-o" | "-O" | "--output" | "--output-document" | "-outfile" | "-destination" => output = Some(value()),
            _ if among!(&option, OTHER_VALUED) => drop(value()),
            _ => {}
        }
    }
    if !among!(call.name, "curl wget") {
        message.body(call.input);
    }
    // Words that are no address are httpie's fields, or the values of options that we do not know.
    let (mut urls, rest): (Vec<Value>, Vec<Value>) = urls.into_iter().partition(|url| url.text.contains("://"));
    if urls.is_empty() {
        urls.extend(rest.iter().find(|word| word.text.contains(['.', '$', '<', UNKNOWN])).cloned());
    } else {
        for word in &rest {
            match word.text.split_once(['=', '@']).filter(|_| among!(call.name, "http https xh")) {
                Some((name, path)) if word.text[name.len()..].trim_start_matches('=').starts_with('@') => {
                    message.body(&scan.read_file(call.span, &word.with_text(path.trim_start_matches('@'))))
                }
                Some((_, value)) if !value.starts_with('=') => message.body(word),
                _ => message.query(word),
            }
        }
    }
    let mut reply = Value::unknown();
    for url in &urls {
        reply.absorb(&scan.transmit(call.span, url, Channel::Web, &message).taints);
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

fn mail(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let attached: Vec<&Value> = call.after("-a -A --attach -attachments").into_iter().collect();
    let mut message = Message::default();
    call.args.iter().chain([call.input]).for_each(|part| message.body(part));
    if !attached.is_empty() {
        message.body(&read_all(scan, call.span, &attached));
    }
    let is_sender = |arg: &Value| call.after("-f -r --from -from").is_some_and(|from| std::ptr::eq(from, arg));
    let given = call.args.iter().filter(|arg| !is_sender(arg)).map(|arg| arg.text.as_str());
    // `sendmail -t` takes them from the message.
    let headers = call.input.text.lines().filter_map(|line| line.split_once(':'));
    let headers = headers.filter(|(name, _)| among!(&name.to_ascii_lowercase(), "to cc bcc")).map(|(_, list)| list);
    let recipients =
        given.filter(|text| !text.contains(' ')).chain(headers).flat_map(|list| list.split([',', ' ', '<', '>']));
    let recipients = recipients.filter(|address| address.contains('@'));
    recipients.map(|to| scan.transmit(call.span, &Value::known(to), Channel::Mail, &message)).reduce(|_, last| last)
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
    scan.upload(call.span, &host, Channel::Socket, call.input)
}
