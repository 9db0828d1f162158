//! The workers that solve one tier together: the threads that are free, and perhaps other ranks.
//!
//! A tier is solved in *steps*, one after another. A step has *parts*, which do not depend on each
//! other.

use std::time::Instant;

use bytemuck::Pod;

use super::Control;
use super::cluster::Cluster;
use super::sync::Mutex;
use super::threads::{self, Sharing};
use crate::error::Result;

/// How many seconds a step took from its start to its end, and how many each of its parts took.
pub(crate) struct StepTimes {
    pub whole: f32,
    pub parts: Vec<f32>,
}

/// The threads, and perhaps the ranks of a cluster, that run the steps of one tier.
pub struct Workers<'a> {
    pub(crate) control: &'a Control,
    sharing: Sharing,
    /// The cluster, if all its ranks solve this tier together. Every rank must then run the same
    /// steps.
    cluster: Option<&'a Cluster>,
    times: Option<Mutex<Vec<StepTimes>>>,
}

impl<'a> Workers<'a> {
    pub(crate) fn new(
        sharing: Sharing,
        cluster: Option<&'a Cluster>,
        control: &'a Control,
    ) -> Self {
        Self { control, sharing, cluster: cluster.filter(|cluster| cluster.ranks > 1), times: None }
    }

    /// Workers that consist of the calling thread alone.
    pub(crate) fn alone(control: &'a Control) -> Self {
        Self::new(Sharing::AtMost(1), None, control)
    }

    pub(crate) fn has_other_ranks(&self) -> bool {
        self.cluster.is_some()
    }

    pub(crate) fn timed(self) -> Self {
        Self { times: Some(Mutex::default()), ..self }
    }

    pub(crate) fn into_times(self) -> Vec<StepTimes> {
        self.times.map(Mutex::into_inner).unwrap_or_default()
    }

    /// Runs one step on this rank's threads, by calling `work` on each part. The results are in the
    /// order of their parts.
    pub fn try_map<I: Send, T: Send>(
        &self,
        parts: impl IntoIterator<Item = I>,
        work: impl Fn(I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let slot = |part| Mutex::new((Some(part), None));
        let slots: Vec<_> = parts.into_iter().map(slot).collect();
        self.step(slots.len(), &|number| {
            let (part, result) = &mut *slots[number].lock();
            *result = Some(work(part.take().expect("each is taken once"))?);
            Ok(())
        })?;
        Ok(slots.into_iter().filter_map(|slot| slot.into_inner().1).collect())
    }

    /// Like [`try_map`](Self::try_map), for `work` that cannot fail. The step still fails if it is
    /// cancelled.
    pub fn map<I: Send, T: Send>(
        &self,
        parts: impl IntoIterator<Item = I>,
        work: impl Fn(I) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.try_map(parts, |part| Ok(work(part)))
    }

    /// Like [`map`](Self::map), for `work` that has no result.
    pub fn for_each<I: Send>(
        &self,
        parts: impl IntoIterator<Item = I>,
        work: impl Fn(I) + Sync,
    ) -> Result<()> {
        self.map(parts, work).map(drop)
    }

    fn step(&self, len: usize, work: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
        let work = |number| self.control.check().and_then(|()| work(number));
        let Some(times) = &self.times else {
            return match len {
                1 => work(0),
                _ => threads::try_map_numbers(self.sharing, len, &work).map(drop),
            };
        };
        let began = Instant::now();
        let timed = |number| {
            let began = Instant::now();
            work(number).map(|()| began.elapsed().as_secs_f32())
        };
        let parts = threads::try_map_numbers(self.sharing, len, &timed)?;
        times.lock().push(StepTimes { whole: began.elapsed().as_secs_f32(), parts });
        Ok(())
    }

    /// The parts that this rank is to work on, each with its index in `parts`. Rank 1 of 3 gets the
    /// parts 1, 4, 7 and so on. Without a cluster, the one rank gets every part.
    pub fn own<I>(&self, parts: impl IntoIterator<Item = I>) -> impl Iterator<Item = (usize, I)> {
        let (rank, ranks) = self.cluster.map_or((0, 1), |cluster| (cluster.rank, cluster.ranks));
        parts.into_iter().enumerate().skip(rank).step_by(ranks)
    }

    /// Sends the other ranks what `pack` gives for each of this rank's `parts`, and calls `unpack`
    /// with the number and the data of each part that the other ranks send. Every rank must call
    /// this. Returns whether any rank, including this rank, had a part.
    pub fn all_gather<T: Pod>(
        &self,
        parts: &[usize],
        pack: &dyn Fn(usize) -> Vec<T>,
        unpack: &mut dyn FnMut(usize, &[T]),
    ) -> Result<bool> {
        let mut any = !parts.is_empty();
        let Some(cluster) = self.cluster else { return Ok(any) };
        let mut lens = Vec::new();
        let mut bytes = Vec::new();
        for &part in parts {
            let packed = pack(part);
            lens.push((part, size_of_val(&packed[..])));
            bytes.extend_from_slice(bytemuck::cast_slice(&packed));
        }
        let own = cluster.message(&lens, &bytes);
        drop(bytes);
        for message in cluster.gather(&own, self.control)? {
            let (lens, mut bytes): (Vec<(usize, usize)>, _) = message.open()?;
            any |= !lens.is_empty();
            for (part, len) in lens {
                let packed = bytes.split_off(..len).expect("a message has the parts that it lists");
                unpack(part, &bytemuck::pod_collect_to_vec(packed));
            }
        }
        Ok(any)
    }

    /// Completes `parts` on every rank. Each rank has filled only its [own](Self::own) parts, and
    /// receives the remaining parts from the other ranks.
    pub fn exchange<T: Pod>(&self, parts: Vec<&mut [T]>) -> Result<()> {
        let own: Vec<_> = self.own(&parts).map(|(number, _)| number).collect();
        let parts = std::cell::RefCell::new(parts);
        let pack = |part: usize| parts.borrow()[part].to_vec();
        self.all_gather(&own, &pack, &mut |part, cells| {
            parts.borrow_mut()[part].copy_from_slice(cells)
        })?;
        Ok(())
    }
}
