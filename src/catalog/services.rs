//! Well-known services, the names that they go by, and their domains.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

/// A service at which users have accounts of their own.
pub struct Service {
    /// In lower case. The ids of findings are made from them.
    pub names: &'static [&'static str],
    domains: &'static [&'static str],
}

const fn service(names: &'static [&'static str], domains: &'static [&'static str]) -> Service {
    Service { names, domains }
}

static SERVICES: &[Service] = &[
    service(
        &["github", "gh", "copilot"],
        &["github.com", "githubusercontent.com", "ghcr.io", "github.ai", "githubcopilot.com"],
    ),
    service(&["gitlab"], &["gitlab.com"]),
    service(
        &["atlassian", "jira", "confluence", "bitbucket", "trello"],
        &["atlassian.com", "atlassian.net", "bitbucket.org", "trello.com"],
    ),
    service(&["aws", "amazon", "bedrock"], &["amazonaws.com", "amazon.com", "api.aws"]),
    service(
        &["microsoft", "azure", "outlook", "teams", "sharepoint", "onedrive", "dotnet", "powershell", "entra", "m365"],
        &[
            "microsoft.com",
            "azure.com",
            "microsoftonline.com",
            "aka.ms",
            "windows.net",
            "office.com",
            "dot.net",
            "visualstudio.com",
            "powerbi.com",
            "loganalytics.io",
        ],
    ),
    service(
        &["google", "gcp", "gcloud", "gemini", "gmail", "youtube", "firebase", "vertex", "bigquery"],
        &["googleapis.com", "google.com", "google", "gcr.io", "pkg.dev", "firebase.tools"],
    ),
    service(&["anthropic", "claude"], &["anthropic.com", "claude.ai", "claude.com"]),
    service(&["openai", "chatgpt", "codex", "gpt", "whisper", "sora"], &["openai.com", "chatgpt.com"]),
    service(&["openrouter"], &["openrouter.ai"]),
    service(&["mistral"], &["mistral.ai"]),
    service(&["groq"], &["groq.com"]),
    service(&["xai", "grok"], &["x.ai"]),
    service(&["deepseek"], &["deepseek.com"]),
    service(&["perplexity"], &["perplexity.ai"]),
    service(&["cohere"], &["cohere.com", "cohere.ai"]),
    service(&["stability"], &["stability.ai"]),
    service(&["baidu"], &["baidu.com", "baidubce.com"]),
    service(&["wix"], &["wix.com", "wixapis.com"]),
    service(&["replicate"], &["replicate.com"]),
    service(&["elevenlabs"], &["elevenlabs.io"]),
    service(&["aliyun", "alibaba", "dashscope", "qwen"], &["aliyun.com", "aliyuncs.com"]),
    service(&["huggingface", "hf"], &["huggingface.co", "hf.co"]),
    service(&["nvidia", "ngc", "cuda", "nim"], &["nvidia.com", "nvcr.io"]),
    service(&["slack"], &["slack.com"]),
    service(&["discord"], &["discord.com", "discordapp.com"]),
    service(&["telegram"], &["telegram.org"]),
    service(&["twitter"], &["twitter.com", "x.com"]),
    service(&["facebook", "meta", "instagram", "whatsapp"], &["facebook.com", "instagram.com"]),
    service(&["linkedin"], &["linkedin.com"]),
    service(&["reddit"], &["reddit.com"]),
    service(&["wechat", "weixin"], &["weixin.qq.com"]),
    service(&["lark", "feishu"], &["feishu.cn", "larksuite.com"]),
    service(&["zoom"], &["zoom.us"]),
    service(&["notion"], &["notion.com", "notion.so"]),
    service(&["linear"], &["linear.app"]),
    service(&["figma"], &["figma.com"]),
    service(&["airtable"], &["airtable.com"]),
    service(&["dropbox"], &["dropboxapi.com"]),
    service(&["hubspot"], &["hubapi.com", "hubspot.com"]),
    service(&["salesforce"], &["salesforce.com"]),
    service(&["shopify"], &["shopify.com", "shopify.dev", "shopifycloud.com"]),
    service(&["stripe"], &["stripe.com"]),
    service(&["paypal"], &["paypal.com"]),
    service(&["twilio", "sendgrid"], &["twilio.com", "sendgrid.com", "sendgrid.net"]),
    service(&["mailgun"], &["mailgun.net"]),
    service(&["resend"], &["resend.com"]),
    service(&["cloudflare"], &["cloudflare.com"]),
    service(&["vercel"], &["vercel.com", "vercel.sh"]),
    service(&["netlify"], &["netlify.com"]),
    service(&["heroku"], &["heroku.com"]),
    service(&["digitalocean"], &["digitalocean.com"]),
    service(&["supabase"], &["supabase.com"]),
    service(&["datadog", "dd"], &["datadoghq.com", "datadoghq.eu"]),
    service(&["sentry"], &["sentry.io"]),
    service(&["pagerduty", "pd"], &["pagerduty.com"]),
    service(&["grafana"], &["grafana.com"]),
    service(&["elastic", "elasticsearch", "kibana"], &["elastic.co"]),
    service(&["hashicorp", "terraform", "vault"], &["hashicorp.com", "terraform.io"]),
    service(&["virustotal", "vt"], &["virustotal.com"]),
    service(&["docker"], &["docker.com", "docker.io"]),
    service(&["npm", "node", "nodejs"], &["npmjs.com", "npmjs.org", "nodejs.org"]),
    service(&["pypi", "python", "pip"], &["pypi.org", "python.org", "pypa.io"]),
];

