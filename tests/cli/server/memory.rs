//! The memory of the explorer's server, as Linux counts it.

use super::Server;
use crate::wait_until;

impl Server {
    /// One of the kernel's figures of the server's memory, in MiB.
    fn memory(&self, figure: &str) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(figure)).unwrap();
        line.split_whitespace().next().unwrap().parse::<u64>().unwrap() >> 10
    }
}

/// Checks that `requests` make a server grow by little more than its `--memory`.
fn stays_within_the_memory(requests: impl FnOnce(&Server)) {
    let server = Server::start("--memory 16M");
    assert_eq!(server.get("api/match?game=stones&piles=2,3").0, 200);
    let at_rest = server.memory("VmHWM:");
    requests(&server);
    let peak = server.memory("VmHWM:");
    assert!(peak <= at_rest + 16 + 4, "{peak} MiB, from {at_rest}");
}

#[test]
fn many_moves_and_many_variants_stay_within_the_memory() {
    stays_within_the_memory(|server| {
        for (extra, status) in [(7, 200), (20, 422)] {
            let variant = format!(
                "game=stones&piles=2,2,2,2&must=10&extra={extra}&stones=30&capture=immediate"
            );
            std::thread::scope(|threads| {
                for route in ["match", "paths", "probe", "match"] {
                    let route = format!("api/{route}?{variant}");
                    threads.spawn(move || assert_eq!(server.get(&route).0, status, "{route}"));
                }
            });
        }
        for (stones, must, extra) in itertools::iproduct!(1..=5, 1..=20, 0..20) {
            let probe = format!(
                "api/probe?game=stones&piles=2,2&stones={stones}&must={must}&extra={extra}"
            );
            assert_eq!(server.get(&probe).0, 200);
        }
    });
}

/// Solves side by side spread the variants over the allocator's arenas, and what is freed in one
/// arena cannot serve another.
#[test]
fn dropped_variants_leave_their_memory_to_solves_on_other_threads() {
    stays_within_the_memory(|server| {
        std::thread::scope(|clients| {
            for must in 1..=4 {
                clients.spawn(move || {
                    for (stones, extra) in itertools::iproduct!(10..60, 0..4) {
                        let rules = format!("piles=3,4&stones={stones}&must={must}&extra={extra}");
                        assert_eq!(server.get(&format!("api/probe?game=stones&{rules}")).0, 200);
                    }
                });
            }
        });
    });
}

#[test]
fn cancelled_solves_give_their_memory_back() {
    let server = Server::start("--memory 4G --threads 8");
    let resident = || server.memory("RssAnon:");
    let cancel_one = |round: u32| {
        let variant = format!("game=stones&piles=4,5,6&stones={}", 500 - round);
        let before = resident();
        let client = server.ask(&format!("api/probe?{variant}"));
        wait_until(|| resident() > before + 50);
        // A small variant that stays keeps the allocator from shrinking its heaps unasked.
        assert_eq!(server.get(&format!("api/match?game=stones&piles=2,3&stones={round}")).0, 200);
        drop(client);
        wait_until(|| {
            server.get(&format!("api/cancel?{variant}"));
            server.in_background() == 0
        });
        resident()
    };
    // One reading may be high: it can come too soon, and the allocator may keep the top of a heap.
    let mut left = (1..=20).map(cancel_one).skip(3);
    assert!(left.any(|left| left < 16), "{} MiB", resident());
}
