//! Saving a table: solve into a checkpoint, lay that out in sections, and rename.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::{Indexed, Plan, Purpose, Solution, Solvable};
use crate::error::Result;
use crate::model::{AnyRules, Space};
use crate::runtime::Control;
use crate::runtime::disk::afford_disk;
use crate::runtime::replace::check_output;
use crate::store::table::{Description, write_table};
use crate::store::{Checkpoint, Identity, Packing};

/// About what a position takes in the checkpoint and the table together. Games that compress worse
/// can still fill the disk, and then go on once there is room.
const BYTES_ON_DISK: f64 = 0.5;

/// Solves a variant, or with `up_to` its endgame, and saves the table.
///
/// Each finished tier goes to a `.partial` file beside `path`. After a failure or a cancellation,
/// the same call goes on from there. `path` is replaced only by a whole table.
///
/// ```
/// use stonepurse::{Control, Game, Stones, Table, Values, Variant, save};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("small.spt");
/// let game = Stones::from_flags("--piles 2,3,4")?;
/// save(&game, None, &path, &Control::new())?;
/// let table = Table::<Stones>::open(&path)?;
/// assert_eq!(table.value(&game.start())?.to_f64(), 3.5);
/// # Ok::<(), stonepurse::Error>(())
/// ```
///
/// # Errors
/// As [`solve`](crate::solve), [`NoRoom`](crate::Error::NoRoom) at once if the disk is too small,
/// and [`Io`](crate::Error::Io) if writing fails or another run holds the file.
pub fn save<G: Solvable>(
    game: &G,
    up_to: Option<u32>,
    path: impl AsRef<Path>,
    control: &Control,
) -> Result<Solution<G>> {
    let plan = Plan::new(game, up_to)?;
    plan.afford(Purpose::Save, control)?;
    let path = check_output(path.as_ref(), control)?;
    let description = describe(&plan);
    let identity = Identity {
        table_header: &description.header(),
        solver: plan.solver().form,
        code: if plan.is_dense() { program_checksum() } else { ranking_checksum(&plan) },
    };
    let beside = path.with_added_extension(format!("{}.partial", description.tag()));
    let saved_before = fs::metadata(&beside).map_or(0, |file| file.len());
    afford_disk(&path, BYTES_ON_DISK * plan.positions() as f64 - saved_before as f64)?;
    let checkpoint =
        Checkpoint::open(beside, &identity, packing(plan.positions(), &path), control)?;
    let saved = Solution::of(plan, Some(&checkpoint), control).and_then(|solution| {
        write_table(&path, &description, &*G::table_layout(solution.plan()), &checkpoint, control)?;
        Ok(solution)
    });
    if saved.is_ok() || checkpoint.is_empty() {
        checkpoint.remove()?;
    }
    saved
}

/// What the header of a plan's table says.
pub(crate) fn describe<G: Solvable>(plan: &Plan<G>) -> Description {
    let defaults = AnyRules::of(&G::Rules::default());
    let rules = AnyRules::of(plan.game().rules()).without_late_defaults(G::OPTIONS, &defaults);
    Description { game: G::NAME.into(), rules, up_to: plan.up_to() }
}

/// Compressing a checkpoint takes a fifth of a save. One that the system can keep in its cache is
/// not worth that, if the disk has ample room.
fn packing(positions: u64, path: &Path) -> Packing {
    const MOST_RAW: u64 = 1 << 30;
    const AMPLE_BYTES: f64 = 16.0;
    let is_raw = positions <= MOST_RAW && afford_disk(path, AMPLE_BYTES * positions as f64).is_ok();
    if is_raw { Packing::Raw } else { Packing::Compressed }
}

/// The rules of a game from outside have no version, so its checkpoint serves only the program
/// that wrote it, or none if that cannot be read.
fn program_checksum() -> u32 {
    let checksum = || {
        let mut program = BufReader::new(File::open(std::env::current_exe()?)?);
        let mut crc = crc32fast::Hasher::new();
        while let bytes @ [_, ..] = program.fill_buf()? {
            let len = bytes.len();
            crc.update(bytes);
            program.consume(len);
        }
        Ok(crc.finalize())
    };
    checksum().unwrap_or_else(|_: io::Error| fastrand::u32(..))
}

/// Over the sizes of some tiers and a few positions of each, so that it changes with the space.
fn ranking_checksum<G: Solvable>(plan: &Plan<G>) -> u32 {
    const TIERS: usize = 64;
    const POSITIONS: u64 = 8;
    let mut crc = crc32fast::Hasher::new();
    for tier in plan.tiers().rev().step_by(plan.space().tiers().div_ceil(TIERS).max(1)) {
        let size = plan.space().listed(tier);
        crc.update(&size.to_le_bytes());
        for position in plan.positions_at(tier, size / 3..size.min(size / 3 + POSITIONS)) {
            crc.update(position.to_string().as_bytes());
        }
    }
    crc.finalize()
}
