//! `findings`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::findings::Part;
use crate::runtime::replace::check_output;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to write to
    folder: PathBuf,
    /// Make only this part; can be repeated [default: all]
    #[arg(long, value_enum, value_name = "PART")]
    only: Vec<Part>,
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        std::fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))?;
        check_output(&self.folder.join("README.md"), &terminal.control)?;
        let is_wanted = |part: &&Part| self.only.is_empty() || self.only.contains(part);
        for part in Part::value_variants().iter().filter(is_wanted) {
            if let Some(name) = part.to_possible_value() {
                terminal.note(format_args!("Making {}.", name.get_name()));
            }
            part.make(&self.folder, &terminal.control)?;
        }
        Ok(())
    }
}
