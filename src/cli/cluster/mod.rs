//! `--cluster`: runs a command on all the ranks of an MPI job.
//!
//! Only the leader prints. If another rank fails, it sends its error to the leader, which prints
//! the error and ends the job.

#[cfg(feature = "mpi")]
mod mpi;

use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::cluster::Cluster;

use super::terminal::Terminal;

/// What a command does on each rank. Without `--cluster` it runs once, and is given `None`.
type Work<'a> = &'a dyn Fn(Option<&Cluster>, &Control) -> Result<()>;

#[derive(clap::Args)]
pub(super) struct ClusterFlag {
    /// Work as one job with the other ranks that mpirun or srun has started
    #[arg(long)]
    cluster: bool,
}

impl ClusterFlag {
    pub(super) fn run(&self, terminal: &Terminal, work: Work) -> Result<()> {
        if self.cluster { job::run(terminal, work) } else { work(None, &terminal.control) }
    }
}

#[cfg(not(feature = "mpi"))]
mod job {
    use super::{Result, Terminal, Work};

    pub(super) fn run(_: &Terminal, _: Work) -> Result<()> {
        Err(crate::Error::Request(
            "--cluster needs MPI, and this program was built without it; build it with \
             stonepurse's feature mpi (--features mpi)"
                .into(),
        ))
    }
}

#[cfg(feature = "mpi")]
mod job {
    use std::time::Duration;

    use stonepurse_engine::error::{Error, Flags};
    use stonepurse_engine::runtime::cluster::{LEADER, Topic};

    use super::mpi::{Exit, Membership};
    use super::{Cluster, Result, Terminal, Work};
    use crate::cli::exit_code;

    /// How long a rank that has failed waits for the leader to end the job.
    const PATIENCE: Duration = Duration::from_secs(60);

    pub(super) fn run(terminal: &Terminal, work: Work) -> Result<()> {
        let membership = Membership::join(terminal.control.clone())?;
        let cluster = &membership.cluster;
        let control =
            if cluster.is_leader() { terminal.control.clone() } else { terminal.control.silent() };
        let Err(error) = work(Some(cluster), &control).and_then(|()| cluster.barrier(&control))
        else {
            membership.leave(Exit::Finished);
            return Ok(());
        };
        let (error, code) = if cluster.is_leader() {
            first_cause(cluster, error)
        } else {
            hand_up(cluster, &error)
        };
        if code != 0 {
            terminal.complain(error.worded(&Flags));
        }
        membership.leave(Exit::Abort(code));
        Err(error)
    }

    /// The error that the leader should report, and the exit code. A failure on another rank
    /// cancels the leader's work, so if `error` is a cancellation, the cause may be that rank's
    /// error.
    fn first_cause(cluster: &Cluster, error: Error) -> (Error, u8) {
        let code = exit_code(&error);
        if matches!(error, Error::Cancelled)
            && let Some(message) = cluster.receive_unless(Topic::Failure, &|| true)
            && let Ok(((cause, code), _)) = message.open()
        {
            return (Error::Rank { rank: message.from, cause }, code);
        }
        (error, code)
    }

    /// Sends this rank's error to the leader, and waits to be killed with the job. The function
    /// returns only if the leader has not ended the job within `PATIENCE`.
    fn hand_up(cluster: &Cluster, error: &Error) -> (Error, u8) {
        let (cause, code) = (error.worded(&Flags), exit_code(error));
        cluster.send(LEADER, Topic::Failure, cluster.message(&(&cause, code), &[]));
        std::thread::sleep(PATIENCE);
        (Error::Rank { rank: cluster.rank, cause }, code)
    }
}
