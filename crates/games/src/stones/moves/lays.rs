//! Every content of the piles, with its lays.

use std::ops::Range;
use std::slice::from_ref;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{BySide, Game, Side, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::threads::{self, PART};
use stonepurse_engine::solve::graph::Actions;

use crate::stones::census::Census;
use crate::stones::piles::{Content, Counts, Piles, Run, held};
use crate::stones::space::StoneSpace;
use crate::stones::{Capture, Move, Position, Stones};

/// What is known of a content without its lays.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub held: BySide<u16>,
    /// The number of the same content with the colours exchanged.
    pub swapped: u32,
    /// The most stones that these piles could take in one turn.
    capacity: u16,
}

impl Entry {
    /// The reserves that remain of `living` beside this content, or `None` if the content needs
    /// more stones than `living` has.
    #[inline]
    pub(super) fn reserves(self, living: Counts) -> Option<Counts> {
        let left = |side| living[side].checked_sub(self.held[side].into());
        Some(Counts { red: left(Side::Red)?, green: left(Side::Green)? })
    }

    #[inline]
    pub(super) fn can_lay(self, game: &Stones, reserve: usize) -> bool {
        reserve > 0 && game.hand(reserve as u32).least <= self.capacity.into()
    }
}

/// The lays of some consecutive contents. They lie in *runs*, one for each content and each number
/// of stones laid, ordered by the content first.
#[derive(Default)]
pub(super) struct LayList {
    /// The index in `targets` at which each run begins, and then the end of the last run.
    starts: Vec<u32>,
    targets: Vec<u32>,
    /// The action number of each lay in `targets`. The list is empty if no actions are wanted.
    actions: Vec<u32>,
}

/// The moves of one position.
#[derive(Clone, Copy)]
pub(super) struct Legal<'a> {
    pub targets: &'a [u32],
    /// The action number of each move. The slice is empty if no actions are wanted.
    pub actions: &'a [u32],
}

impl Legal<'_> {
    #[inline]
    pub(super) fn action(self, lay: usize) -> u32 {
        self.actions.get(lay).copied().unwrap_or(0)
    }
}

/// The numbers of contents, of exits and of places in a window. They are known before anything is
/// listed.
pub(super) struct Sizes {
    pub contents: f64,
    /// An upper bound on the number of exits.
    pub exits: f64,
    pub window: f64,
}

impl Sizes {
    pub(super) fn of(space: &StoneSpace) -> Self {
        let all = Counts::both(space.cap);
        let norms = space.norms();
        let contents = space.census.at_most(all);
        let emptied = |pile: usize| {
            let others = Census::new(&[&norms[..pile], &norms[pile + 1..]].concat(), space.cap);
            (1 + following(&space.game).min(norms[pile] - 1)) as f64 * others.at_most(all)
        };
        let exits = (0..norms.len()).map(emptied).sum::<f64>().min(contents);
        Self { contents, exits, window: contents + most_captured(space) as f64 * exits }
    }

    /// The bytes that [`Lays`] takes without its lists.
    pub(super) fn bytes(&self) -> f64 {
        self.contents * size_of::<Entry>() as f64 + self.exits * size_of::<Exit>() as f64
    }
}

/// The most stones that a turn can lay into a pile after it has taken that pile. It is 0 unless
/// captures are immediate.
fn following(game: &Stones) -> u32 {
    if game.rules.capture == Capture::Immediate { game.rules.full_hand() - 1 } else { 0 }
}

fn most_captured(space: &StoneSpace) -> usize {
    (space.game.rules.most_captured() as usize).min(space.cap)
}

#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub content: u32,
    pub piles: Piles,
}

