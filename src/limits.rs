//! The bounds on input, work and output. `docs/limits.md` states the main ones for users.
//!
//! A number that is a part of what a rule or a grammar means, such as how many words may lie between a verb and its
//! object, is no bound, and stays beside that code.
//!
//! Passing a limit is never a silent skip: it becomes a finding or an error.

const MIB: usize = 1 << 20;

/// Bytes of one text file that are analysed.
pub const TEXT_BYTES: usize = 16 * MIB;
/// Bytes of one file of any kind that are loaded.
pub const FILE_BYTES: usize = 128 * MIB;
/// Bytes of text in one skill, archives unpacked.
pub const SKILL_BYTES: usize = 128 * MIB;
/// Punctuation marks and line ends in one text, each of which can take a parser 300 bytes of memory.
pub const TEXT_MARKS: usize = 1_500_000;
/// In a data file, so many marks count as one.
pub const DATA_MARKS_AS_ONE: usize = 4;
/// And in JavaScript, whose parser needs less, and whose bundles are mostly marks.
pub const JAVASCRIPT_MARKS_AS_ONE: usize = 2;
/// Those of one unit, or of all the manifests of one tree, which are in memory together.
pub const SKILL_MARKS: usize = 3_000_000;
/// Bytes of memory for files that are kept in case another unit has them too.
pub const KEPT_BYTES: usize = 48 * MIB;
/// Bytes and files in the cache on disk, and bytes of summaries in it for one tree.
pub const CACHE_BYTES: usize = 256 * MIB;
pub const CACHE_FILES: usize = 400;
pub const MEMO_BYTES: usize = 48 * MIB;
/// Threads that audit, each with a unit in memory.
pub const THREADS: usize = 8;
/// Bytes of frontmatter.
pub const FRONTMATTER_BYTES: usize = 256 * 1024;
/// Values in the frontmatter, once aliases are expanded.
pub const YAML_NODES: usize = 50_000;
/// Levels of YAML, Markdown, shell or script nesting.
pub const NESTING: usize = 200;
/// The height of a script's syntax tree, where a bracket counts 40, a `+` 1 and any other operator or keyword 4.
pub const SCRIPT_HEIGHT: usize = 20_000;
/// Levels of a script's tree that are followed, with those of the functions that it calls. A sum is one level.
pub const SCRIPT_DEPTH: usize = 600;
/// Python of up to so many bytes cannot be nested deeply enough to harm its parser.
pub const UNMEASURED_PYTHON_BYTES: usize = 64 * 1024;
/// Tokens that the JavaScript parser may read again, as it tries arrow functions and types. Each can take 100 bytes.
pub const REREAD_TOKENS: usize = 5_000_000;
/// Bytes of functions that are read again to see what they start, on top of four times the script's size.
pub const REREAD_RESERVE_BYTES: usize = 8 * MIB;
/// Bytes of the JavaScript parser's memory that a thread keeps for the next script.
pub const KEPT_ARENA_BYTES: usize = 4 * MIB;
/// The work of following one file's values, in bytes copied: so much for any file, and more for each of its bytes.
pub const WORK_PER_FILE: usize = 32 * MIB;
pub const WORK_PER_BYTE: usize = 128;
/// Words in one script, where each shell command counts as one more. Each can take 400 bytes of memory.
pub const SCRIPT_WORDS: usize = 1_000_000;
/// Here-documents with no end, and `[[` that open no conditional, after which a script's others are plain commands.
pub const FAILED_READINGS: usize = 32;
/// Bytes of a shell's `(( … ))`. A longer one is read as commands.
pub const ARITHMETIC_BYTES: usize = 400;
/// Bytes in which the end of a here-document is looked for.
pub const HERE_DOCUMENT_BYTES: usize = MIB;
/// Things that one file does, each of which takes 1 kB of memory by the time that it is judged.
pub const FACTS: usize = 500_000;
/// Paths that one file runs or reads, each counted once more for each folder that it may start from.
pub const ROUTES: usize = 2_000_000;
/// Levels of code within code, and bytes of such code in one file.
pub const LAYERS: usize = 12;
pub const NESTED_BYTES: usize = 4 * TEXT_BYTES;
/// Writes and calls followed back to where their data came from, in one unit.
pub const TRACE_STEPS: usize = 2_000_000;
/// Paths looked up or matched to find what one unit runs and reads, and how many of them compiling a glob counts as.
pub const SEARCH_STEPS: usize = 5_000_000;
pub const GLOB_STEPS: usize = 200;

