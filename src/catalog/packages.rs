//! Which packages are well known, where packages usually come from, and the names that imitations aim at.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Destination;
use crate::text::regex;

#[rustfmt::skip]
const SOURCES: &[&str] = &[
    "pypi.org", "pythonhosted.org", "npmjs.org", "npmjs.com", "yarnpkg.com", "crates.io", "rubygems.org", "golang.org",
    "github.com", "githubusercontent.com", "gitlab.com", "pytorch.org", "nvidia.com", "anaconda.org", "anaconda.com",
    "huggingface.co", "npmmirror.com", "tsinghua.edu.cn", "aliyun.com", "amazonaws.com", "pkg.dev", "azure.com",
    "jfrog.io", "googleapis.com",
];
#[rustfmt::skip]
const POPULAR: &[&str] = &[
    "requests", "urllib3", "beautifulsoup4", "cryptography", "matplotlib", "tensorflow", "setuptools", "colorama",
    "python-dateutil", "selenium", "playwright", "anthropic", "langchain", "transformers", "scikit-learn", "sqlalchemy",
    "openpyxl", "pydantic", "express", "lodash", "typescript", "webpack", "prettier", "puppeteer", "mongoose",
    "cross-env", "electron", "nodemon", "discord.js",
];

/// Honest packages that are one slip away from a popular one.
const REAL_NEIGHBOURS: &[&str] =
    &["request", "urllib", "expresso", "cross_env", "python_dateutil", "scikit_learn", "pydantic2", "grequests"];

pub fn is_known_source(from: &Destination) -> bool {
    SOURCES.iter().any(|domain| from.is_under(domain))
}

/// The popular package whose name `name` is one slip away from.
pub fn imitated(name: &str) -> Option<&'static str> {
    let is_slip = |popular: &&str| popular.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(popular, name) == 1;
    let is_real = REAL_NEIGHBOURS.contains(&name);
    POPULAR.iter().copied().find(is_slip).filter(|_| !is_real)
}

/// Whether a version is one release, and not a range or a tag.
pub fn is_exact(version: &str) -> bool {
    regex!(r"^v?\d+\.\d+\.\d+([-+.]?\w+)*$|^[0-9a-f]{40}$").is_match(version)
}

static NPM: LazyLock<FxHashSet<&str>> = LazyLock::new(|| include_str!("lists/npm.txt").lines().collect());
static PYPI: LazyLock<FxHashSet<&str>> = LazyLock::new(|| include_str!("lists/pypi.txt").lines().collect());
const TOOLS: &str = include_str!("lists/tools.txt");

/// Whether so many use a package, or its registry so vets it, that it is no stranger. `package` is canonical.
pub fn is_well_known(package: &str) -> bool {
    let is_listed = match package.split_once(':').unwrap_or_default() {
        ("npm", name) => NPM.contains(name),
        ("pypi", name) => PYPI.contains(name),
        // Maintainers review what these hold. A tap, or an image under an account, is anybody's.
        ("system", _) => true,
        ("brew" | "docker", name) => !name.contains('/'),
        _ => false,
    };
    let covers = |tool: &str| tool.strip_suffix('*').map_or(tool == package, |start| package.starts_with(start));
    is_listed || TOOLS.lines().any(covers)
}
