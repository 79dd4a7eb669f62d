//! Sorts the parts of a request into what logs in and what is carried.

use crate::catalog::Source;
use crate::catalog::credentials::LOGIN_WORDS;
use crate::facts::{Payload, Taint, Value};
use crate::text::contains_any;

#[derive(Clone)]
pub struct Message {
    pub data: Value,
    pub login: Value,
    pub payload: Payload,
    /// As in [`crate::facts::Act::Send`].
    pub is_only_built: bool,
}

impl Default for Message {
    fn default() -> Self {
        Self { data: Value::default(), login: Value::default(), payload: Payload::Constant, is_only_built: false }
    }
}

impl Message {
    pub fn body(&mut self, body: &Value) {
        self.data.absorb(&body.taints);
        if !body.is_constant() {
            self.payload = Payload::Data;
        }
    }

    /// A part of the address. A key there is how many services log in.
    pub fn query(&mut self, part: &Value) {
        for taint in &part.taints {
            let is_key = taint.source == Source::Secret && !taint.encoded;
            let part = if is_key { &mut self.login } else { &mut self.data };
            part.absorb(std::slice::from_ref(taint));
        }
        // One field of a file, such as an id among settings, only picks what is fetched.
        let is_carried = |taint: &Taint| {
            taint.is_content() && (taint.encoded || !taint.picked) || taint.source == Source::Secret && taint.encoded
        };
        if part.taints.iter().any(is_carried) {
            self.payload = Payload::Data;
        } else if !part.is_constant() {
            self.payload = self.payload.max(Payload::Lookup);
        }
    }

    pub fn header(&mut self, name: &str, value: &Value) {
        let is_login = Self::is_login(name);
        for taint in &value.taints {
            let is_carried = !is_login && taint.is_content() && (taint.encoded || !taint.picked);
            if is_carried {
                self.payload = Payload::Data;
                self.data.absorb(std::slice::from_ref(taint));
            } else {
                self.login.absorb(std::slice::from_ref(taint));
            }
        }
    }

    /// Whether a header, an option or a parameter of this name says who is calling.
    pub fn is_login(name: &str) -> bool {
        contains_any(&name.to_ascii_lowercase(), LOGIN_WORDS)
    }
}
