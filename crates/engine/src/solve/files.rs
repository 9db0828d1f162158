//! The files of a solve: its checkpoint, and the table that is written from the checkpoint.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::{self, KeyFile, Listing};
use super::{Footprint, Plan, Solvable, SolveSettings};
use crate::error::{Error, Result, Work};
use crate::model::{AnyRules, Blueprint, Space};
use crate::runtime::allocator::return_freed_memory;
use crate::runtime::cluster::Cluster;
use crate::runtime::disk::{afford_disk, anchored};
use crate::runtime::replace::check_output;
use crate::runtime::target::target_of;
use crate::runtime::{Control, program};
use crate::solve::Backend;
use crate::store::table::{Description, General, Keys, write_table};
use crate::store::{Checkpoint, Identity, Packing};
use crate::text::unmarked;

/// The bytes that a slice takes in the checkpoint beside its cells.
const PER_SLICE: f64 = 80.0;

/// Estimates the bytes of the checkpoint and the bytes of the table. A variant that compresses
/// worse than its solver expects can still fill the disk. Its solve can then be resumed once there
/// is room.
fn file_sizes<G: Solvable>(
    plan: &Plan<G>,
    settings: &SolveSettings,
    packing: Packing,
) -> Result<(f64, f64)> {
    if settings.save.is_none() && settings.spill.is_none() {
        return Ok((0.0, 0.0));
    }
    let Footprint { slices, written, spilled, saved, .. } = plan.footprint(settings.purpose())?;
    let frames = PER_SLICE * (slices + plan.tiers().count() as f64);
    let cells = if packing == Packing::Raw { written } else { spilled };
    Ok((frames + cells, if settings.save.is_some() { saved } else { 0.0 }))
}

pub(super) fn disk_bytes<G: Solvable>(plan: &Plan<G>, settings: &SolveSettings) -> Result<f64> {
    let (checkpoint, table) = file_sizes(plan, settings, packing(plan, settings)?)?;
    Ok(checkpoint + table)
}

/// Adds to a refusal the memory and the disk that the solve would take if it spilled, provided that
/// spilling would save over a tenth of the memory.
pub(super) fn suggest_spill<G: Solvable>(
    mut refusal: Error,
    plan: &Plan<G>,
    settings: &SolveSettings,
) -> Error {
    let spilling = SolveSettings { spill: Some(PathBuf::new()), ..settings.clone() };
    if let Error::TooLarge { needed, work, .. } = &mut refusal
        && let (Ok(footprint), Ok(disk)) =
            (plan.footprint(settings.purpose()), disk_bytes(plan, &spilling))
        && let memory =
            footprint.plan_memory(spilling.spread(), plan.solver().division, &|| 0.0).bytes
        && memory < 0.9 * *needed
    {
        *work = Work::Spillable { memory: memory as u64, disk: disk as u64 };
    }
    refusal
}

/// Where a solve writes.
struct Places {
    /// The file that the table will replace.
    table: Option<PathBuf>,
    /// The folder to spill to.
    spill: Option<PathBuf>,
}

impl Places {
    /// Checks that the table can be written, and creates the folder.
    fn checked(settings: &SolveSettings, control: &Control) -> Result<Self> {
        let spill = settings.spill.as_deref().map(anchored).transpose()?;
        spill.as_deref().map(make_folder).transpose()?;
        // Checking the table's path also removes what killed runs have left beside it, so only the
        // rank that writes the table may check.
        let is_leader = settings.cluster.as_ref().is_none_or(Cluster::is_leader);
        let target = |path| {
            let path = &anchored(path)?;
            if is_leader { check_output(path, control) } else { target_of(path) }
        };
        Ok(Self { table: settings.save.as_deref().map(target).transpose()?, spill })
    }
}

/// The path of a checkpoint of some `kind` that lies beside its table.
fn beside(table: &Path, description: &Description, kind: &str) -> PathBuf {
    table.with_added_extension(format!("{}.{kind}", description.tag()))
}

