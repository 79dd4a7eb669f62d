//! Records what a file's commands need of the tree: the tasks that they name, and the files that they start by path.

use super::references::route;
use super::scan::Scan;
use crate::facts::{Stance, Start, TaskCall, Value};
use crate::limits;
use crate::text::Span;

#[derive(Default)]
pub struct Needs {
    pub calls: Vec<TaskCall>,
    pub starts: Vec<Start>,
}

impl Scan {
    /// Records that the file at `path` is started with no interpreter named.
    pub fn needs_executable(&mut self, span: &Span, path: &Value) {
        if !self.is_carried_out() || !path.spellings().any(|written| written.contains('/')) {
            return;
        }
        let routes = path.spellings().filter_map(route).collect();
        let start = Start { routes, folders: self.folders().all().to_vec(), span: self.locate(span) };
        let starts = &mut self.memory::<Needs>().starts;
        if starts.len() < limits::CLAIMS && starts.last() != Some(&start) {
            starts.push(start);
        }
    }

    pub fn needs_task(&mut self, call: TaskCall) {
        if !self.is_carried_out() {
            return;
        }
        let call = TaskCall { span: self.locate(&call.span), ..call };
        let calls = &mut self.memory::<Needs>().calls;
        if calls.len() < limits::CLAIMS && calls.last() != Some(&call) {
            calls.push(call);
        }
    }

    fn is_carried_out(&self) -> bool {
        let context = self.context();
        context.stance <= Stance::Unclear && !context.aside && context.concealed.is_none()
    }
}
