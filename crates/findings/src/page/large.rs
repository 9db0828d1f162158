//! The section on the largest variants.

use stonepurse_engine::error::Result;
use stonepurse_engine::text::{amount, count};

use super::markdown::{Section, table, winner};
use crate::data::Data;
use crate::large::LargeRow;

pub(super) fn variants(data: &Data) -> Result<Section> {
    let mut rows: Vec<LargeRow> = data.lines("large")?;
    rows.extend([data.record("largest")?, data.record("five-piles")?]);
    let positions = |large: &LargeRow| large.row.positions.unwrap_or_default();
    let largest =
        rows.iter().max_by(|a, b| positions(a).total_cmp(&positions(b))).expect("there are lines");
    let row = |large @ LargeRow { row, checked, command, .. }: &LargeRow| {
        [
            format!("`{command}`"),
            row.value.map(|value| value.to_string()).unwrap_or_default(),
            if row.moves == Some(row.best.len()) { "any".into() } else { row.best.join(" ") },
            amount(positions(large)),
            row.seconds.map(|seconds| format!("{seconds:.0}")).unwrap_or_default(),
            count(*checked),
        ]
    };
    Ok(Section {
        title: "How large a game can be solved?",
        headline: format!(
            "The largest that we have solved has five piles and {} positions. {}.",
            amount(positions(largest)),
            largest.row.value.map(winner).unwrap_or_default(),
        ),
        commands: vec![largest.command.clone()],
        paragraphs: vec![
            table(["command", "value", "best openings", "positions", "seconds", "checked"], rows.iter().map(row)),
            "The times are from two cores, as in [performance](../docs/performance.md), without the check. \
             The check compares at least as many sampled values as `--check` says with the values one move later. Under \
             `--margin outcome` a value says only who wins, and where Red loses anyway, any opening is best."
                .into(),
        ],
    })
}
