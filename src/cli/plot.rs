//! `--plot`: writes a chart as SVG.

use std::path::{Path, PathBuf};

use stonepurse_engine::app::Chart;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::replace::{Replacement, check_output};
use stonepurse_engine::text::unmarked;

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
        let is_svg =
            |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
        match &self.path {
            Some(path) if !is_svg(path) => Err(Error::Request(format!(
                "{}: a plot's name must end in .svg",
                unmarked(path.display())
            ))),
            path => path.as_deref().map(|path| check_output(path, control)).transpose().map(drop),
        }
    }

    pub(super) fn draw(&self, chart: &Chart, control: &Control) -> Result<()> {
        self.path
            .as_ref()
            .map_or(Ok(()), |path| Replacement::new(path, control)?.fill(chart.svg()?))
    }
}