/// The contents, exits and lays of a variant, which serve all its tiers.
pub(super) struct Lays<'a> {
    pub space: &'a StoneSpace,
    /// The entry of each content, indexed by the content's number.
    pub entries: Vec<Entry>,
    /// The exits, sorted by the numbers of their contents.
    pub exits: Vec<Exit>,
    pub most_captured: usize,
    /// The most stones of a lay, which is also the number of runs that each content has.
    sizes: usize,
    /// The action number of each lay. The map is empty if no actions are wanted.
    actions: FxHashMap<Move, u32>,
    pass: u32,
    /// One list for every `PART` contents, or `None` if there was no memory for that list. The lays
    /// of its contents are then listed again at each use.
    lists: Vec<Option<LayList>>,
}

impl<'a> Lays<'a> {
    /// Lists the contents and the exits, and keeps as many lists of lays as fit in `room` bytes.
    pub(super) fn new(
        space: &'a StoneSpace,
        actions: Option<&Actions>,
        room: u64,
        control: &Control,
    ) -> Result<Self> {
        let game = &space.game;
        let Sizes { contents, window, .. } = Sizes::of(space);
        if window > f64::from(u32::MAX) {
            return Err(Error::past_numbering(contents, window));
        }
        let mut lays = Self {
            space,
            entries: Vec::with_capacity(contents as usize),
            exits: Vec::new(),
            most_captured: most_captured(space),
            sizes: (game.rules.full_hand() as usize).min(space.cap),
            actions: FxHashMap::default(),
            pass: 0,
            lists: Vec::new(),
        };
        if let Some(actions) = actions {
            for step in game.actions().into_iter().flatten() {
                lays.actions.insert(step, actions.number(&step)?);
            }
            lays.pass = actions.number(&game.pass())?;
        }
        for (content, position) in (0..contents as u32).zip(positions_from(space, 0)) {
            lays.add_content(content, &position);
        }
        let room = AtomicU64::new(room);
        lays.lists = threads::try_map(threads::parts(contents as u64), |contents| {
            control.check().map(|()| lays.list_within(contents, &room))
        })?;
        Ok(lays)
    }

    fn add_content(&mut self, content: u32, position: &Position) {
        let game = &self.space.game;
        let piles = position.piles.map(BySide::from);
        self.entries.push(Entry {
            held: held(&piles).map(|stones| stones as u16),
            swapped: self.space.ranking.rank(&piles.map(BySide::swapped)) as u32,
            capacity: game.capacity(position) as u16,
        });
        // Red is to move, so it is Green who has just captured, and only Green's stones can have
        // followed into the emptied pile.
        let is_emptied = |&[red, green]: &[u8; 2]| red == 0 && u32::from(green) <= following(game);
        if position.piles().iter().any(is_emptied) {
            self.exits.push(Exit { content, piles });
        }
    }