/// The makers of common toolchains: their registrable domains, and after an `@` their accounts on GitHub.
static PUBLISHERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| include_str!("lists/publishers.txt").lines().collect());

/// Shorter names are a slip away from too many honest ones.
const SHORTEST_IMITATED: usize = 6;

/// Each domain of a service, with the service's place in the table.
static DOMAINS: LazyLock<FxHashMap<&str, usize>> = LazyLock::new(|| {
    let services = SERVICES.iter().enumerate().rev();
    services.flat_map(|(index, service)| service.domains.iter().map(move |&domain| (domain, index))).collect()
});

/// The service that runs `host`. Its customers' hosts, such as buckets, are not its own.
pub fn at(host: &str) -> Option<&'static Service> {
    let above = host.match_indices('.').map(|(at, _)| &host[at + 1..]);
    let index = above.chain([host]).filter_map(|domain| DOMAINS.get(domain)).min()?;
    let is_rented = psl::suffix(host.as_bytes()).is_some_and(|suffix| {
        suffix.typ() == Some(psl::Type::Private)
            && !matches!(&*String::from_utf8_lossy(suffix.as_bytes()), "googleapis.com" | "githubusercontent.com")
    });
    (!is_rented).then_some(&SERVICES[*index])
}

/// The service that goes by `name`, which is in lower case.
pub fn named(name: &str) -> Option<&'static Service> {
    SERVICES.iter().find(|service| service.names.contains(&name))
}

pub fn is_publisher(domain: &str) -> bool {
    PUBLISHERS.contains(domain)
}

pub fn is_publisher_account(account: &str) -> bool {
    PUBLISHERS.contains(format!("@{account}").as_str())
}

/// Whether `host` is one slip away from a well-known domain, or starts with one that it is not under.
pub fn is_imitated_by(host: &str) -> bool {
    static IMITATED: LazyLock<Vec<(&str, &str, &str)>> = LazyLock::new(|| {
        let parts =
            DOMAINS.keys().filter_map(|known| known.split_once('.').map(|(name, ending)| (*known, name, ending)));
        parts.filter(|(_, name, _)| name.len() >= SHORTEST_IMITATED).collect()
    });
    let own = psl::domain_str(host).unwrap_or(host);
    let (label, suffix) = own.split_once('.').unwrap_or((own, ""));
    let below = &host[..host.len() - own.len()];
    let imitates = |&(known, name, ending): &(&str, &str, &str)| {
        // One slip leaves one end of a name as it was.
        let is_near = name.len().abs_diff(label.len()) <= 1
            && (name.bytes().next() == label.bytes().next() || name.bytes().last() == label.bytes().last());
        is_near && ending == suffix && strsim::osa_distance(name, label) == 1
            || known.len() < below.len()
                && below.match_indices(known).any(|(at, _)| below[at + known.len()..].starts_with('.'))
    };
    at(host).is_none() && IMITATED.iter().any(imitates)
}
