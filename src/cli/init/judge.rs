//! What `init --judge` adds to the workflow.

use crate::judge::Agent;

const STEPS: &str = "    steps:\n";
const COPILOT_PERMISSION: &str = "      copilot-requests: write # the judge\n";
const CACHE_STEP: &str = "      # A fork's pull request is not judged, since it gets no secret and a
      # read-only token. It can read this cache, and cannot change what other
      # runs find there.
      - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: .judge-cache
          key: judge-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: judge-
";

/// `workflow` ends with the action's inputs.
pub fn added_to(workflow: &str, agent: Agent) -> String {
    let (permission, login) = match agent {
        Agent::Copilot => (COPILOT_PERMISSION, ""),
        Agent::Claude => ("", "          judge-token: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}\n"),
        Agent::Codex => ("", "          judge-api-key: ${{ secrets.OPENAI_API_KEY }}\n"),
    };
    let workflow = workflow.replace(STEPS, &[permission, STEPS, CACHE_STEP].concat());
    format!("{workflow}          judge: {}\n{login}          judge-cache: .judge-cache\n", agent.name())
}

/// What the user has to do for the judge, or could have one by.
pub fn advice(judge: Option<Agent>) -> &'static str {
    match judge {
        None => "To have a model judge each change too, with no API key, add `--judge copilot` or `--judge claude`.",
        Some(Agent::Copilot) => "Copilot will judge each change but a fork's. The repository's owner is billed for it.",
        Some(Agent::Claude) => {
            "Claude Code will judge each change but a fork's. Run `claude setup-token`, and keep the token as the \
            secret CLAUDE_CODE_OAUTH_TOKEN."
        }
        Some(Agent::Codex) => "Codex will judge each change but a fork's. Keep its key as the secret OPENAI_API_KEY.",
    }
}