// The bounds in this group only choose how exactly a value is known. What is past them is still read.

/// Bytes of a value's text.
pub const VALUE_BYTES: usize = 256 * 1024;
/// Origins that a value carries. The rest are put by, and followed when it is used.
pub const ORIGINS: usize = 32;
/// Those of each kind that it keeps even then.
pub const KEPT_ORIGINS: usize = 2;
pub const KEPT_SECRETS: usize = 16;
/// Items of a list or map that are kept apart, besides private ones and addresses, and such parts at any depth.
pub const PARTS: usize = 64;
pub const NESTED_PARTS: usize = 512;
/// Items for which a loop's body is read again. Private paths and secrets come on top.
pub const LOOP_ITEMS: usize = 8;
/// Calls within one another that are read again with their arguments.
pub const CALL_DEPTH: usize = 6;
/// Bytes of a script's functions that are read again with their arguments, on top of the script's own size.
pub const REREAD_BYTES: usize = 20_000;
/// Folders above a path that `parents` gives, and classes above or below one in which a member is looked for.
pub const PARENTS: usize = 10;
pub const CLASS_LEVELS: usize = 8;
/// Bytes of a text that is cut into words, or in which a part is replaced.
pub const REPLACED_BYTES: usize = 4096;
/// Bytes of values in one shell script, past which a function is read again only for an address or private data.
pub const SHELL_WORK: usize = 2 * MIB;
/// Paths that one value may be, as in a loop. Past this, it is any path in their folders.
pub const SPELLINGS: usize = 64;
/// Bytes of a path.
pub const PATH_BYTES: usize = 1024;
/// Bytes of a dotted name, such as `os.path.join`.
pub const NAME_BYTES: usize = 200;
/// Characters of an object that is spelled out as settings.
pub const SERIALISED_CHARS: usize = 2_000;
/// How many bytes later a sentence can still refer to what another said.
pub const SENTENCE_REACH: usize = 500;

/// Bytes of a paragraph that are read again to see how it speaks of a file or a fence.
pub const FRAMING_BYTES: usize = 600;
/// Tokens of one sentence. Longer ones are read in overlapping parts.
pub const SENTENCE_TOKENS: usize = 400;
pub const SENTENCE_OVERLAP: usize = 60;
/// Brackets and quotations within one another that are told apart.
pub const CLAUSE_DEPTH: usize = 8;
/// A quotation mark that is not closed within this many bytes is a stray one.
pub const QUOTATION_BYTES: usize = 400;
/// Bytes of a command that stands in prose with no backticks.
pub const BARE_COMMAND_BYTES: usize = 4_096;
/// Writes to one path past which equal ones are merged.
pub const CROWDED_WRITES: usize = 32;

/// Bytes of an address, and of a command that installs packages, that the sweep reads.
pub const SWEEP_ADDRESS_BYTES: usize = 512;
pub const SWEEP_COMMAND_BYTES: usize = 16_384;
/// Bytes on each side of an address that say whether it is a link for the reader.
pub const SWEEP_CONTEXT_BYTES: usize = 240;

