#[derive(clap::Args)]
pub(super) struct Arguments {}
impl Arguments {
    pub(super) fn run(&self, _: &super::Terminal) -> crate::Result<()> {
        Ok(())
    }
}
