//! `--plot`: writes a chart as SVG.

use std::path::PathBuf;

use stonepurse_engine::app::Chart;
use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::replace::{Replacement, check_named_output};

#[derive(clap::Args)]
pub(super) struct PlotFlag {
    /// Draw the picture too
    #[arg(long = "plot", value_name = "FILE.svg")]
    path: Option<PathBuf>,
}

impl PlotFlag {
    /// Checks that the picture can be written, so that a bad path fails before the work and not
    /// after.
    pub(super) fn check(&self, control: &Control) -> Result<()> {
        self.path.iter().try_for_each(|path| check_named_output(path, "plot", &["svg"], control))
    }

    /// Draws the `chart`, which is made only if a picture was asked for.
    pub(super) fn draw(&self, chart: impl FnOnce() -> Chart, control: &Control) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        Replacement::new(path, control)?.fill(chart().svg()?)
    }
}