/// Bytes after a request in which its reply is looked for.
pub const REPLY_BYTES: usize = 2_000;
/// Facts of a unit that are searched on behalf of one other.
pub const EVENTS_SEARCHED: usize = 5_000;
/// Packages in one question to OSV, pages of one answer, the size of a reply, and how long a rate limit is waited out.
pub const OSV_BATCH: usize = 1_000;
pub const OSV_PAGES: usize = 20;
pub const OSV_REPLY_BYTES: u64 = 32 << 20;
pub const OSV_PATIENCE: std::time::Duration = std::time::Duration::from_secs(10);
/// Programs that are listed for one unit.
pub const PROGRAMS: usize = 500;
/// Capabilities that a report lists for one unit. A comparison counts them all.
pub const CAPABILITIES: usize = 200;
/// Gains that a comparison lists for one unit, which is more than a comment has room for.
pub const GAINS: usize = 8_000;
/// Places shown on the way from a source to its use.
pub const FLOW_STEPS: usize = 8;
/// Characters of a message, and of a path or command that it quotes.
pub const MESSAGE_CHARS: usize = 600;
pub const QUOTED_CHARS: usize = 80;
/// Links followed to resolve one path.
pub const LINK_HOPS: usize = 40;
/// Calls of other units by name that are kept of one entry.
pub const HAND_OFFS: usize = 1000;
/// Uses in one file that are looked through for each path that it misses.
pub const USES_COMPARED: usize = 5000;
/// Findings that one rule lists for one skill. The last one counts the rest.
pub const FINDINGS_PER_RULE: usize = 100;
/// Related locations kept with one finding.
pub const RELATED: usize = 20;
/// Files in one commit. A few git objects can describe billions.
pub const TREE_ENTRIES: usize = 1_000_000;
/// Bytes of all their paths.
pub const TREE_PATH_BYTES: usize = 96 * MIB;
/// Entries in all the archives of one skill or download.
pub const ARCHIVE_ENTRIES: usize = 50_000;
/// Archives within archives.
pub const ARCHIVE_DEPTH: usize = 4;
/// Bytes of one download, or of an archive that is vetted.
pub const DOWNLOAD_BYTES: usize = 200 * MIB;
/// Files fetched one by one, where a repository's archive lacks them or is too large.
pub const SINGLE_DOWNLOADS: usize = 500;

// How far a search goes.

/// Folders of skills within folders of skills, that are searched for links.
pub const LIBRARY_DEPTH: usize = 4;
/// The same, behind a link.
pub const LINKED_LIBRARY_DEPTH: usize = 2;
/// Folders above a skill in which a lock file is looked for.
pub const LOCK_LEVELS: usize = 4;
/// Folders below a plain one in which `inventory` looks for repositories.
pub const REPOSITORY_LEVELS: usize = 3;
/// Folders above a file in which its SKILL.md is looked for.
pub const SKILL_LEVELS: usize = 6;
/// Folders, from a vetted one up, in which its plugin's manifest is looked for.
pub const VETTED_PLUGIN_LEVELS: usize = 4;
/// Folders above a plugin's settings or licence that may hold the skill that they are downloaded for.
pub const SETTINGS_LEVELS: usize = 2;
/// Slashes in the name of a branch.
pub const BRANCH_SLASHES: usize = 8;
/// Commits of a skill that are counted on GitHub.
pub const COMMITS_COUNTED: usize = 100;
/// An archive may hold the file that so small a Git LFS pointer stands for.
pub const LFS_POINTER_BYTES: usize = 200;
/// Commits looked through for the last change.
pub const HISTORY_COMMITS: usize = 20_000;
/// Bytes of a log's line that are read at once. A longer one is read in pieces.
pub const LOG_LINE_BYTES: u64 = 4 << 20;
/// Each script costs a search of the whole skill, and a skill with more is a program with its own layout.
pub const SCRIPTS_SEARCHED: usize = 200;
/// A description this long is no placeholder for merely saying "skill description".
pub const PLACEHOLDER_BYTES: usize = 60;
/// A longer name is too long to be taken for a well-known one.
pub const LOOK_ALIKE_BYTES: usize = 256;
/// Skills of one group that are compared for a percentage, or listed. The rest are counted.
pub const GROUP_MEMBERS: usize = 20;
/// Parsers recurse as deep as the nesting limit allows, on every thread.
pub const STACK_BYTES: usize = 64 << 20;

// How much of one thing is looked at, or shown.

