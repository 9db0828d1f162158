//! The table format: sections of cells, in compressed blocks. `docs/table-format.md` describes it.

mod header;
mod reader;
mod writer;

pub use header::TableInfo;
pub(crate) use header::{CHECKPOINT_MAGIC, Description, General, Keys};
pub(crate) use reader::DEFAULT_CACHE;
pub use reader::{ExtraCache, TableFile};
pub use writer::{CHUNK_BLOCKS, ChunkWriter, Contents, TableChunk, write_table};
