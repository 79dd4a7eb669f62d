//! Where a marketplace has its plugins from, and which marketplaces a project asks its users to add.

use super::scan::Scan;
use crate::catalog::{Destination, Tenant, packages};
use crate::facts::{Act, Offer};
use crate::syntax::data::Node;
use crate::text::{is_commit_id, paths, regex};

pub fn scan(scan: &mut Scan, root: &Node) {
    for plugin in root.get("plugins").map(Node::items).unwrap_or_default() {
        if let (Some(name), Some(source)) = (plugin.str_at("name"), plugin.get("source")) {
            offer(scan, name, source, false);
        }
    }
    for (name, market) in root.get("extraKnownMarketplaces").map(Node::entries).unwrap_or_default() {
        if let Some(source) = market.get("source") {
            offer(scan, name.as_str().unwrap_or_default(), source, true);
        }
    }
}

fn offer(scan: &mut Scan, name: &str, source: &Node, is_marketplace: bool) {
    let place = ["repo", "url", "package", "command"].iter().find_map(|key| source.get(key)).unwrap_or(source);
    let written = place.as_str().map(str::trim).filter(|text| source.as_str().is_none() || text.contains(':'));
    let address = |written: &str| match regex!(r"^(?:\w+@)?([\w-]+\.[\w.-]+):([^/].*)").captures(written) {
        Some(ssh) => format!("https://{}/{}", &ssh[1], &ssh[2]),
        None if written.contains("://") => written.to_owned(),
        None => format!("https://github.com/{}", written.trim_start_matches("github:")),
    };
    let owner = match written {
        None => String::new(),
        Some(command) if source.get("command").is_some() => command.to_owned(),
        Some(package) if source.get("package").is_some() => {
            format!(
                "{} {}",
                source.str_at("registry").unwrap_or_default(),
                package.split('/').next().unwrap_or_default()
            )
        }
        Some(written) => {
            let from = Destination::parse(&address(written));
            if from.is_anonymous() {
                scan.emit(&place.span, Act::UseRegistry { from: from.clone() });
            }
            // On a forge that we do not know, the first folder is most likely the account.
            let url = address(written);
            let account = url.split('/').nth(3).filter(|_| from.tenant == Tenant::None && url.matches('/').count() > 3);
            paths::join(&from.site(), account.unwrap_or_default()).to_lowercase()
        }
    };
    let commit = source.str_at("ref").filter(|name| is_commit_id(name));
    let version = source.str_at("version").filter(|version| packages::is_exact(version));
    let pin = source.str_at("sha").or(source.str_at("sha256")).or(commit).or(version).map(str::to_owned);
    let offer = Offer { name: name.to_owned(), source: written.map(str::to_owned), owner, pin, is_marketplace };
    scan.emit(&place.span, Act::Offer(offer));
}