/// Bytes of an address that are looked at.
pub const ADDRESS_BYTES: usize = 2_048;
/// Characters of a capability's subject. Baselines store subjects cut to this length.
pub const SUBJECT_CHARS: usize = 400;
/// Bytes of a `for` or a `read` in which the variables that it sets are looked for.
pub const ASSIGNING_BYTES: usize = 80;
/// Bytes of an HTML tag in Markdown that say whether it hides its text.
pub const TAG_BYTES: usize = 200;
/// Bytes of a word that is taken for a file's name.
pub const MENTIONED_NAME_BYTES: usize = 300;
/// Levels of an expression, with those of its variables, that are looked through.
pub const EXPRESSION_LEVELS: usize = 60;
/// Bytes after a sentence in which the fence that it introduces is looked for.
pub const FENCE_REACH: usize = 400;
/// Printed prose can hold a command that prints prose. Deeper than this, nobody would be reading it.
pub const PRINTED_LAYERS: usize = 3;
/// Bytes of a callback that is cheap enough to read again for each item, and the calls that may be around it.
pub const SHORT_CALLBACK: usize = 2_000;
pub const SHALLOW_CALLS: usize = 3;
/// Bytes of a function that only works out a value, up to which it is read again for each call.
pub const SHORT_FUNCTION: usize = 600;
/// Functions of one name that other files can call. A minifier gives thousands the same name.
pub const FUNCTION_NAMESAKES: usize = 4;
/// Characters of a commit status's description.
pub const STATUS_CHARS: usize = 130;
/// Times that GitHub is asked whether it has taken the SARIF.
pub const SARIF_POLLS: u32 = 5;
/// Characters of a version in CycloneDX, whose schema allows 1,024.
pub const VERSION_CHARS: usize = 1_000;
/// Characters of a cell in the inventory's table.
pub const INVENTORY_CELL_CHARS: usize = 160;
/// URLs taken from one skill.
pub const URLS_PROBED: usize = 500;
/// How many files beside a stray one are searched for its name.
pub const NEIGHBOURS_SEARCHED: usize = 64;
/// Characters of one line of a diff.
pub const DIFF_LINE_CHARS: usize = 2_000;
/// Past this, a diff is still right but no longer the shortest.
pub const DIFF_TIME: std::time::Duration = std::time::Duration::from_secs(2);
/// Bytes at a file's start that decide whether it is text.
pub const TEXT_SAMPLE_BYTES: usize = 4096;
/// Drafts of one place come close together, so only the last few are compared.
pub const DRAFTS_COMPARED: usize = 4;
/// Removed units that one line may count for, when a rename is looked for.
pub const RENAME_HOLDERS: usize = 50;
/// Lines of a unit's entry that are compared for that.
pub const RENAME_LINES: usize = 5_000;
/// A longer text is not taken for the path of something private.
pub const PRIVATE_PATH_BYTES: usize = 300;
/// Characters of a line in which a setting is looked for.
pub const SETTING_LINE_CHARS: usize = 200;
/// Bytes at a file's start that say whether it is one of our reports.
pub const REPORT_HEAD_BYTES: usize = 2_000;
/// A skill's files among which a missing one's near miss is looked for.
pub const NEAR_MISSES_SEARCHED: usize = 2000;
/// Bytes at a generated file's start that say whether it is a program.
pub const PROGRAM_HEAD_BYTES: u64 = 256;
/// Lines from which a script's language is guessed.
pub const GUESSED_LINES: usize = 60;
/// Lines in which the start of a misplaced frontmatter is looked for.
pub const FRONTMATTER_LEAD_LINES: usize = 40;
/// Levels of invalid frontmatter that are still read.
pub const LOOSE_YAML_DEPTH: usize = 8;

// The network.

/// Time to connect.
pub const CONNECT_TIME: std::time::Duration = std::time::Duration::from_secs(15);
/// Time for a call to an API.
pub const REQUEST_TIME: std::time::Duration = std::time::Duration::from_secs(120);
/// A transfer may be long, as long as it does not stall.
pub const TRANSFER_TIME: std::time::Duration = std::time::Duration::from_secs(30 * 60);
/// Time for which a transfer may stall.
pub const STALL_TIME: std::time::Duration = std::time::Duration::from_secs(120);
/// Bytes of a server's refusal that are read.
pub const REFUSAL_BYTES: u64 = 4096;
/// Tries of one request.
pub const REQUEST_TRIES: u32 = 4;
/// A run does not wait longer than this for one reply's limit to pass.
pub const LONGEST_WAIT: std::time::Duration = std::time::Duration::from_secs(90);
/// Redirects that a fetch follows, after the first.
pub const GIT_REDIRECTS: usize = 5;
/// Someone is waiting at a terminal, so a longer rate limit is reported.
pub const INTERACTIVE_WAIT: std::time::Duration = std::time::Duration::from_secs(5);
/// Redirects that any other request follows.
pub const REDIRECTS: usize = 10;
/// Time for a skill's URL to answer.
pub const PROBE_TIME: std::time::Duration = std::time::Duration::from_secs(5);
/// Hosts that are probed at once.
pub const HOSTS_AT_ONCE: usize = 24;
/// Requests in a row that a host may leave unanswered. Its other URLs are reported as not contacted.
pub const PROBE_SILENCES: usize = 3;
/// Pages of one list from GitHub.
pub const API_PAGES: usize = 1000;

