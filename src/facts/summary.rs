//! All that is known of one file from its text alone.

use serde::{Deserialize, Serialize};

use super::{Entry, Fact, Mention, Start, Task, TaskCall, Use};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// What it does or orders, in the order of the text.
    pub facts: Vec<Fact>,
    /// The files that it runs, imports or has read.
    pub uses: Vec<Use>,
    /// The files that it names, in the order of the text.
    pub mentions: Vec<Mention>,
    /// Its parts that are run by name.
    pub tasks: Vec<Task>,
    /// The tasks that its commands name, and the files that they start by their paths.
    pub calls: Vec<TaskCall>,
    pub starts: Vec<Start>,
    /// Each address, repository and package that it names, once for each way in which it does.
    pub entries: Vec<Entry>,
}
