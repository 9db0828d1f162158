//! Carries messages over MPI.
//!
//! One thread makes all MPI calls. MPI waits by spinning, which would take a core from the work, so
//! that thread polls and sleeps in turn. A message travels as its topic and length, and then in chunks.

use std::sync::{Arc, OnceLock, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::cluster::{Cluster, Inbox, Message, Topic};
use stonepurse_engine::runtime::threads::no_threads;
use stonepurse_engine::runtime::{Control, binary};

const HEAD: mpi::Tag = 0;
const BODY: mpi::Tag = 1;
/// MPI counts the bytes of a message in 31 bits.
const CHUNK: usize = 1 << 26;
/// The naps double from the first to the second while nothing happens.
const NAPS: [Duration; 2] = [Duration::from_micros(20), Duration::from_millis(1)];

/// How this rank leaves the job.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Finished,
    /// It ends all ranks, with this exit code.
    Abort(u8),
}

type Outgoing = (usize, Topic, Message);

/// This process as a rank.
pub(super) struct Membership {
    pub cluster: Cluster,
    exit: Arc<OnceLock<Exit>>,
    courier: JoinHandle<()>,
}

/// How many ranks the launcher says that it has started. `mpirun` comes first, since it may start
/// fewer than Slurm has allotted.
fn launched_ranks() -> Option<usize> {
    const TELLING: [&str; 4] =
        ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"];
    TELLING.into_iter().find_map(|name| std::env::var(name).ok()?.parse().ok())
}

impl Membership {
    /// `control` is cancelled when another rank tells this one of its failure.
    pub(super) fn join(control: Control) -> Result<Self> {
        let inbox = Arc::<Inbox>::default();
        let exit = Arc::<OnceLock<Exit>>::default();
        let (outbox, outgoing) = mpsc::channel();
        let (tell_place, place) = mpsc::channel();
        let shared = (inbox.clone(), exit.clone());
        let run = move || {
            let Some((universe, _)) = mpi::initialize_with_threading(Threading::Funneled) else {
                return;
            };
            let world = universe.world();
            let (inbox, exit) = shared;
            if tell_place.send((world.rank() as usize, world.size() as usize)).is_ok() {
                Courier { world, inbox, outgoing, exit, control }.run();
            }
        };
        let courier = thread::Builder::new().name("mpi".into()).spawn(run).map_err(no_threads)?;
        let (rank, ranks) = place
            .recv()
            .map_err(|_| Error::Request("MPI is in use already in this process".into()))?;
        // A message that comes too late for the courier has no reader either.
        let post = Arc::new(move |to, topic, message| _ = outbox.send((to, topic, message)));
        let membership = Self { cluster: Cluster::new(rank, ranks, inbox, post), exit, courier };
        match launched_ranks() {
            // Each process would do all the work alone, and into the same files.
            Some(launched @ 2..) if ranks == 1 => {
                membership.leave(Exit::Finished);
                Err(Error::Request(format!(
                    "the job has {launched} tasks, but MPI has left this one alone; start it with \
                     srun --mpi=pmix, or with the mpirun of the MPI that it was built with"
                )))
            }
            _ => Ok(membership),
        }
    }

    pub(super) fn leave(self, exit: Exit) {
        self.exit.get_or_init(|| exit);
        self.courier.join().expect("the courier does not panic");
    }
}

struct Courier {
    world: SimpleCommunicator,
    inbox: Arc<Inbox>,
    outgoing: mpsc::Receiver<Outgoing>,
    exit: Arc<OnceLock<Exit>>,
    control: Control,
}

impl Courier {
    fn run(&self) {
        let [shortest, longest] = NAPS;
        let mut nap = shortest;
        loop {
            let is_finished = self.exit.get().is_some();
            nap = if self.receive() { shortest } else { longest.min(2 * nap) };
            match self.outgoing.recv_timeout(nap) {
                Ok(first) => {
                    self.send(
                        &[first].into_iter().chain(self.outgoing.try_iter()).collect::<Vec<_>>(),
                    );
                    nap = shortest;
                }
                Err(_) if is_finished => return,
                Err(_) => {}
            }
        }
    }

    /// Receives meanwhile, since the other rank may be sending too.
    fn send(&self, messages: &[Outgoing]) {
        let head = |(_, topic, message): &Outgoing| binary::encode(&(topic, message.bytes.len()));
        let heads: Vec<_> = messages.iter().map(head).collect();
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for ((to, _, message), head) in messages.iter().zip(&heads) {
                let to = self.world.process_at_rank(*to as mpi::Rank);
                requests.push(to.immediate_send_with_tag(scope, &head[..], HEAD));
                let chunks = message.bytes.chunks(CHUNK);
                requests.extend(chunks.map(|chunk| to.immediate_send_with_tag(scope, chunk, BODY)));
            }
            loop {
                requests =
                    requests.into_iter().filter_map(|request| request.test().err()).collect();
                if requests.is_empty() {
                    return;
                } else if !self.receive() {
                    thread::sleep(2 * NAPS[0]);
                }
            }
        });
    }

    /// Delivers what has come, and says whether anything has.
    fn receive(&self) -> bool {
        if let Some(&Exit::Abort(code)) = self.exit.get() {
            self.world.abort(code.into());
        }
        let mut any = false;
        // A probe may only set a message moving, which the next one then finds.
        let probe = || self.world.any_process().immediate_matched_probe_with_tag(HEAD);
        while let Some(found) = probe().or_else(probe) {
            let (head, status) =
                mpi::point_to_point::MatchedReceiveVec::matched_receive_vec::<u8>(found);
            let Some(((topic, len), _)) = binary::decode::<(Topic, usize)>(&head) else {
                self.world.abort(1)
            };
            let mut bytes = vec![0u8; len];
            for chunk in bytes.chunks_mut(CHUNK) {
                self.world.process_at_rank(status.source_rank()).receive_into_with_tag(chunk, BODY);
            }
            self.inbox.deliver(
                topic,
                Message { from: status.source_rank() as usize, bytes: bytes.into() },
            );
            if topic == Topic::Failure {
                self.control.cancel();
            }
            any = true;
        }
        any
    }
}