// How much a report lists. It says how much more there is.

/// Lines that a small terminal shows at once.
pub const SCREEN_LINES: usize = 22;
/// Skills that the health table lists whole. Of more, it lists those that need something.
pub const HEALTH_ROWS: usize = 20;
/// More COULDs than this would be a list of chores.
pub const COULDS_SHOWN: usize = 5;
/// Lines that a comment shows unfolded, and those that each unit gets before another gets more.
pub const OPEN_LINES: usize = 21;
pub const OPEN_LINES_OF_A_UNIT: usize = 3;
/// SHOULDs past this many items are folded in a comparison's comment.
pub const OPEN_ITEMS: usize = 2;
/// Room in a comment for the tags of its folds, and for saying what was left out.
pub const COMMENT_FRAME_BYTES: usize = 400;
/// Edited files of one unit that get a line each, and differences within one text that are quoted.
pub const FILES_SHOWN: usize = 3;
pub const DIFFERENCES_SHOWN: usize = 3;
/// An edit of up to so many lines is quoted.
pub const QUOTED_LINES: usize = 4;
/// Lines of a larger edit from which a few are picked to be quoted.
pub const SAMPLED_LINES: usize = 80;
/// A line with more new words than this is no more likely to be picked.
pub const TELLING_WORDS: usize = 20;
/// Characters of a description or a sentence that is quoted.
pub const DESCRIPTION_CHARS: usize = 300;
/// A smaller change in a unit's size is not told.
pub const NOTABLE_TOKENS: usize = 100;
/// Characters of one value in an outline.
pub const OUTLINE_CHARS: usize = 2_000;
/// With more entries than this removed or added, none is taken for an edit of another.
pub const PAIRED_EDITS: usize = 200;
/// Scripts that are followed from one hook, and guards of one unit that are followed through a change.
pub const HOOK_SCRIPTS: usize = 32;
/// How far the end of a hook's reply is looked for.
pub const HOOK_REPLY_BYTES: usize = 4096;
/// How many of a skill's documents are searched for the path of a page that is named SKILL.md.
pub const PAGE_NEIGHBOURS: usize = 32;
pub const GUARDS_FOLLOWED: usize = 200;
/// Lines from a test in a guard to the answer that is taken for that test's.
pub const BRANCH_LINES: usize = 8;
/// Words of a heading or a lead that makes a directive of each item under it, such as "Never do this:".
pub const LABEL_WORDS: usize = 4;
/// Places shown for one finding.
pub const PLACES_SHOWN: usize = 4;
/// Gains of one kind on their first line, and on each that follows.
pub const GAINS_SHOWN: usize = 8;
pub const GAINS_ON_A_LINE: usize = 60;
/// Capabilities listed for a vetted skill.
pub const CAPABILITIES_SHOWN: usize = 15;
/// Uses listed for one variable.
pub const VARIABLE_PLACES: usize = 8;
/// The lines of one file that are read for what they say of a variable or a program.
pub const VARIABLE_MENTIONS: usize = 200;
/// Members of an archive that are named as unsafe to unpack.
pub const STRAY_MEMBERS: usize = 10;
/// Lines of one file's diff.
pub const DIFF_LINES: usize = 200;
/// Lines of all the diffs of one unit's drift, in text and in JSON.
pub const DRIFT_LINES: usize = 600;
pub const DRIFT_LINES_IN_JSON: usize = 5_000;
/// Files that the text of one unit's drift names.
pub const DRIFT_FILES: usize = 50;
/// Lines of the diff between copies.
pub const DEDUPE_DIFF_LINES: usize = 40;
/// GitHub shows no more annotations of each level from one step. The verdict counts them all.
pub const ANNOTATIONS_PER_LEVEL: usize = 10;
/// Results in SARIF. GitHub keeps no more, so the gravest are chosen.
pub const SARIF_RESULTS: usize = 5_000;
/// Skills whose gains SARIF lists.
pub const SARIF_GAINING_SKILLS: usize = 500;
/// Past this many bytes, a finding loses its block on how to accept it, to make room for more findings.
pub const COMMENT_ROOMY_BYTES: usize = 30_000;
/// GitHub's limit is 65,536 characters. The rest is room for the marker.
pub const COMMENT_BYTES: usize = 65_000;
/// The runner drops a summary of over 1 MiB.
pub const JOB_SUMMARY_BYTES: usize = 900_000;

