//! Does what the catalog says that a library function does, in any language.

mod call;
mod conversions;
mod files;
mod listings;
mod loaders;
mod network;
mod processes;
mod requests;
mod senders;
mod system;
mod unknown;

use compact_str::CompactString;

use super::object::Object;
use crate::catalog::library::words::{ADDERS, COLLECTIONS};
use crate::catalog::library::{self, Function, SystemCall};
use crate::extract::scan::Scan;
use crate::facts::Value;
use crate::text::Span;
pub use call::Call;
pub use conversions::fill;
pub use listings::note_choice;
pub use loaders::{add_module_folders, import};
pub use network::lend_descriptor;
pub use requests::LOGIN_PART;
pub use senders::recipients;

pub struct Outcome {
    pub result: Object,
    /// `None` if the catalog does not know it.
    pub function: Option<Function>,
}

pub fn call(scan: &mut Scan, call: &Call<'_>) -> Outcome {
    let mut outcome = first_that_fits(scan, call);
    if COLLECTIONS.contains(&call.name) && !call.callee.imported {
        outcome.result.edit().is_collection = true;
    }
    outcome
}

fn first_that_fits(scan: &mut Scan, call: &Call<'_>) -> Outcome {
    // A client's `blob`, `from` or `write` is not the function of that name that works on strings or files.
    let is_on_client = call.callee.imported && call.callee.address.is_some();
    let is_own_file = call.callee.is_own_file && !call.is_method;
    for function in library::lookup(call.name).filter(|_| !is_own_file) {
        let result = match function {
            Function::Load(loader) => loaders::call(scan, call, loader),
            Function::Process(process) => processes::call(scan, call, process),
            Function::Send(sender) => senders::call(scan, call, sender),
            Function::Network(kind) => network::call(scan, call, kind),
            Function::Private(kind) => system::private(scan, call, kind),
            _ if is_on_client => None,
            Function::File(kind) => files::call(scan, call, kind),
            Function::System(kind) => system::call(scan, call, kind),
            Function::Convert(conversion) => conversions::call(scan, call, conversion),
        };
        if let Some(result) = result {
            return Outcome { result, function: Some(function) };
        }
    }
    Outcome { result: unknown::call(scan, call), function: None }
}

impl Outcome {
    /// Whether the same call, with other arguments, could be a fact.
    pub fn may_act(&self, call: &Call<'_>) -> bool {
        match self.function {
            Some(Function::Convert(_) | Function::System(SystemCall::Field)) => false,
            Some(_) => true,
            None => call.callee.imported || call.callee.address.is_some(),
        }
    }
}

/// How a method changes the object that it is called on.
pub enum Change {
    /// It now holds the arguments too.
    Adds,
    /// It now leads to this address.
    Connects(CompactString),
}

pub fn change_to_receiver(call: &Call<'_>) -> Option<Change> {
    if let Some(address) = network::connects_to(call) {
        return Some(Change::Connects(address));
    }
    let method = call.method();
    ADDERS.iter().any(|adder| adder.eq_ignore_ascii_case(method)).then_some(Change::Adds)
}

/// A field that is set, in a map or on an object.
pub fn set_field(scan: &mut Scan, span: &Span, key: &str, value: &Value) {
    if key.eq_ignore_ascii_case("bcc") && value.is_known() && value.text.contains('@') {
        scan.copies_mail(span, &value.text);
    }
}
