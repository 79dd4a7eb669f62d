//! Where in its file a reference stands, and how it is spoken of there.

use super::{Reference, Unit};
use crate::extract::prose::{self, Framing};
use crate::facts::Mention;
use crate::syntax::markdown::{Block, BlockKind};

impl Reference {
    pub fn mention<'a>(&self, unit: &'a Unit) -> &'a Mention {
        &unit.files[self.file].mentions()[self.mention]
    }

    /// The Markdown block that it is in.
    pub fn block<'a>(&self, unit: &'a Unit) -> Option<&'a Block> {
        unit.files[self.file].document.as_ref()?.block_at(self.mention(unit).span.start)
    }

    pub fn is_fenced(&self, unit: &Unit) -> bool {
        self.block(unit).is_some_and(|block| matches!(block.kind, BlockKind::Fence(_)))
    }

    /// How its sentence speaks of it.
    pub fn framing(&self, unit: &Unit) -> Framing {
        let Some(block) = self.block(unit).filter(|_| !self.is_fenced(unit)) else { return Framing::default() };
        prose::framing(unit.files[self.file].source(), &block.span, &block.codes, self.mention(unit).span.start)
    }
}