    fn list_within(&self, contents: Range<u64>, room: &AtomicU64) -> Option<LayList> {
        let mut list = LayList::default();
        // Each thread may use an equal share of the memory that is left.
        let share = room.load(Relaxed) / rayon::current_num_threads() as u64;
        for (_, position) in contents.clone().zip(positions_from(self.space, contents.start)) {
            self.add_lays(&position, 1..self.sizes + 1, &mut list);
            if list.bytes() > share {
                return None;
            }
        }
        for words in [&mut list.starts, &mut list.targets, &mut list.actions] {
            words.shrink_to_fit();
        }
        room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(list.bytes())).ok()?;
        Some(list)
    }

    /// Adds a run to `list` for each number of stones in `sizes`. `position` is from the highest
    /// tier, so Red's reserve is as large as it can be with these piles.
    fn add_lays(&self, position: &Position, sizes: Range<usize>, list: &mut LayList) {
        let game = &self.space.game;
        let in_piles = position.living_in_piles(Side::Green);
        list.starts.pop();
        for stones in sizes {
            list.starts.push(list.targets.len() as u32);
            if stones <= position.reserve(Side::Red).into() {
                game.for_each_lay(position, stones as u32, |step, next| {
                    let captured = in_piles - next.living_in_piles(Side::Green);
                    list.targets.push(self.target(&game.canonical(&next), captured.into()));
                    list.actions.extend(self.actions.get(&step));
                });
            }
        }
        list.starts.push(list.targets.len() as u32);
    }

    fn target(&self, next: &Position, captured: usize) -> u32 {
        let content = self.space.ranking.rank(&next.piles.map(BySide::from)) as u32;
        if captured == 0 {
            return content;
        }
        let exit = self.exits.binary_search_by_key(&content, |exit| exit.content);
        (self.exits_after(captured).start + exit.expect("a capture leaves an exit")) as u32
    }

    /// The targets of the lays that capture exactly `captured` stones.
    #[inline]
    pub(super) fn exits_after(&self, captured: usize) -> Range<usize> {
        let first = self.entries.len() + (captured - 1) * self.exits.len();
        first..first + self.exits.len()
    }

    pub(super) fn window_len(&self) -> usize {
        self.entries.len() + self.most_captured * self.exits.len()
    }

    /// The bytes that the kept lists take.
    pub(super) fn list_bytes(&self) -> u64 {
        self.lists.iter().flatten().map(LayList::bytes).sum()
    }

    /// The numbers of the contents that can be made of `living`, in the order of their ranks in
    /// that half.
    pub(super) fn within(&self, living: Counts) -> Vec<u32> {
        let half = self.space.half(living);
        let mut contents = Vec::with_capacity((half.end - half.start) as usize);
        for Run { first, len, .. } in self.space.ranking.runs(self.space.norms(), living) {
            contents.extend(first as u32..first as u32 + len as u32);
        }
        contents
    }

    /// The moves of a content with these reserves. If the content's lays are not kept, they are
    /// listed into `spare`.
    #[inline(always)]
    pub(super) fn moves<'s>(
        &'s self,
        content: u32,
        reserves: Counts,
        spare: &'s mut LayList,
    ) -> Legal<'s> {
        let lays = self.lays(content, reserves.red, spare);
        let entry = &self.entries[content as usize];
        if lays.targets.is_empty() && entry.can_lay(&self.space.game, reserves.green) {
            return Legal { targets: from_ref(&entry.swapped), actions: from_ref(&self.pass) };
        }
        lays
    }

    #[inline(always)]
    fn lays<'s>(&'s self, content: u32, reserve: usize, spare: &'s mut LayList) -> Legal<'s> {
        let hand = self.space.game.hand(reserve as u32);
        let sizes = hand.least.max(1) as usize..hand.most as usize + 1;
        let (list, runs) = match &self.lists[content as usize / PART as usize] {
            Some(list) => {
                let first = content as usize % PART as usize * self.sizes;
                (list, first + sizes.start - 1..first + sizes.end - 1)
            }
            None => (self.list_again(content, sizes.clone(), spare), 0..sizes.len()),
        };
        let lays = list.starts[runs.start] as usize..list.starts[runs.end] as usize;
        Legal {
            actions: list.actions.get(lays.clone()).unwrap_or_default(),
            targets: &list.targets[lays],
        }
    }

    #[cold]
    fn list_again<'s>(
        &self,
        content: u32,
        sizes: Range<usize>,
        list: &'s mut LayList,
    ) -> &'s LayList {
        for words in [&mut list.starts, &mut list.targets, &mut list.actions] {
            words.clear();
        }
        let position =
            positions_from(self.space, content.into()).next().expect("the content exists");
        self.add_lays(&position, sizes, list);
        list
    }
}

impl LayList {
    fn bytes(&self) -> u64 {
        let words = self.starts.capacity() + self.targets.capacity() + self.actions.capacity();
        (words * size_of::<u32>()) as u64
    }
}

/// The positions of the highest tier, in order, starting at the content with this number.
fn positions_from(space: &StoneSpace, content: u64) -> impl Iterator<Item = Position> {
    let (first, _): (Content, _) = space.ranking.locate(content, Counts::both(space.cap));
    first.onwards(space.norms()).map(|content| space.position(content))
}
