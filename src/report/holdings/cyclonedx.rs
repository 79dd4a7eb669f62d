//! The inventory as a CycloneDX 1.6 bill of materials. It has no time or serial number, so that it repeats.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::VERSION;
use crate::inventory::{Kind, Row, Survey};
use crate::limits;
use crate::report::json::unmasked;
use crate::text::{clip, visible};

/// Our prefixes, and the types of package URLs.
const PURL_TYPES: &[(&str, &str)] = &[
    ("npm", "npm"),
    ("pypi", "pypi"),
    ("cargo", "cargo"),
    ("go", "golang"),
    ("gem", "gem"),
    ("docker", "docker"),
    ("composer", "composer"),
    ("nuget", "nuget"),
];

/// Each of the three is by `bom-ref`.
#[derive(Default)]
struct Bom {
    components: BTreeMap<String, Value>,
    services: BTreeMap<String, Value>,
    dependencies: BTreeMap<String, BTreeSet<String>>,
}

pub fn render(surveys: &[Survey], is_complete: bool) -> String {
    let mut bom = Bom::default();
    for survey in surveys {
        bom.add_repository(survey);
    }
    let dependencies = bom.dependencies.iter().map(|(user, used)| json!({"ref": user, "dependsOn": used}));
    let is_complete = is_complete && surveys.iter().all(|survey| survey.unread.is_empty());
    unmasked(&json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {
            "tools": {"components": [{"type": "application", "name": "skilltriage", "version": VERSION}]},
            "properties": [property("complete", &is_complete.to_string())],
        },
        "components": Vec::from_iter(bom.components.values()),
        "services": Vec::from_iter(bom.services.values()),
        "dependencies": Vec::from_iter(dependencies),
    }))
}

fn property(name: &str, value: &str) -> Value {
    json!({"name": format!("skilltriage:{name}"), "value": value})
}

fn component(kind: &str, reference: &str, name: &str, version: Option<&str>) -> Value {
    let mut component = json!({"type": kind, "bom-ref": reference, "name": name});
    if let Some(version) = version {
        component["version"] = clip(version, limits::VERSION_CHARS).into();
    }
    component
}

impl Bom {
    fn add_repository(&mut self, Survey { stamp, policy, rows, unread }: &Survey) {
        let repository = format!("repository:{}", stamp.repository);
        let whole = component("application", &repository, &stamp.repository, stamp.commit.as_deref());
        self.components.insert(repository.clone(), whole);
        self.note(&repository, "policy", &policy.to_string());
        self.note(&repository, "modified", &stamp.modified.to_string());
        for file in unread {
            self.note(&repository, "unread", &visible(&format!("{}: {}", file.path, file.reason)));
        }
        for row in rows {
            let unit = row.unit.as_ref().map(|unit| format!("unit:{}:{unit}", stamp.repository));
            if let Some(unit) = unit.as_ref().filter(|_| row.kind == Kind::Unit) {
                self.components.insert(unit.clone(), component("library", unit, &row.name, row.version.as_deref()));
                for (name, value) in [("kind", &row.detail), ("repository", &stamp.repository), ("path", &row.path)] {
                    self.note(unit, name, value);
                }
                self.dependencies.entry(repository.clone()).or_default().insert(unit.clone());
            } else {
                // Where the units were filtered out, what they hold is the repository's.
                let holder = unit.filter(|unit| self.components.contains_key(unit));
                self.add(holder.as_ref().unwrap_or(&repository), row);
            }
        }
    }

    fn add(&mut self, holder: &str, row: &Row) {
        if row.allowed == Some(false) {
            self.note(holder, "not-allowed", &row.name);
        }
        let version = row.version.as_deref();
        let reference =
            format!("{}:{}{}", row.kind.noun(), row.name, version.map_or(String::new(), |it| format!("@{it}")));
        match row.kind {
            Kind::Server | Kind::Host => {
                let properties = [property("kind", row.kind.noun())];
                let service = || json!({"bom-ref": reference, "name": row.name, "properties": properties});
                self.services.entry(reference.clone()).or_insert_with(service);
            }
            Kind::Package => {
                self.components.entry(reference.clone()).or_insert_with(|| package(&reference, &row.name, version));
            }
            Kind::Unit | Kind::Hook | Kind::Grant | Kind::Origin | Kind::Exception => {
                let version = version.map(|version| format!(" at {version}")).unwrap_or_default();
                return self.note(holder, row.kind.noun(), &format!("{}{version} [{}]", row.name, row.detail));
            }
        }
        self.dependencies.entry(holder.to_owned()).or_default().insert(reference);
    }

    fn note(&mut self, reference: &str, name: &str, value: &str) {
        let Some(component) = self.components.get_mut(reference) else { return };
        match &mut component["properties"] {
            Value::Array(properties) => properties.push(property(name, value)),
            none => *none = json!([property(name, value)]),
        }
    }
}

fn package(reference: &str, canonical: &str, version: Option<&str>) -> Value {
    let (registry, name) = canonical.split_once(':').unwrap_or(("", canonical));
    let mut package = component(if registry == "docker" { "container" } else { "library" }, reference, name, version);
    if let Some((_, kind)) = PURL_TYPES.iter().find(|(prefix, _)| *prefix == registry) {
        let escaped = |text: &str| text.replace('@', "%40").replace('+', "%2B");
        let version = version.map(|version| format!("@{}", escaped(version))).unwrap_or_default();
        package["purl"] = format!("pkg:{kind}/{}{version}", escaped(name)).into();
    }
    package
}