/// The path of a checkpoint of some `kind` in the folder that a solve spills to.
fn inside(folder: &Path, description: &Description, kind: &str) -> PathBuf {
    folder.join(format!("{}.{}.{kind}", description.game, description.tag()))
}

/// The files that a solve writes.
#[derive(Default)]
pub(super) struct Files {
    pub checkpoint: Option<Checkpoint>,
    /// The file that the table will replace.
    pub table: Option<PathBuf>,
}

impl Files {
    /// Checks that the files can be written, and opens the checkpoint with any tiers that an
    /// earlier run has left in it. All ranks must call this.
    pub(super) fn open<G: Solvable>(
        plan: &Plan<G>,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<Self> {
        let cluster = settings.cluster.as_ref();
        if cluster.is_none() && settings.save.is_none() && settings.spill.is_none() {
            return Ok(Self::default());
        }
        let description = describe_rules(plan.game(), plan.up_to());
        let identity = Identity {
            table_header: &description.header(),
            solver: plan.solver().form,
            code: if plan.is_general() { program::checksum()? } else { ranking_checksum(plan)? },
        };
        if let Some(cluster) = cluster {
            cluster.agree(&(&identity, &settings.save, &settings.spill), control)?;
        }
        let Places { table, spill } = Places::checked(settings, control)?;
        let packing = packing(plan, &SolveSettings { save: table.clone(), ..settings.clone() })?;
        let (checkpoint_bytes, table_bytes) = file_sizes(plan, settings, packing)?;
        let beside_table = table.as_ref().map(|table| beside(table, &description, "partial"));
        let (path, table_beside) = match (&spill, beside_table.clone()) {
            (Some(folder), _) => {
                table.iter().try_for_each(|table| afford_disk(table, table_bytes))?;
                // Only a checkpoint that stores values can become a table. That kind is named
                // `partial`, and the kind of a solve that does not save is named `spill`.
                let [mut own, mut other] =
                    ["spill", "partial"].map(|kind| inside(folder, &description, kind));
                if table.is_some() {
                    std::mem::swap(&mut own, &mut other);
                }
                if other.exists() || beside_table.is_some_and(|path| path.exists()) {
                    control.warn(
                        "this solve was begun with other settings of ‹save› or ‹spill›; its files serve only those, and stay",
                    );
                }
                (own, 0.0)
            }
            (None, Some(path)) => (path, table_bytes),
            (None, None) => return Ok(Self::default()),
        };
        let named = table.as_ref().filter(|_| settings.spill.is_none()).unwrap_or(&path);
        afford_disk(named, checkpoint_bytes + table_beside - Checkpoint::bytes_at(&path)? as f64)?;
        let checkpoint = Checkpoint::open(path, &identity, packing, cluster, control)?;
        Ok(Self { checkpoint: Some(checkpoint), table })
    }
}

/// Creates the folder without first asking whether it exists. NFS would cache the answer "no", even
/// after another rank has created the folder.
fn make_folder(folder: &Path) -> Result<()> {
    let no_folder = || {
        Error::Request(format!("cannot spill to \"{}\"; name a folder", unmarked(folder.display())))
    };
    match fs::create_dir_all(folder) {
        Ok(()) if folder.as_os_str().is_empty() => Err(no_folder()),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(no_folder()),
        made => made.map_err(Error::at(folder)),
    }
}

/// Writes the table of a solved plan. All ranks must call this, and the leader does the writing.
pub(super) fn write<G: Solvable>(
    path: &Path,
    plan: &Plan<G>,
    tiers: &Checkpoint,
    settings: &SolveSettings,
    control: &Control,
) -> Result<()> {
    return_freed_memory();
    let write =
        || write_table(path, &describe(plan)?, &*G::backend().table_layout(plan), tiers, control);
    let Some(cluster) = &settings.cluster else { return write() };
    tiers.merge(cluster, control)?;
    if cluster.is_leader() {
        write()?;
    }
    cluster.barrier(control)
}

/// What the header of a plan's table says.
pub fn describe<G: Solvable>(plan: &Plan<G>) -> Result<Description> {
    let description = describe_rules(plan.game(), plan.up_to());
    if !plan.is_general() {
        return Ok(description);
    }
    let keys = |listing: &Arc<Listing>| {
        Ok::<_, Error>(Keys {
            start: start_key(plan.game())?,
            index_bytes: listing.index().len() as u64,
        })
    };
    let general = General {
        program: program::checksum()?,
        plies_to_end: plan.has_plies_to_end(),
        keys: plan.listing().map(keys).transpose()?,
    };
    Ok(Description { general: Some(general), ..description })
}

/// The key of the start, as a table's header has it.
pub(super) fn start_key<G: Solvable>(game: &G) -> Result<String> {
    Ok(format!("{:x}", listing::Identity::needed(game, &game.start())?.key))
}

fn describe_rules<G: Solvable>(game: &G, up_to: Option<u32>) -> Description {
    let Blueprint { name, options, defaults, .. } = game.blueprint();
    let rules = AnyRules::of(game.rules()).without_optional_defaults(options, &defaults());
    Description { game: name.into(), rules, up_to, general: None }
}

/// Opens the checkpoint for the keys of a solve that saves or spills. In a cluster there is none,
/// since each rank lists the keys for itself.
pub(super) fn key_file<G: Solvable>(
    game: &G,
    settings: &SolveSettings,
    control: &Control,
) -> Result<Option<KeyFile>> {
    if settings.cluster.is_some() {
        return Ok(None);
    }
    let description = describe_rules(game, settings.up_to);
    let path = match Places::checked(settings, control)? {
        Places { spill: Some(folder), .. } => inside(&folder, &description, "keys"),
        Places { table: Some(table), .. } => beside(&table, &description, "keys"),
        _ => return Ok(None),
    };
    let identity = Identity {
        table_header: &description.header(),
        solver: "keys 1",
        code: program::checksum()?,
    };
    let checkpoint = Checkpoint::open(path, &identity, Packing::Compressed, None, control)?;
    Ok(Some(KeyFile { checkpoint, is_spilled: settings.spill.is_some() }))
}

/// Whether to compress the checkpoint. Compressing takes a fifth of the time of a save. That time
/// is not worth spending if the checkpoint is small enough for the system's file cache and the disk
/// has ample room.
fn packing<G: Solvable>(plan: &Plan<G>, settings: &SolveSettings) -> Result<Packing> {
    const MOST_RAW: u64 = 1 << 30;
    const AMPLE: f64 = 8.0;
    let Some(table) = settings.save.as_ref().filter(|_| settings.spill.is_none()) else {
        return Ok(Packing::Compressed);
    };
    let (raw, _) = file_sizes(plan, settings, Packing::Raw)?;
    let is_raw = plan.positions() <= MOST_RAW && afford_disk(table, AMPLE * raw).is_ok();
    Ok(if is_raw { Packing::Raw } else { Packing::Compressed })
}

/// A checksum of the sizes of some tiers and of a few positions in each, so that it changes when
/// the numbering of positions does.
fn ranking_checksum<G: Solvable>(plan: &Plan<G>) -> Result<u32> {
    const TIERS: usize = 64;
    const POSITIONS: u64 = 8;
    let mut crc = crc32fast::Hasher::new();
    for tier in plan.tiers().rev().step_by(plan.space().tiers().div_ceil(TIERS).max(1)) {
        let size = plan.space().listed(tier);
        crc.update(&size.to_le_bytes());
        for position in plan.positions_at(tier, size / 3..size.min(size / 3 + POSITIONS))? {
            crc.update(position.to_string().as_bytes());
        }
    }
    Ok(crc.finalize())
}