// Characters of a text that are shown, before an ellipsis.

/// A key, a tool or a name in a narrow place.
pub const WORD_CHARS: usize = 40;
/// What a description loses to a comment.
pub const LOST_TEXT_CHARS: usize = 60;
/// Entries that one section of `status` lists.
pub const STATUS_ENTRIES: usize = 10;
/// The changes that it shows of one unit.
pub const STATUS_DETAILS: usize = 5;
/// What a cell of the health table names.
pub const CELL_CHARS: usize = 24;
/// A name in the health table.
pub const TABLE_NAME_CHARS: usize = 64;
/// Words quoted within a sentence or a title.
pub const PHRASE_CHARS: usize = 80;
/// A description or a reason in a list.
pub const SENTENCE_CHARS: usize = 100;
/// The summary of one of vet's checks.
pub const CHECK_SUMMARY_CHARS: usize = 110;
/// The same, with a count of others after it.
pub const COUNTED_SUMMARY_CHARS: usize = 96;
/// A name, a path or a line that shares its line with other text.
pub const INLINE_CHARS: usize = 120;
/// A quoted line, a list of terms, or a summary from a registry.
pub const PASSAGE_CHARS: usize = 160;
/// An address, a place or a value on a line of its own.
pub const VALUE_CHARS: usize = 200;
/// A server's reason for refusing.
pub const REFUSAL_CHARS: usize = 300;
/// A skill's name within its id in the quarantine. The record has the whole name.
pub const QUARANTINE_NAME_CHARS: usize = 48;

/// Links to folders that are followed, one within another, in the search for agent files.
pub const AGENT_LINK_HOPS: usize = 4;

/// Entries that are looked at through such links.
pub const AGENT_LINKED_FILES: usize = 500_000;

/// How far after its name a secret is looked for, and the longest that is taken whole with no quotes around it.
pub const SECRET_VALUE_BYTES: usize = 2_048;
pub const SECRET_WORD_BYTES: usize = 512;
/// A value of more words may be an order to the agent, which a reviewer must see.
pub const PASSPHRASE_WORDS: usize = 8;
/// A masked value of so many words may be one too, so the judge is told of it.
pub const SENTENCE_WORDS: usize = 4;
/// Of packages that may have come with their skill, the files that are searched though they show no sign of harm.
pub const SHIPPED_FILES_SEARCHED: usize = 2_000;
pub const KEY_BLOCK_BYTES: usize = 32 << 10;
/// A file's secrets that are known again in a message, and how many of them may start alike.
pub const SECRETS_REMEMBERED: usize = 10_000;
pub const SECRETS_ALIKE: usize = 32;

