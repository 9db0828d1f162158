//! Carries messages over MPI.
//!
//! One thread, the courier, makes all MPI calls. MPI waits by spinning, which would take a core
//! from the work, so the courier polls and sleeps in turn. Each message travels as a head, with its
//! topic and length, and then as a body in chunks.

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
/// The most bytes in one MPI send. MPI counts them in 31 bits, so a long body must be split.
const CHUNK: usize = 1 << 26;
/// The courier's shortest and longest sleep between polls. The sleep doubles while nothing happens.
const NAPS: [Duration; 2] = [Duration::from_micros(20), Duration::from_millis(1)];

/// How this rank leaves the job.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Finished,
    /// Ends all ranks, with this exit code.
    Abort(u8),
}

type Outgoing = (usize, Topic, Message);

/// This process's place in the MPI job, with the courier thread that carries its messages.
pub(super) struct Membership {
    pub cluster: Cluster,
    exit: Arc<OnceLock<Exit>>,
    courier: JoinHandle<()>,
}

/// How many ranks the launcher says that it has started. The variables of `mpirun` are tried before
/// Slurm's, since `mpirun` may start fewer ranks than Slurm has allocated.
fn launched_ranks() -> Option<usize> {
    const TELLING: [&str; 4] =
        ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"];
    TELLING.into_iter().find_map(|name| std::env::var(name).ok()?.parse().ok())
}

impl Membership {
    /// Starts MPI and joins the job. `control` is cancelled if another rank reports a failure.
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
        // Sending fails only once the courier has stopped, and by then no rank would read the
        // message.
        let post = Arc::new(move |to, topic, message| _ = outbox.send((to, topic, message)));
        let membership = Self { cluster: Cluster::new(rank, ranks, inbox, post), exit, courier };
        match launched_ranks() {
            // MPI has not connected the tasks. Each would do all the work alone, and all would
            // write to the same files.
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

    /// Sends the messages, and keeps receiving until they have gone, since the other rank may be
    /// sending to this one at the same time.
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

    /// Puts the messages that have arrived in the inbox, and returns whether there were any.
    fn receive(&self) -> bool {
        if let Some(&Exit::Abort(code)) = self.exit.get() {
            self.world.abort(code.into());
        }
        let mut any = false;
        // Probe twice: the first MPI probe may only start a transfer, which the second then finds.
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