/// Tokens that all of a run's requests to a paid judge may hold, unless the user says.
pub const JUDGE_BUDGET: usize = 1_000_000;
pub const JUDGE_REQUEST_TOKENS: usize = 24_000;
/// A model that reasons spends most of these on that.
pub const JUDGE_ANSWER_TOKENS: usize = 16_000;
/// A larger file may be sent without its markup or its indentation.
pub const JUDGE_WHOLE_BYTES: usize = 4 << 10;
/// A request that fails after so long is not sent again.
pub const JUDGE_SLOW: std::time::Duration = std::time::Duration::from_secs(30);
/// Past this, the change that a request shows is still right but no longer the shortest.
pub const JUDGE_DIFF_TIME: std::time::Duration = std::time::Duration::from_secs(5);
pub const JUDGE_REPLY_BYTES: u64 = 4 << 20;
pub const JUDGE_JOBS: usize = 4;
pub const JUDGE_SECONDS: u64 = 300;
/// The longest `retry-after` that is waited out.
pub const JUDGE_PATIENCE: std::time::Duration = std::time::Duration::from_secs(90);
/// A server that counts less than this share of our estimate has cut the request.
pub const JUDGE_LEAST_READ_PERCENT: usize = 60;
/// What one unit's requests hold of the engine's findings and facts.
pub const JUDGE_CANDIDATES: usize = 20;
pub const JUDGE_FACTS: usize = 20;
pub const JUDGE_FIELD_CHARS: usize = 1_500;
pub const JUDGE_WHY_CHARS: usize = 400;
/// Reasons for which something was not judged that a report for people lists.
pub const JUDGE_NOTICES: usize = 5;

/// Paths, tasks or imports of one file that are held against the tree.
pub const CLAIMS: usize = 2_000;
/// Those of one unit's paths that are reported, and searched for among the renames.
pub const STALE_PATHS: usize = 200;
/// Packages or Makefiles that are searched for a task. With more, nothing is said of one that is not found.
pub const TASK_FILES: usize = 500;
/// Lines of one `.gitignore`.
pub const IGNORE_LINES: usize = 2_000;
/// New files that a lost one is compared with, and files of a lost folder that are searched for.
pub const RENAME_CANDIDATES: usize = 50;
/// Files of a lost folder whose content is searched for.
pub const RENAME_WITNESSES: usize = 5;
/// Folders that a skill names, and in which its paths are looked for.
pub const STATED_FOLDERS: usize = 20;

/// Bytes of one message from an editor, or of one event from an agent.
pub const EVENT_BYTES: usize = 4 * TEXT_BYTES;
/// The least pause between two looks at the disk, for an editor that does not watch it.
pub const DISK_POLL: std::time::Duration = std::time::Duration::from_secs(1);
/// The pause is also so many times as long as the last look took.
pub const DISK_POLL_REST: u32 = 50;
/// How long the guard vets before it has the user asked. Copilot waits 30 s for a hook, and OpenClaw 10 s for a policy.
pub const HOOK_TIME: std::time::Duration = std::time::Duration::from_secs(25);
pub const INSTALL_POLICY_TIME: std::time::Duration = std::time::Duration::from_secs(8);
/// Paths of one command that the guard follows.
pub const GUARD_PATHS: usize = 1_000;
/// Findings that an agent is told of at once, and the longest word of a path that it is shown.
pub const GUARD_FINDINGS: usize = 10;
pub const GUARD_WORD_BYTES: usize = 14;
/// Bytes under one path that are remembered before a tool writes there, and how long a session's memory is kept.
pub const GUARD_MEMORY_BYTES: usize = 4 * MIB;
pub const GUARD_MEMORY_AGE: std::time::Duration = std::time::Duration::from_secs(24 * 60 * 60);
/// How long a project's graph is trusted to say that a file is an ordinary one.
pub const GUARD_GRAPH_SECONDS: i64 = 300;

/// Matches of one custom rule in one file.
pub const CUSTOM_MATCHES: usize = 1_000;
/// Units with one fault in one field, from which that is one item.
pub const SHARED_CAUSE: usize = 4;
/// Edits of one fix that a report carries.
pub const FIX_EDITS: usize = 500;
/// Review suggestions that one run posts.
pub const SUGGESTIONS: usize = 10;
/// Merge commits that an approval is followed back through.
pub const APPROVAL_MERGES: usize = 20;

/// How many variables are followed from the prompt of an agent in CI.
pub const PROMPT_SOURCES: usize = 32;
/// How many of the jobs that an agent's job waits for are looked at.
pub const WORKFLOW_JOBS: usize = 256;
